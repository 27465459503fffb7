#include "Abstractions.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// In expression nodes: a callee that is always inlined, one that is called
/// once, and a caller that takes no more.
constexpr size_t MaxCallee = 600, MaxSoleCallee = 6000, MaxCaller = 20000;

/// Each round frees the objects that the last round's objects pointed to.
constexpr unsigned MaxRounds = 12;

static bool isPlain(const Function &F) {
  return !anyStmt(F.Body, [](const Stmt &S) {
    return S.K == Stmt::Label || S.K == Stmt::Directive ||
           S.K == Stmt::DeclareArray;
  }) && !anyExpr(F.Body, [](const Expr *E) { return E->K == Op::Native; });
}

void removeAbstractions(Module &M) {
  if (!M.Cxx)
    return;
  Builder B(M);
  std::vector<Function *> Functions = reachableFunctions(M.Roots);
  DenseMap<const Function *, unsigned> Calls;
  for (const Function *F : Functions)
    forEachCall(F->Body, [&](Function *Callee, Location) { ++Calls[Callee]; });
  FunctionSet Recursive(from_range, recursiveFunctions(M.Roots));

  // Callees come first, so these are the sizes that are left.
  DenseMap<const Function *, size_t> Inlinable;
  for (Function *F : Functions) {
    if (!isPlain(*F))
      continue;
    size_t Size = sizeOf(F->Body);
    FunctionSet Wanted;
    forEachCall(F->Body, [&](Function *Callee, Location) {
      if (auto It = Inlinable.find(Callee); It != Inlinable.end())
        if ((Size += It->second) <= MaxCaller)
          Wanted.insert(Callee);
    });
    inlineStructured(B, *F, Wanted);
    for (unsigned Round = 0; Round < MaxRounds; ++Round) {
      size_t Addressed = addressedVariables(F->Body).size();
      propagate(B, *F);
      removeDeadVariables(B, *F);
      bool Freed = addressedVariables(F->Body).size() < Addressed;
      if (!splitAggregates(B, *F) && !Freed)
        break;
    }
    rejoinTests(B, *F);
    Size = sizeOf(F->Body);
    if (!Recursive.contains(F) &&
        Size <= (Calls.lookup(F) == 1 ? MaxSoleCallee : MaxCallee))
      Inlinable[F] = Size;
  }
}

} // namespace offloadcc
