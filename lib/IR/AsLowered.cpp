#include "offloadcc/IR/AsLowered.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

static bool isMadeByPass(const Type *T) {
  return T->Lanes.K != Shape::Unknown || T->isVector() ||
         (T->isPointer() && T->In != Space::Unknown && T->In != Space::Outer);
}

static bool isMadeByPass(const Stmt &S) {
  return S.K >= Stmt::Launch || S.Masked ||
         (S.Var && isMadeByPass(S.Var->Ty)) ||
         any_of(S.Operands, [](const Expr *Operand) {
           return anyExpr(Operand, [](const Expr *E) {
             return E->K >= Op::Macro || isMadeByPass(E->Ty);
           });
         });
}

bool isAsLowered(const Module &M) {
  DenseSet<const Function *> Roots(from_range, M.Roots);
  return none_of(allFunctions(M), [&](const Function *F) {
    return F->Role !=
               (Roots.contains(F) ? Function::Entry : Function::Helper) ||
           isMadeByPass(F->Result) ||
           any_of(F->Parameters,
                  [](const Variable *P) { return isMadeByPass(P->Ty); }) ||
           anyStmt(F->Body, [](const Stmt &S) { return isMadeByPass(S); });
  });
}

} // namespace offloadcc
