#include "../TargetPasses.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

void useHostsComplexMath(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (F->Approximates.empty())
      continue;
    SmallVector<const Expr *> Parts;
    for (Variable *P : F->Parameters)
      append_values(Parts, B.field(B.use(P), 0), B.field(B.use(P), 1));
    F->Body = B.collect([&] {
      Variable *Result = B.variable("result", F->Result);
      B.declare(Result);
      for (unsigned Part : {0, 1})
        Parts.push_back(B.addressOf(B.field(B.use(Result), Part)));
      B.evaluate(B.intrinsic(Intrinsic::HostsComplexMath, B.Types.voidType(),
                             Parts, F->Approximates));
      B.emit(Stmt::Return, B.use(Result));
    });
  }
}

} // namespace offloadcc
