#include "../Maps/Iterations.h"
#include "Kernels.h"
#include "offloadcc/IR/PrintFormat.h"

using namespace llvm;

namespace offloadcc {

/// Whether every thread may run these statements, while others are in the map.
static bool isRepeatable(Statements Body, bool MayLoad) {
  auto MayBeWritten = [](const Expr *E) {
    if (E->K != Op::Deref)
      return false;
    // Nothing writes what a restrict pointer to const points to.
    while (E->K == Op::Deref || E->K == Op::Offset || E->K == Op::Cast)
      E = E->operand(0);
    return !(E->Var && E->Var->Restrict && E->Var->ReadOnly);
  };
  auto MayDiffer = [&](Statements Code) {
    return (!MayLoad && anyExpr(Code, MayBeWritten)) ||
           contains(Code, Stmt::Goto);
  };
  return !effectsWithCallees(Body).any((Effects::Lasting & ~Effects::Stops) |
                                       Effects::OfThread) &&
         !MayDiffer(Body) &&
         none_of(reachableFrom(Body),
                 [&](const Function *F) { return MayDiffer(F->Body); });
}

static void emitForOneThread(Builder &B, Block Body) {
  B.emitIf(
      B.binary(Op::Eq, B.intrinsic(Intrinsic::Thread, B.Types.i64()), B.i64(0)),
      std::move(Body));
}

/// Emits Body if it is one map, after statements that any thread may repeat.
/// The map's test counts as such, with all that precedes it in its own scope.
static bool emitAsOneLaunch(Builder &B, const Function &Entry, Statements Body,
                            bool IsScope = false) {
  while (!Body.empty() && Body.back().K == Stmt::Return)
    Body = Body.drop_back();
  if (Body.empty())
    return false;
  const Stmt &Last = Body.consume_back();
  bool IsTested = hasFallback(Last);
  if (!isRepeatable(Body, /*MayLoad=*/IsTested && IsScope))
    return false;
  B.emit(Body.vec());
  if (Last.K != Stmt::Map && Last.K != Stmt::Scope && Last.K != Stmt::If)
    return false;
  if (!isRepeatable(B.collect([&] { B.emit(Stmt::Evaluate, Last.Operands); }),
                    /*MayLoad=*/IsTested))
    return false;
  if (Last.K == Stmt::Map) {
    // Each thread would count in a copy of its own.
    const Expr *Call = Last.Bodies[0].front().operand(0);
    if (!addressedVariables(Entry.Body).empty() &&
        functionsReaching(Call->Callee, [](const Function &F) {
          return contains(F.Body, Op::AtomicAdd);
        }).contains(Call->Callee))
      return false;
    emitLaunchedMap(B, Last, B.share("count", Last.operand(0)));
    return true;
  }
  bool Done = Last.K == Stmt::Scope || Last.Bodies[1].empty() || IsTested;
  Stmt Around = Last;
  Around.Bodies[0] = B.collect([&] {
    Done = Done &&
           emitAsOneLaunch(B, Entry, Last.Bodies[0], Last.K == Stmt::Scope);
  });
  if (IsTested)
    Around.Bodies[1] = B.collect([&] { emitForOneThread(B, Last.Bodies[1]); });
  B.emit(std::move(Around));
  return Done;
}

Function *exportedKernel(Builder &B, Function &Entry, bool IndexesThreads) {
  std::vector<Function *> Functions = reachableFunctions(&Entry);
  auto PrintsOddly = [](const Stmt &S) {
    return S.K == Stmt::Print && !printsPortably(S.Text);
  };
  if (any_of(
          Functions,
          [&](const Function *F) { return anyStmt(F->Body, PrintsOddly); }) ||
      any_of(Entry.Parameters, [](const Variable *P) {
        return P->Ty->isRecord() && P->Ty->HasPointers;
      }))
    return nullptr;
  bool Done = true;
  Block Body = B.collect([&] {
    if (IndexesThreads)
      B.emit(Entry.Body);
    else if (!contains(Entry.Body, Stmt::Map))
      emitForOneThread(B, Entry.Body);
    else
      Done = emitAsOneLaunch(B, Entry, Entry.Body);
  });
  return Done ? makeKernel(B, Entry, Body, Entry.Parameters, /*Exported=*/true)
              : nullptr;
}

} // namespace offloadcc
