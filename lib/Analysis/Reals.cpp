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

bool needsStrictVersion(Function *Entry) {
  auto Branches = [](const Stmt &S) {
    return !S.Bodies.empty() && S.K != Stmt::Scope && S.K != Stmt::Map;
  };
  // Lanes have ways of their own to convert, to divide integers, and for math.
  auto Differs = [](const Expr *E) {
    return E->isShortCircuit() || E->K == Op::Math ||
           (E->K == Op::Cast &&
            E->Ty->isFloat() != E->operand(0)->Ty->isFloat()) ||
           ((E->K == Op::Div || E->K == Op::Rem) && E->Ty->isInt());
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
