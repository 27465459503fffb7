#include "../Lanes/LaneChoice.h"
#include "../Lanes/Vectoriser.h"
#include "Iterations.h"
#include "RetriedGroups.h"
#include "ThreadedMap.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// An inner map that is known to be shorter leaves too many lanes idle. It is a
/// loop, and the lanes run along the map around it.
constexpr int64_t MinRowLength = 16;

/// Those of an inner `simd` loop are its own, unlike those of a short row.
bool hasLoopWithClauses(Statements Body) {
  return anyStmt(Body, [](const Stmt &S) { return S.Simd && hasClauses(S); });
}

class Paralleliser {
public:
  Paralleliser(Module &M, const VectorOptions &Options, bool ByTypes)
      : B(M), Shapes(M, ByTypes), Vectors(M, Shapes, Options),
        Options(Options) {}

  Diagnostics run() {
    for (Function *F : reachableFunctions(B.M.Roots))
      replaceMaps(B, *F, [&](Stmt Map) { outline(*F, std::move(Map)); });
    // Planning reads callees, so nothing changes until all is planned.
    std::vector<Function *> Functions = reachableFunctions(B.M.Roots);
    for (Function *F : Functions)
      updateEachStmt(F->Body, [&](Stmt &S) { takeLaneForm(S); });
    std::deque<LoopPlan> Loops;
    for (Function *F : Functions)
      plan(*F, F->Body, Loops);
    for (Function *F : Functions)
      expand(B, F->Body, [&](Stmt S) {
        if (S.K == Stmt::Map) {
          const MapPlan &P = Maps.at(S.Var);
          emitThreadedMap(B, *F, P.Nest, P.Lanes, P.Last, P.Retry);
        } else if (S.Simd) {
          emitLoop(std::move(S), Loops.front());
          Loops.pop_front();
        } else {
          B.emit(std::move(S));
        }
      });
    // The copies that were made for lanes have loops that no plan names.
    for (Function *F : reachableFunctions(B.M.Roots))
      updateEachStmt(F->Body, [](Stmt &S) {
        S.Simd = false;
        S.Runs = Verdict::None;
      });
    if (!Options.MayDiffer)
      for (const MapPlan &P : make_second_range(Maps))
        if (P.Lanes.Races)
          keepSumsRolled(B, *P.Lanes.Scalar->Callee);
    Vectors.finish();
    return std::move(Remarks);
  }

private:
  struct MapPlan {
    Rows Nest;
    Variable *Last, *Retry;
    bool Single;
    /// The lanes that the user asks for, or zero.
    unsigned Wanted;
    LanePlan Lanes;
  };

  struct LoopPlan {
    /// What `check-loops` has put before the loop, if anything.
    Block LaneForm;
    /// The iteration is not the loop's own body.
    bool IsIsolated = false;
    LanePlan Lanes;
  };

  /// Leaves the loop as it was written, which is what lanes around it need.
  void takeLaneForm(Stmt &S) {
    if (!S.Simd)
      return;
    if (S.K == Stmt::Scope) {
      Block &Form = LaneForms[&S] = std::move(S.Bodies[0]);
      S = std::move(Form.back());
      Form.pop_back();
    }
    S.Simd = asCountedLoop(S).has_value();
  }

  /// Outlines an iteration, whose clauses go into a partial result for each
  /// lane.
  void outline(const Function &F, Block Body, Variable *Index, const Expr *Last,
               LanePlan &P, unsigned Wanted = 0) {
    auto Clauses = find_if(Body, [](const Stmt &S) {
      return hasClauses(S) && !hasLoopWithClauses(S);
    });
    if (Clauses != Body.end()) {
      P.Sums.emplace(
          B, F, Block(Clauses, Body.end()), Index, Last,
          std::max(Wanted, MaxRegistersPerValue * Options.Bytes / 4));
      Body.erase(Clauses, Body.end());
      append_range(Body, P.Sums->Body);
    }
    P.Scalar = outlineIteration(B, F, Body, Index, addressedVariables(F.Body));
  }

  /// Leaves a map of the innermost index, whose body is one call.
  void outline(const Function &F, Stmt Map) {
    assert(Map.Runs == Verdict::Parallel &&
           "only a verdict makes a map a loop");
    SmallVector<Stmt *> Levels = nestOf(Map);
    while (Levels.size() > 1 && !hasLoopWithClauses(Map) &&
           Levels.back()->operand(0)->asInt().value_or(MinRowLength) <
               MinRowLength)
      Levels.pop_back();
    Block &Body = Levels.back()->Bodies[0];
    remarkOnInnerMaps(Body, Remarks);
    Variable *Index = Levels.back()->Var,
             *Last = B.variable("last", B.Types.i64());
    unsigned Wanted = 0;
    for (const Stmt *Level : Levels)
      Wanted = std::max<unsigned>(Wanted, scheduled(*Level, "lanes"));
    serialise(B, Body);
    B.emitScope(B.collect([&] {
      Rows Nest(B, Levels);
      hoistInvariantLoads(B, F, Map, Body, Nest.isNotEmpty(B),
                          Shapes.facts().ByTypes);
      B.Loc = Map.Loc;
      LanePlan P{.IsMap = true, .HasRows = Nest.isNested()};
      // If scalar code did not fail where lanes did, their sums would be lost.
      Variable *Retry = Options.MayDiffer && hasClauses(Body)
                            ? nullptr
                            : prepareRetry(B, Body);
      outline(F, Body, Index, B.use(Last), P, Wanted);
      Block Call = B.collect([&] { B.evaluate(P.Scalar); });
      Stmt &Flat = B.emit(Stmt::Map, Nest.Length);
      Flat.Var = Index;
      Flat.Helps = Map.Helps;
      Flat.Explained = Map.Explained;
      Flat.Bodies.push_back(std::move(Call));
      Maps.try_emplace(Index, std::move(Nest), Last, Retry, isSingle(Map),
                       Wanted, std::move(P));
    }));
  }

