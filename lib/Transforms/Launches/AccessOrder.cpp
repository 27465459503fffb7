// PoCL 3.1 tells LLVM that its loop over work-items has no dependences. LLVM
// then takes that to hold within an iteration too, and moves an access to where
// its strided neighbour is: `row[4 * i + 1]` is loaded together with `row[4 *
// i]`, before a store that stands between them.

#include "../Qualifiers/Shapes.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// Whether an access may follow a store, and any is neither contiguous nor the
/// same in all iterations.
static bool mayBeReordered(ShapeAnalysis &Shapes, Function *Iteration) {
  Statements Earlier = Iteration->Body;
  if (!Earlier.empty() && Earlier.back().K == Stmt::Assign &&
      none_of(Earlier.back().Operands, hasEffects))
    Earlier = Earlier.drop_back();
  if (!effectsWithCallees(Earlier).any(Effects::Writes))
    return false;
  const ShapeFacts &Facts = Shapes.facts();
  auto IsStrided = [&](const Expr *E) {
    return Facts.isStrided(E) && !holderOf(E);
  };
  return any_of(reachableFunctions(Shapes.analyse(Iteration, /*Aligned=*/true)),
                [&](const Function *F) {
                  return Facts.Copies.contains(F) &&
                         anyExpr(F->Body, IsStrided);
                });
}

void keepAccessOrder(Module &M) {
  Builder B(M);
  ShapeAnalysis Shapes(M);
  for (Function *Kernel : reachableFunctions(M.Roots)) {
    if (Kernel->Role != Function::Kernel)
      continue;
    auto Mark = [&](Block &Body) {
      Body.insert(Body.begin(),
                  {.K = Stmt::Evaluate,
                   .Operands = {
                       B.intrinsic(Intrinsic::KeepOrder, B.Types.voidType())}});
    };
    if (!contains(Kernel->Body, Stmt::Map) &&
        effectsWithCallees(Kernel->Body).any(Effects::OfThread))
      Mark(Kernel->Body);
    updateEachStmt(Kernel->Body, [&](Stmt &S) {
      if (S.K == Stmt::Map)
        forEachCall(S.Bodies[0], [&](Function *Iteration, Location) {
          if (mayBeReordered(Shapes, Iteration))
            Mark(Iteration->Body);
        });
    });
  }
}

} // namespace offloadcc
