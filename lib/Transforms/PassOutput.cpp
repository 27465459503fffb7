#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/IR/Walk.h"
#include "offloadcc/Transforms/Output.h"

using namespace llvm;

namespace offloadcc {

void passOutput(Module &M) {
  Builder B(M);
  FunctionSet Printing = functionsReaching(M.Roots, Stmt::Print);
  const Type *Ty = M.Types.pointer(M.Types.voidType());
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!Printing.contains(F))
      continue;
    const Expr *Output = B.zero(Ty);
    if (F->Role != Function::Kernel) {
      Output = B.use(B.variable("output", Ty));
      F->Parameters.insert(F->Parameters.begin(), Output->Var);
    } else if (!F->Exported) {
      Output = B.cast(B.use(F->Parameters[0]), Ty);
    }
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!Printing.contains(E->Callee))
        return E;
      return B.remake(E, E->Ty, withFirst(Output, E->Operands));
    });
    expand(B, F->Body, Stmt::Print, [&](Stmt S) {
      SmallVector<const Expr *> Arguments = {
          Output, B.named(Op::Text, S.Text, M.Types.pointer(M.Types.byte()))};
      append_range(Arguments, S.Operands);
      B.evaluate(B.intrinsic(isLastWords(S.Text)    ? Intrinsic::PrintLast
                             : hasDirective(S.Text) ? Intrinsic::Print
                                                    : Intrinsic::Printf,
                             M.Types.voidType(), Arguments));
    });
  }
}

} // namespace offloadcc
