#include "StridedLoops.h"

using namespace llvm;

namespace offloadcc {

static bool isStridedLoop(const Stmt &S) {
  return S.K == Stmt::Scope && S.Bodies[0].size() == 2 &&
         S.Bodies[0][1].K == Stmt::Loop &&
         anyExpr(S.Bodies[0][1].Bodies[1],
                 [](const Expr *E) { return E->Is == Intrinsic::Threads; });
}

void addKernelsWithoutStride(Module &M, TargetCode &Code) {
  Builder B(M);
  for (const Function *F : reachableFunctions(M.Roots)) {
    if (F->Role != Function::Kernel || F->Exported ||
        none_of(F->Body, isStridedLoop))
      continue;
    Function *Twin = copyFunction(B, *F);
    Twin->Symbol = F->Symbol + "_once";
    Twin->Variant += ", with a thread for each iteration";
    // The body is an outlined iteration, so it has no `break` or `continue`.
    Stmt &Loop = find_if(Twin->Body, isStridedLoop)->Bodies[0][1];
    Loop.K = Stmt::If;
    Loop.Bodies[1].clear();
    M.Roots.push_back(Twin);
    Code.Properties["once." + F->Symbol] = Twin->Symbol;
  }
}

void keepStridesRolled(Module &M) {
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (isStridedLoop(S)) {
        S.K = Stmt::Directive;
        S.Text = "unroll 1";
      }
    });
}

} // namespace offloadcc
