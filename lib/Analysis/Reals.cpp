#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

static bool computes(const Function &F, unsigned Bits) {
  auto IsReal = [&](const Expr *E) {
    return E->Ty->isFloat() && (Bits == 0 || E->Ty->Bits == Bits);
  };
  return anyExpr(F.Body, [&](const Expr *E) {
    bool Moves =
        E->isPlace() || E->isCall() || E->Operands.empty() ||
        is_contained({Op::Aggregate, Op::Field, Op::Index, Op::AddressOf,
                      Op::Bitcast, Op::Convert, Op::Select},
                     E->K);
    return !Moves && (IsReal(E) || any_of(E->Operands, IsReal));
  });
}

bool computesWithReals(ArrayRef<Function *> Roots, unsigned Bits) {
  return any_of(reachableFunctions(Roots),
                [&](const Function *F) { return computes(*F, Bits); });
}

/// Whether lanes compute E in a way of their own, and not by one instruction.
static bool isEmulated(const Expr *E) {
  if (E->K != Op::Cast)
    return E->K == Op::Math ||
           ((E->K == Op::Div || E->K == Op::Rem) && E->Ty->isInt());
  const Type *From = E->operand(0)->Ty, *Whole = From->isFloat() ? E->Ty : From;
  return From->isFloat() != E->Ty->isFloat() &&
         (Whole->Bits > 32 || !Whole->Signed);
}

bool needsStrictVersion(Function *Entry, bool LoopsHaveMasks) {
  auto Branches = [&](const Stmt &S) {
    return S.K == Stmt::If || S.K == Stmt::Switch ||
           ((S.K == Stmt::Loop || S.K == Stmt::Map) && LoopsHaveMasks);
  };
  auto Differs = [](const Expr *E) {
    return E->isShortCircuit() || isEmulated(E);
  };
  return computesWithReals(Entry) &&
         any_of(reachableFunctions(Entry), [&](const Function *F) {
           return F->Floats.ChangesRounding || anyStmt(F->Body, Branches) ||
                  anyExpr(F->Body, Differs);
         });
}

FloatRules floatRulesOf(ArrayRef<Function *> Roots, bool Exact) {
  std::optional<FloatRules> All;
  bool IsSeen = false;
  for (const Function *F : reachableFunctions(Roots)) {
    // A caller may look at what its callee from another file has raised.
    IsSeen |= F->Floats.SeesExceptions;
    if (computes(*F, 0))
      (All ? *All : All.emplace(F->Floats)).narrow(F->Floats);
  }
  if (!All)
    return {};
  All->SeesExceptions = IsSeen;
  All->FuseAnywhere &= !Exact;
  return *All;
}

} // namespace offloadcc