  /// Inner statements come first, as they do in `expand`.
  void plan(Function &F, const Block &Body, std::deque<LoopPlan> &Loops) {
    for (const Stmt &S : Body) {
      for (const Block &Inner : S.Bodies)
        plan(F, Inner, Loops);
      if (!isParallel(S))
        continue;
      B.Loc = S.Loc;
      LanePlan &P = S.Simd ? outlineLoop(F, S, Loops.emplace_back())
                           : Maps.at(S.Var).Lanes;
      std::string Why;
      const MapPlan *Map = S.Simd ? nullptr : &Maps.at(S.Var);
      if (Map && Map->Single)
        Why = "it has at most one iteration";
      if (S.Helps && Map && contains(P.Scalar->Callee->Body, Stmt::Loop))
        Why = "each part is a loop";
      if (Why.empty())
        Why = Vectors.vectorise(P, S, Map ? Map->Wanted : 0);
      StringRef What = S.Offered ? "inner loop" : S.Simd ? "loop" : "map";
      if (S.Offered || S.Explained ? !Why.empty() : S.Helps)
        continue;
      if (!Why.empty()) {
        Remarks.emplace_back(Diag::NotVectorised, S.Loc, What, Why);
        continue;
      }
      Remarks.emplace_back(Diag::Vectorised, S.Loc, What, P.Wide.Lanes,
                           P.Reason);
      append_range(Remarks, P.Remarks);
    }
  }

  LanePlan &outlineLoop(const Function &F, const Stmt &S, LoopPlan &P) {
    P.LaneForm = std::move(LaneForms[&S]);
    const Stmt *Judged = &S;
    forEachStmt(P.LaneForm, [&](const Stmt &Loop) {
      if (Loop.Simd && Loop.Helps)
        Judged = &Loop;
    });
    P.IsIsolated = Judged != &S;
    // The parts of a map start at no negative index.
    P.Lanes.IsPart =
        S.Helps && !S.Offered && asCountedLoop(S)->Index->Ty->Bits == 64;
    outline(F, Judged->Bodies[0], asCountedLoop(S)->Index, nullptr, P.Lanes);
    return P.Lanes;
  }

  /// The loop itself runs the iterations that are left after the groups.
  void emitLoop(Stmt S, LoopPlan &Plan) {
    const LanePlan &P = Plan.Lanes;
    const Expr *Test = S.operand(0);
    auto Groups = [&](const Expr *End) {
      P.emitGroups(B, P.Scalar->operand(0), End, Test->K == Op::Le);
    };
    Block Wide = B.collect([&] {
      if (P.Wide.Code && P.Sums)
        B.emitScope(B.collect([&] {
          const Type *Ty = P.Sums->Start->Ty;
          B.declare(P.Sums->Start,
                    B.make(Op::Negate, Ty, B.cast(P.Scalar->operand(0), Ty)));
          P.Sums->declare(P.Wide.Lanes);
          P.Sums->inStretches(P.Scalar->operand(0), Test->operand(1),
                              P.Wide.Lanes, Groups);
          P.Sums->Parts.finish(P.Sums->total(P.Wide.Lanes));
        }));
      else if (P.Wide.Code)
        Groups(Test->operand(1));
    });
    if (P.Wide.Code && P.IsPart)
      Wide = B.collect([&] {
        auto High = [&](const Expr *E) {
          return B.binary(Op::Shr, B.cast(E, B.Types.i64()), B.i64(31));
        };
        B.emitIf(B.binary(Op::Eq, High(P.Scalar->operand(0)),
                          High(Test->operand(1))),
                 std::move(Wide));
      });
    if (P.Wide.Code && !Plan.LaneForm.empty()) {
      expand(B, Plan.LaneForm, [&](Stmt Part) {
        Part.Simd ? B.emit(std::move(Wide)) : (void)B.emit(std::move(Part));
      });
      B.emitIf(P.hasGroup(B, P.Scalar->operand(0), Test->operand(1),
                          Test->K == Op::Le),
               std::move(Plan.LaneForm));
    } else {
      B.emit(std::move(Wide));
    }
    // Such a loop often has too few iterations for a group.
    if (P.Wide.Code && P.Simplified && !Plan.IsIsolated)
      S.Bodies[0] = B.collect(
          [&] { B.evaluate(P.call(B, P.Simplified, P.Scalar->operand(0))); });
    P.emitRest(B, std::move(S));
  }

  Builder B;
  ShapeAnalysis Shapes;
  Vectoriser Vectors;
  const VectorOptions &Options;
  DenseMap<const Stmt *, Block> LaneForms;
  /// By the innermost index.
  std::map<const Variable *, MapPlan> Maps;
  Diagnostics Remarks;
};

} // namespace

void parallelise(Module &M, const VectorOptions &Options, bool ByTypes,
                 Report &Out) {
  Builder B(M);
  if (!Options.Strict)
    foldSquares(B);
  append_range(Out.Others, Paralleliser(M, Options, ByTypes).run());
}

} // namespace offloadcc
