#include "../Lanes/LanePlan.h"
#include "Iterations.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// In expression nodes: an iteration that is worth a call.
constexpr size_t MinSharedIteration = 1000;
/// The C compiler is quick to vectorise a smaller loop, and may gain much by
/// it.
constexpr size_t MinRolledIteration = 100;

static std::string textOf(Function *F) {
  Module Alone;
  Alone.Roots = {F};
  return writeModule(Alone);
}

/// Has a loop call the map's own iteration, if that is large and the same.
static void shareIteration(Builder &B, const Function &In, Stmt &Loop,
                           const Block &Parallel) {
  Block &Body = Loop.Bodies[0];
  std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (!Counted || sizeOf(Body) < MinSharedIteration ||
      anyExit(Body, [](const Stmt &J) { return J.K != Stmt::Continue; }))
    return;
  const Expr *Call = outlineIteration(B, In, Body, Counted->Index,
                                      addressedVariables(In.Body));
  size_t Size = sizeOf(Call->Callee->Body);
  for (Function *Twin : reachableFrom(Parallel))
    if (sizeOf(Twin->Body) == Size && textOf(Twin) == textOf(Call->Callee)) {
      Twin->AlwaysInline = false;
      Twin->NeverInline = true;
      Body = B.collect([&] { B.evaluate(B.call(Twin, Call->Operands)); });
      return;
    }
}

void setFallbacksAside(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (!hasFallback(S))
        return;
      S.Operands = {
          B.intrinsic(Intrinsic::Likely, M.Types.boolType(), S.Operands)};
      updateEachStmt(S.Bodies[1], [&](Stmt &Loop) {
        B.Loc = Loop.Loc;
        if (Loop.K == Stmt::Loop)
          shareIteration(B, *F, Loop, S.Bodies[0]);
      });
      // A loop that has a pragma already must follow it at once.
      if (!contains(S.Bodies[1], Stmt::Directive))
        expand(B, S.Bodies[1], Stmt::Loop, [&](Stmt Loop) {
          if (sizeOf(Loop.Bodies[0]) < MinRolledIteration &&
              !contains(Loop, Op::Call))
            return (void)B.emit(std::move(Loop));
          emitHinted(B, std::move(Loop), "vectorize(disable) unroll(disable)");
        });
    });
}

} // namespace offloadcc
