#include "Kernels.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

void passArena(Module &M) {
  Builder B(M);
  auto IsArena = [](const Expr *E) { return E->Is == Intrinsic::Arena; };
  FunctionSet Users = functionsReaching(
      M.Roots, [&](const Function &F) { return anyExpr(F.Body, IsArena); });
  const Type *Ty = arena(B)->Ty;
  for (Function *F : reachableFunctions(M.Roots)) {
    if (F->Role == Function::Host ||
        (F->Role == Function::Helper && !Users.contains(F)))
      continue;
    const Expr *Own = B.zero(Ty);
    if (!F->Exported) {
      Own = B.use(B.variable("arena", Ty));
      F->Parameters.insert(F->Parameters.begin(), Own->Var);
    }
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!Users.contains(E->Callee))
        return IsArena(E) ? Own : E;
      return B.remake(E, E->Ty, withFirst(Own, E->Operands));
    });
  }
}

} // namespace offloadcc
