#include "offloadcc/Analysis/Stores.h"
#include "offloadcc/Analysis/Address.h"

using namespace llvm;

namespace offloadcc {

static bool isInUnion(const Expr *Place) {
  for (; Place->K == Op::Field || Place->K == Op::Index;
       Place = Place->operand(0))
    if (Place->operand(0)->Ty->Union)
      return true;
  return false;
}

bool placesMayAlias(const Expr *A, const Expr *Other, bool ByTypes) {
  return mayAlias({A->Ty}, {Other->Ty},
                  ByTypes && !isInUnion(A) && !isInUnion(Other));
}

bool VisibleStores::isVisible(const Expr *Place) const {
  return !holderOf(Place) || Addressed.contains(holderOf(Place));
}

bool VisibleStores::add(const Expr *Place) {
  if (!isVisible(Place))
    return false;
  if (isInUnion(Place))
    HasUnknown = true;
  else if (none_of(Places, [&](const Expr *E) { return E->Ty == Place->Ty; }))
    Places.push_back(Place);
  return true;
}

bool VisibleStores::mayChange(const Expr *E) const {
  return E->isPlace() && !E->Ty->isAggregate() && isVisible(E) &&
         (HasUnknown || any_of(Places, [&](const Expr *Place) {
            return placesMayAlias(Place, E, ByTypes);
          }));
}

} // namespace offloadcc
