#include "AbstractionRemover.h"
#include "Abstractions.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// In expression nodes: a callee that is always inlined, one that is called
/// once, and a caller that takes no more.
constexpr size_t MaxCallee = 600, MaxSoleCallee = 6000, MaxCaller = 20000;

/// A large function is simplified again in each one that it goes into.
constexpr unsigned MaxInlinedDepth = 24;

/// Each round frees the objects that the last round's objects pointed to.
constexpr unsigned MaxRounds = 12;

bool isPlain(const Function &F) {
  return !anyStmt(F.Body, [](const Stmt &S) {
    return S.K == Stmt::Label || S.K == Stmt::Directive ||
           S.K == Stmt::DeclareArray;
  }) && !anyExpr(F.Body, [](const Expr *E) {
    return E->K == Op::Native && E->isOpaque();
  });
}

AbstractionRemover::AbstractionRemover(Module &M, bool ForLanes)
    : B(M), ForLanes(ForLanes),
      Recursive(from_range, recursiveFunctions(M.Roots)) {
  for (const Function *F : reachableFunctions(M.Roots))
    forEachCall(F->Body, [&](Function *Callee, Location) { ++Calls[Callee]; });
}

/// A variable whose address only a map's test takes is apart from all memory.
/// So any number that no memory has will do for its position.
void AbstractionRemover::foldPositions(Function &F) {
  auto TargetOf = [](const Expr *E) {
    return E->Is == Intrinsic::Position ? targetOf(E->operand(0)) : Position();
  };
  if (!anyExpr(F.Body, [&](const Expr *E) { return TargetOf(E).isExact(); }))
    return;
  DenseMap<Variable *, int> OtherUses;
  forEachExpr(F.Body, [&](const Expr *E) {
    if (E->K == Op::AddressOf)
      ++OtherUses[holderOf(E->operand(0))];
    else if (TargetOf(E).isExact())
      --OtherUses[TargetOf(E).Base];
  });
  rewrite(B, F.Body, [&](const Expr *E) {
    Position At = TargetOf(E);
    if (!At.isExact() || OtherUses.lookup(At.Base) != 0)
      return E;
    int64_t Number =
        Placed.try_emplace(At.Base, Placed.size() + 1).first->second;
    return B.i64(*At.Offset - (Number << 40));
  });
}

void AbstractionRemover::simplify(Function &F, const FunctionSet &Inlined) {
  inlineStructured(B, F, Inlined);
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    size_t Addressed = addressedVariables(F.Body).size();
    propagate(B, F, ForLanes ? Purpose::Lanes : Purpose::Scalars);
    removeDeadVariables(B, F);
    foldPositions(F);
    bool Freed = addressedVariables(F.Body).size() < Addressed;
    if (!splitAggregates(B, F) && !Freed)
      break;
  }
  rejoinTests(B, F);
}

void AbstractionRemover::simplify(Function &F) {
  if (!isPlain(F))
    return;
  size_t Size = sizeOf(F.Body);
  unsigned Depth = 0;
  FunctionSet Wanted;
  forEachCall(F.Body, [&](Function *Callee, Location) {
    auto It = Inlinable.find(Callee);
    if (It == Inlinable.end() || (Size += It->second.Size) > MaxCaller)
      return;
    Wanted.insert(Callee);
    Depth = std::max(Depth, It->second.Depth);
  });
  simplify(F, Wanted);
  Size = sizeOf(F.Body);
  Depth += Size > MaxCallee;
  if (!Recursive.contains(&F) && !F.Lanewise && Depth <= MaxInlinedDepth &&
      !(ForLanes && anyStmt(F.Body, hasManyCases)) &&
      Size <= (Calls.lookup(&F) == 1 ? MaxSoleCallee : MaxCallee))
    Inlinable[&F] = {Size, Depth};
}

Function *AbstractionRemover::simplifiedCopy(Function *Whole) {
  for (Function *F : reachableFunctions(Whole)) {
    // A cycle of copies could not be closed.
    if (Recursive.contains(F))
      Copies[F] = F;
    if (Copies.contains(F))
      continue;
    Function *Copy = Copies[F] = copyFunction(B, *F);
    rewrite(B, Copy->Body, [&](const Expr *E) {
      Function *Callee = Copies.lookup(E->Callee);
      B.Loc = Callee ? E->Loc : B.Loc;
      return Callee ? B.call(Callee, E->Operands) : E;
    });
    Calls[Copy] = Calls.lookup(F);
    if (ForLanes) {
      removeForwardJumps(B, *Copy);
      tabulateSwitches(B, *Copy);
    }
    simplify(*Copy);
  }
  return Copies.at(Whole);
}

Function *AbstractionRemover::withoutReturns(Function *Copy) {
  if (!isPlain(*Copy) || !contains(Copy->Body, Stmt::Return))
    return Copy;
  Function *Outer = copyFunction(B, *Copy);
  SmallVector<const Expr *> Arguments;
  for (Variable *P : Outer->Parameters)
    Arguments.push_back(B.use(P));
  Outer->Body = B.collect([&] { B.evaluate(B.call(Copy, Arguments)); });
  simplify(*Outer, {Copy});
  return Outer;
}

void removeAbstractions(Module &M) {
  if (!M.Cxx)
    return;
  AbstractionRemover Remover(M);
  for (Function *F : reachableFunctions(M.Roots))
    Remover.simplify(*F);
}

} // namespace offloadcc
