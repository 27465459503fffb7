// Arrays whose elements are only combined with other values, as in
// `count[bin]++`. Each read of one is a cell, whose old value may go nowhere
// but back to the same element.

#include "Trace.h"

using namespace llvm;

namespace offloadcc {

/// A pointer to a struct or array, and the way from there to a fixed member.
static std::pair<const Term *, SmallVector<int64_t>>
stemOf(const Term *Pointer) {
  SmallVector<int64_t> Path;
  for (; Pointer->K == Op::AddressOf &&
         !Pointer->Operands[0]->Ty->Element->Union &&
         (Pointer->Operands.size() == 1 || Pointer->Operands[1]->Number);
       Pointer = Pointer->Operands[0])
    Path.push_back(Pointer->Operands.size() == 1
                       ? static_cast<int64_t>(Pointer->Member)
                       : *Pointer->Operands[1]->Number);
  return {Pointer, Path};
}

MemberPath memberAt(const Term *Pointer) {
  auto [Stem, Path] = stemOf(Pointer);
  return {Stem->Ty->Element, Path};
}

bool Trace::isUpdated(const Term *Pointer) const {
  if (none_of(Pointer->Roots,
              [&](const Term *Root) { return Updated.contains(Root); }))
    return false;
  MemberPath Own = memberAt(Pointer);
  return StoredMembers.contains(Own) ||
         none_of(StoredMembers, [&](const MemberPath &Other) {
           return Other.first == Own.first && Own.first->isRecord();
         });
}

const Term *Trace::loadUpdated(const Term *Pointer, const Expr *Place) {
  const Type *Ty = Pointer->Ty->Element;
  for (const Cell *Same : Unchanged)
    if (Same->Base == Pointer)
      return visit(Pointer, Visit::Read, Place, Same->Old).Value;
  Cell &C = Elements.emplace_back(Pointer, 0, Place);
  C.Old = T.add({.Ty = Ty, .Is = {{}, Form::Running, &C, Ty}, .Varies = true});
  Unchanged.push_back(&C);
  visit(Pointer, Visit::Read, Place, C.Old);
  return C.Old;
}

void Trace::storeUpdated(const Term *Pointer, const Term *Value,
                         const Expr *Place) {
  // As in `if (x > most[k]) most[k] = x`.
  SmallVector<const Term *> Guards = Now->Guards;
  const Term *New = Value;
  if (Value->Is.isFree() && !Guards.empty() && !Guards.back()->Is.isFree()) {
    const Term *Test = Now->Guards.pop_back_val();
    New = T.choice(Test, Value, Test->Is.Of->Old);
  }
  observe(Pointer);
  Now->Guards = std::move(Guards);

  const Form &Is = New->Is;
  bool Updates = Is.K == Form::Running && Is.Of->Base == Pointer &&
                 is_contained(Unchanged, Is.Of) && !Is.Ordered;
  if (!Updates)
    Unfit.insert_range(Pointer->Roots);
  visit(Pointer, Visit::Write, Place, New).By = Is;
  auto [Stem, Path] = stemOf(Pointer);
  llvm::erase_if(Unchanged, [&](const Cell *C) {
    auto [Other, Way] = stemOf(C->Base);
    return Other != Stem || Way == Path || Way.size() != Path.size();
  });
}

} // namespace offloadcc
