#include "../Lanes/LanePlan.h"
#include "Iterations.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

void setFallbacksAside(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (!hasFallback(S))
        return;
      S.Operands = {
          B.intrinsic(Intrinsic::Likely, M.Types.boolType(), S.Operands)};
      // A loop that has a pragma already must follow it at once.
      if (!contains(S.Bodies[1], Stmt::Directive))
        expand(B, S.Bodies[1], Stmt::Loop, [&](Stmt Loop) {
          emitHinted(B, std::move(Loop), "vectorize(disable) unroll(disable)");
        });
    });
}

} // namespace offloadcc
