// Calls that would take long to follow, as those of special functions do, and
// that can reach nothing but the iteration's own variables.

#include "../Abstractions/Abstractions.h"
#include "../CodeSize.h"
#include "Reads.h"
#include "Trace.h"

using namespace llvm;

namespace offloadcc {

static bool pointsToText(const Type *T) {
  return T->isPointer() && T->Element->isInt() && T->Element->Bits == 8 &&
         T->Element->Signed;
}

/// The global that a place lies in, unless nothing in it can change.
static Global *changeableGlobal(const Expr *Place) {
  Global *G = Place->root()->Object;
  return G && mayChange(G) ? G : nullptr;
}

/// Whether a number is an address that has been moved or aligned.
static bool isAddressAsNumber(const Expr *E) {
  return E->Ty->isPointer() ||
         (is_contained({Op::Cast, Op::Add, Op::Sub, Op::And, Op::Or}, E->K) &&
          any_of(E->Operands, isAddressAsNumber));
}

/// Adds the scalars of globals that E reads. Returns whether it keeps to them
/// and to what its function is given. Text may be passed on, for the message of
/// an error, but not followed.
static bool addReads(const Expr *E, SmallVectorImpl<const Expr *> &Read) {
  if (E->isPlace() && changeableGlobal(E)) {
    Read.push_back(E);
    return !E->Ty->isAggregate() && !contains(E, Op::Index) &&
           (!E->Ty->isPointer() || pointsToText(E->Ty));
  }
  const Expr *First = E->Operands.empty() ? nullptr : E->operand(0);
  bool Invents =
      E->K == Op::Cast && E->Ty->isPointer() && !isAddressAsNumber(First);
  bool Allocates = E->has(IntrinsicInfo::OfHeap) || E->Is == Intrinsic::Alloca;
  if (Invents || (E->K == Op::Bitcast && E->Ty->HasPointers) ||
      (E->K == Op::AddressOf && changeableGlobal(First)) ||
      ((E->K == Op::Cast || E->K == Op::Deref) && pointsToText(First->Ty)) ||
      (!Allocates && ownEffects(E).any(Effects::Acts | Effects::OfThread)))
    return false;
  return all_of(E->Operands, [&](const Expr *X) { return addReads(X, Read); });
}

static bool addReads(const Function &F, SmallVectorImpl<const Expr *> &Read) {
  return !F.OnHost && !effectsOf(F.Body).any(Effects::Prints) &&
         !anyStmt(F.Body, [&](const Stmt &S) {
           return S.K == Stmt::Map || S.K == Stmt::Directive ||
                  (S.target() && changeableGlobal(S.target())) ||
                  !all_of(S.Operands,
                          [&](const Expr *E) { return addReads(E, Read); });
         });
}

/// A copy of F without what its callers' constant arguments rule out, as when
/// one function both gets and sets a setting.
static const Function &asCalled(Builder &B, const Function &F,
                                ArrayRef<Function *> Callers) {
  Function &Copy = *copyFunction(B, F);
  Copy.Body = B.collect([&] {
    for (auto [I, P] : enumerate(Copy.Parameters)) {
      SmallVector<const Expr *> Given;
      for (const Function *Caller : Callers)
        forEachExpr(Caller->Body, [&](const Expr *E) {
          if (E->Callee == &F)
            Given.push_back(E->operand(I));
        });
      if (all_of(Given, [&](const Expr *X) {
            return X->K == Op::Int && sameExpr(X, Given[0]);
          }))
        B.assign(B.use(P), Given[0]);
    }
    B.emit(std::move(Copy.Body));
  });
  propagate(B, Copy);
  return Copy;
}

/// The places in globals that F reads, if it is large, and changes only numbers
/// behind its arguments or ends the run.
static std::optional<SmallVector<const Expr *>> readsIfClosed(Builder &B,
                                                              Function *F) {
  constexpr size_t MinSize = 10000;
  auto PassesPointers = [](const Variable *P) {
    return (P->Ty->isPointer() ? P->Ty->Element : P->Ty)->HasPointers;
  };
  if (F->Result->HasPointers || any_of(F->Parameters, PassesPointers) ||
      sizeWithCallees(F, MinSize) < MinSize)
    return std::nullopt;
  SmallVector<const Expr *> Read;
  std::vector<Function *> All = reachableFunctions(F);
  for (const Function *Each : All)
    if (!addReads(*Each, Read) && (Each == F || !isPlain(*Each) ||
                                   !addReads(asCalled(B, *Each, All), Read)))
      return std::nullopt;
  // A first attempt may have listed what the second has ruled out.
  erase_if(Read, [](const Expr *Place) {
    return Place->Ty->isAggregate() || contains(Place, Op::Index);
  });
  return Read;
}

const Term *Trace::largeCall(const Expr *E, Terms::List Arguments) {
  auto [Known, IsNew] = ClosedCallees.try_emplace(E->Callee);
  if (IsNew)
    Known->second = readsIfClosed(B, E->Callee);
  // The callee would not see the iteration's own copy of a global.
  if (!Known->second || any_of(*Known->second, [&](const Expr *Place) {
        const Term *At = Addresses.lookup(Place->root()->Object);
        return Updated.contains(At) || Copied.contains(At) ||
               any_of(Cells, [&](const auto &Each) {
                 return Each.second.Writer && Each.second.Base == At;
               });
      }))
    return nullptr;
  SmallVector<const Term *> Given(Arguments);
  for (const Term *Local : localsOf(Arguments))
    append_range(Given, contents(Local));
  // What it does with a shared object may make a reduction.
  if (any_of(Given, [](const Term *Value) {
        return !Value->Is.isFree() ||
               (Value->Ty->HasPointers && !pointsToText(Value->Ty) &&
                !isInConstantTable(Value));
      }))
    return nullptr;
  for (const Expr *Place : *Known->second)
    Given.push_back(load(address(Place), nullptr));
  clobber(Arguments);
  return T.unknown(E->Ty, Given, /*Varies=*/true);
}

} // namespace offloadcc
