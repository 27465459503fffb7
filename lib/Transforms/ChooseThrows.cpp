// A `throw` whose message only the host's code can build has a scope of its
// own. Its first two statements are for a CPU: a print that calls that code,
// and its `fail`. The others are for a device, which prints a draft of the
// message.

#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

void chooseThrows(Module &M, bool OnCpu) {
  constexpr size_t ForCpu = 2;
  auto HasForms = [](const Stmt &S) {
    return S.K == Stmt::Scope && S.Bodies[0].size() > ForCpu &&
           S.Bodies[0][0].K == Stmt::Print && throwsOnCpu(S.Bodies[0][0].Text);
  };
  Builder B(M);
  for (Function *F : allFunctions(M))
    if (anyStmt(F->Body, HasForms))
      expand(B, F->Body, Stmt::Scope, [&](Stmt S) {
        Statements Kept = S;
        if (HasForms(S))
          Kept = OnCpu ? Statements(S.Bodies[0]).take_front(ForCpu)
                       : Statements(S.Bodies[0]).drop_front(ForCpu);
        B.emit(Block(Kept.begin(), Kept.end()));
      });
}

} // namespace offloadcc
