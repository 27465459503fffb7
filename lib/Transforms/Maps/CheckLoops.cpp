// The one verdict on each `simd` loop. `spread` only reads it.

#include "../Sharing/Sharing.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// The variable that `for (...; i < end; i++)` counts, where `end` is fixed.
static Variable *counterOf(const Stmt &Loop, const VariableSet &Addressed) {
  std::optional<CountedLoop> L = asCountedLoop(Loop);
  return L && L->countsUpByOne() &&
                 is_contained({Op::Lt, Op::Le}, L->Test->K) &&
                 L->Next->Ty == L->Index->Ty && !hasEffects(L->Test) &&
                 !Addressed.contains(L->Index) && !uses(L->bound(), L->Index)
             ? L->Index
             : nullptr;
}

static Sharing sharingOfLoop(Builder &B, const Function &F, const Stmt &Loop,
                             Variable *Counter, const MapRules &Rules) {
  const Block &Body = Loop.Bodies[0];
  if (anyExit(Body, [](const Stmt &J) { return J.K != Stmt::Continue; }))
    return {.Obstacle = "it exits early"};
  if (!Counter)
    return {.Obstacle = "it does not count up by one to a fixed end"};
  if (contains(Body, Stmt::Map))
    return {.Obstacle = "it holds other parallel code"};
  if (Rules.InOrder)
    return {.Obstacle = IdleLanesRaise.str()};
  // What is left of the loop starts at the index as it then is.
  const Expr *Test = Loop.operand(0), *End = Test->operand(1);
  if (Test->K == Op::Le)
    End = B.binary(Op::Add, End, B.integer(End->Ty, 1));
  Iteration Of{F, &Body, {{Counter, B.use(Counter), End}}, Loop.Vouched};
  Of.ByTypes = Rules.ByTypes;
  Of.Inspects = Of.Repairs = false;
  Of.Asks = Of.Watches = Of.Settles = !Loop.Offered;
  // What one attempt leaves out may have hidden more.
  Of.Assumes = Loop.Offered || Loop.Vouched || Loop.Helps ? 0 : 2;
  Sharing Shared = findSharing(B, Of);
  if (!Shared.Errors.empty())
    return {.Obstacle = Shared.Errors.front().Text};
  if (Loop.Offered && effectsWithCallees(Shared.Isolated).any(Effects::Stops))
    return {.Obstacle = "a watch could stop the program"};
  if (Shared.isParallel() && (Rules.KeepsRounding || Loop.Offered) &&
      !(Loop.Offered && Loop.Helps) && Shared.reducesReals())
    return {.Obstacle = ExactReductions.str()};
  return Shared;
}

/// The form of a loop that lanes run, behind its test if it has one.
static Block laneForm(Builder &B, Stmt Loop, Sharing Shared,
                      const Twine &Suffix) {
  if ((Loop.Helps = !Shared.Isolated.empty()))
    Loop.Bodies[0] = std::move(Shared.Isolated);
  Block Lanes = copyBlock(B, Loop, Substitution());
  renameLabels(Lanes, Suffix);
  updateEachStmt(Lanes.front().Bodies[0], [](Stmt &S) { S.Simd = false; });
  Lanes.front().Runs = Verdict::Parallel;
  auto Guard = [&](Block &Test, const Expr *Holds) {
    Lanes = B.collect([&] {
      B.emit(std::move(Test));
      B.emitIf(Holds, std::move(Lanes), B.collect([&] {
        if (!Loop.Offered)
          B.evaluate(B.intrinsic(Intrinsic::InOrder, B.Types.voidType()));
      }));
    });
  };
  Guard(Shared.Before, Shared.Holds ? Shared.Holds : B.boolean(true));
  for (auto &[Test, Holds] : Shared.Assumptions)
    Guard(Test, Holds);
  return Lanes;
}

void checkLoops(Module &M, const MapRules &Rules, Report &Out) {
  Builder B(M);
  // A loop is judged by its callees and inner loops as they were written.
  std::vector<std::pair<Stmt *, Block>> Parallel;
  for (Function *F : reachableFunctions(M.Roots)) {
    VariableSet Addressed = addressedVariables(F->Body);
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (!S.Simd || S.K != Stmt::Loop || S.Runs != Verdict::None)
        return;
      B.Loc = S.Loc;
      Sharing Shared = sharingOfLoop(B, *F, S, counterOf(S, Addressed), Rules);
      if (!Shared.isParallel())
        Shared.Remarks = {
            Diagnostic(Diag::NotVectorised, S.Loc, "loop", Shared.Obstacle)};
      if (!S.Helps && !S.Offered)
        append_range(Out.Others, Shared.Remarks);
      if (S.Offered && S.Helps) {
        Block Body = std::exchange(S.Bodies[0], {{.K = Stmt::Break}});
        // Lanes skip the sums, which the verdict shows them not to touch.
        expand(B, Body, Stmt::Scope, [](const Stmt &) {});
        if (any_of(Shared.clauses(), [](const Stmt &Clause) {
              return Clause.K != Stmt::Reduce ||
                     Clause.target()->Ty->isAggregate();
            }))
          return;
        Shared.Isolated = std::move(Body);
      }
      if (Shared.isParallel())
        Parallel.emplace_back(
            &S, !Shared.Holds && Shared.Isolated.empty()
                    ? Block()
                    : laneForm(B, S, std::move(Shared),
                               "_lanes" + Twine(Parallel.size())));
    });
  }
  for (auto &[Loop, Lanes] : reverse(Parallel)) {
    if (Lanes.empty()) {
      Loop->Runs = Verdict::Parallel;
      continue;
    }
    Stmt Both{.K = Stmt::Scope, .Simd = true, .Loc = Loop->Loc};
    Both.Bodies.push_back(std::move(Lanes));
    Both.Bodies[0].push_back(std::move(*Loop));
    *Loop = std::move(Both);
  }
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [](Stmt &S) {
      S.Simd &= S.K != Stmt::Loop || S.Runs == Verdict::Parallel;
    });
}

} // namespace offloadcc
