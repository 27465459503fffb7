#include "Kernels.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

FunctionSet passValue(Builder &B, const Expr *Value, StringRef Name,
                      bool ToAllKernels, const Expr *InKernel) {
  auto IsIt = [&](const Expr *E) { return E->Is == Value->Is; };
  FunctionSet Users = functionsReaching(
      B.M.Roots, [&](const Function &F) { return anyExpr(F.Body, IsIt); });
  for (Function *F : reachableFunctions(B.M.Roots)) {
    if (F->Role == Function::Host ||
        ((F->Role == Function::Helper || !ToAllKernels) && !Users.contains(F)))
      continue;
    const Expr *Own = B.zero(Value->Ty);
    if (InKernel && F->Role == Function::Kernel) {
      Own = InKernel;
    } else if (!F->Exported) {
      Own = B.use(B.variable(Name, Value->Ty));
      F->Parameters.insert(F->Parameters.begin(), Own->Var);
    }
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!Users.contains(E->Callee))
        return IsIt(E) ? Own : E;
      return B.remake(E, E->Ty, withFirst(Own, E->Operands));
    });
  }
  return Users;
}

/// Has what follows the start of an iteration use its number for `Given`.
static void useOwnIterations(Builder &B, Block &Body, ExprPredicate IsGiven) {
  for (auto S = Body.begin(); S != Body.end(); ++S) {
    for (Block &Inner : S->Bodies)
      useOwnIterations(B, Inner, IsGiven);
    if (S->K != Stmt::Declare || S->Operands.empty() ||
        !is_contained({Intrinsic::InShare, Intrinsic::Thread},
                      S->operand(0)->Is))
      continue;
    Block Rest(std::next(S), Body.end());
    rewrite(B, Rest,
            [&](const Expr *E) { return IsGiven(E) ? B.use(S->Var) : E; });
    std::ranges::move(Rest, std::next(S));
  }
}

/// A thread may run many iterations. Where none has started, its own number
/// stands in.
static void passIteration(Builder &B) {
  const Expr *Value =
      B.intrinsicValue(Intrinsic::IterationNumber, B.Types.i64());
  FunctionSet Users =
      passValue(B, Value, "iteration", /*ToAllKernels=*/false, Value);
  for (Function *F : reachableFunctions(B.M.Roots)) {
    if (Users.contains(F) && F->Role != Function::Host)
      useOwnIterations(B, F->Body, [&](const Expr *E) {
        return F->Role == Function::Kernel ? E->Is == Value->Is
                                           : E->Var == F->Parameters[0];
      });
    rewrite(B, F->Body, [&](const Expr *E) {
      return E->Is == Intrinsic::InShare ? E->operand(0)
             : E->Is == Value->Is        ? B.intrinsic(Intrinsic::Thread, E->Ty)
                                         : E;
    });
  }
}

void passArena(Module &M) {
  Builder B(M);
  passIteration(B);
  const Type *Count = M.Types.intType(32, false);
  FunctionSet Numbered =
      passValue(B, B.intrinsicValue(Intrinsic::LaunchNumber, Count), "launch",
                /*ToAllKernels=*/false);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (F->Role != Function::Host || !Numbered.contains(F))
      continue;
    const Expr *Number = B.use(B.variable("launches", Count));
    expand(B, F->Body, Stmt::Launch, [&](Stmt S) {
      if (Numbered.contains(S.Callee) && !S.Callee->Exported) {
        B.assign(Number, B.binary(Op::Add, Number, B.integer(Count, 1)));
        S.Operands.insert(S.Operands.begin() + 1, Number);
      }
      B.emit(std::move(S));
    });
    F->Body = B.collect([&] {
      B.declare(Number->Var, B.zero(Count));
      B.emit(std::move(F->Body));
    });
  }
  passValue(B, arena(B), "arena", /*ToAllKernels=*/true);
}

} // namespace offloadcc
