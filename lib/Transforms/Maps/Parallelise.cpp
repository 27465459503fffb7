#include "../Lanes/LaneChoice.h"
#include "../Lanes/Vectoriser.h"
#include "../Sharing/Sharing.h"
#include "Iterations.h"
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

/// The variable that `for (...; i < end; i++)` counts, where `end` is fixed.
Variable *counterOf(const Stmt &Loop, const Function &In) {
  std::optional<CountedLoop> L = asCountedLoop(Loop);
  return L && L->IsOnlyTest && is_contained({Op::Lt, Op::Le}, L->Test->K) &&
                 L->Next->K == Op::Add && L->Next->Ty == L->Index->Ty &&
                 L->stride()->asInt() == 1 && !hasEffects(L->Test) &&
                 !addressedVariables(In.Body).contains(L->Index) &&
                 !uses(L->bound(), L->Index)
             ? L->Index
             : nullptr;
}

class Paralleliser {
public:
  Paralleliser(Module &M, const VectorOptions &Options, bool ByTypes)
      : B(M), Shapes(M), Vectors(M, Shapes, Options), Options(Options),
        ByTypes(ByTypes) {}

  Diagnostics run() {
    for (Function *F : reachableFunctions(B.M.Roots))
      replaceMaps(B, *F, [&](Stmt Map) { outline(*F, std::move(Map)); });
    // Planning reads callees, so nothing changes until all is planned.
    std::vector<Function *> Functions = reachableFunctions(B.M.Roots);
    std::deque<LanePlan> Loops;
    for (Function *F : Functions)
      plan(*F, F->Body, Loops);
    for (Function *F : Functions)
      expand(B, F->Body, [&](Stmt S) {
        if (S.K == Stmt::Map) {
          const MapPlan &P = Maps.at(S.Var);
          emitThreadedMap(B, *F, P.Nest, P.Lanes, P.Last);
        } else if (S.Simd) {
          emitLoop(std::move(S), Loops.front());
          Loops.pop_front();
        } else {
          B.emit(std::move(S));
        }
      });
    return std::move(Remarks);
  }

private:
  struct MapPlan {
    Rows Nest;
    Variable *Last;
    bool Single;
    /// The lanes that the user asks for, or zero.
    unsigned Wanted;
    LanePlan Lanes;
  };

  /// Outlines an iteration, whose clauses go into a partial result for each
  /// lane.
  void outline(const Function &F, Block Body, Variable *Index, const Expr *Last,
               LanePlan &P, unsigned Wanted = 0) {
    if (hasClauses(Body)) {
      P.Sums.emplace(
          B, F, std::move(Body), Index, Last,
          std::max(Wanted, MaxRegistersPerValue * Options.Bytes / 4));
      Body = P.Sums->Body;
    }
    P.Scalar = outlineIteration(B, F, Body, Index, addressedVariables(F.Body));
  }

  /// Leaves a map of the innermost index, whose body is one call.
  void outline(const Function &F, Stmt Map) {
    assert(Map.Runs == Verdict::Parallel &&
           "only a verdict makes a map a loop");
    SmallVector<Stmt *> Levels = nestOf(Map);
    while (Levels.size() > 1 && Levels.back()->operand(0)->asInt().value_or(
                                    MinRowLength) < MinRowLength)
      Levels.pop_back();
    Block &Body = Levels.back()->Bodies[0];
    Variable *Index = Levels.back()->Var,
             *Last = B.variable("last", B.Types.i64());
    unsigned Wanted = 0;
    for (const Stmt *Level : Levels)
      Wanted = std::max<unsigned>(Wanted, scheduled(*Level, "lanes"));
    serialise(B, Body);
    LanePlan P;
    outline(F, Body, Index, B.use(Last), P, Wanted);
    B.emitScope(B.collect([&] {
      Rows Nest(B, Levels);
      Block Call = B.collect([&] { B.evaluate(P.Scalar); });
      Stmt &Flat = B.emit(Stmt::Map, Nest.Length);
      Flat.Var = Index;
      Flat.Helps = Map.Helps;
      Flat.Bodies.push_back(std::move(Call));
      Maps.try_emplace(Index, std::move(Nest), Last, isSingle(Map), Wanted,
                       std::move(P));
    }));
  }

  /// Inner statements come first, as they do in `expand`.
  void plan(Function &F, const Block &Body, std::deque<LanePlan> &Loops) {
    for (const Stmt &S : Body) {
      for (const Block &Inner : S.Bodies)
        plan(F, Inner, Loops);
      if (!isParallel(S))
        continue;
      B.Loc = S.Loc;
      LanePlan &P = S.Simd ? Loops.emplace_back() : Maps.at(S.Var).Lanes;
      std::string Why = S.Simd ? outlineLoop(F, S, P) : "";
      const MapPlan *Map = S.Simd ? nullptr : &Maps.at(S.Var);
      if (Map && Map->Single)
        Why = "it has at most one iteration";
      if (S.Helps && Map && contains(P.Scalar->Callee->Body, Stmt::Loop))
        Why = "each part is a loop";
      if (Why.empty())
        Why = Vectors.vectorise(P, S.Simd, Map ? Map->Wanted : 0);
      StringRef What = S.Simd ? "loop" : "map";
      if (!S.Helps)
        Remarks.push_back(
            Why.empty()
                ? Diagnostic(Diag::Vectorised, S.Loc, What, P.Wide.Lanes)
                : Diagnostic(Diag::NotVectorised, S.Loc, What, Why));
    }
  }

  /// Returns why not, if it cannot be done.
  std::string outlineLoop(const Function &F, const Stmt &S, LanePlan &P) {
    const Block &Body = S.Bodies[0];
    if (anyExit(Body, [](const Stmt &J) { return J.K != Stmt::Continue; }))
      return "it exits early";
    Variable *Counter = counterOf(S, F);
    if (!Counter)
      return "it does not count up by one to a fixed end";
    if (contains(Body, Stmt::Map))
      return "it holds other parallel code";
    // What is left of the loop starts at the index as it then is.
    const Expr *Test = S.operand(0), *End = Test->operand(1);
    if (Test->K == Op::Le)
      End = B.binary(Op::Add, End, B.integer(End->Ty, 1));
    Iteration Of{F, Body, {{Counter, B.use(Counter), End}}, S.Vouched};
    Of.ByTypes = ByTypes;
    Of.Inspects = Of.Repairs = false;
    Sharing Shared = findSharing(B, Of);
    if (!Shared.isParallel())
      return Shared.Errors.empty() ? Shared.Obstacle
                                   : Shared.Errors.front().Text;
    if (Options.Exact && Shared.reducesReals())
      return ExactReductions.str();
    if (!S.Helps)
      append_range(Remarks, Shared.Remarks);
    P.Test = std::move(Shared.Before);
    P.Holds = Shared.Holds;
    P.IsIsolated = !Shared.Isolated.empty();
    outline(F, Shared.Isolated.empty() ? Body : Shared.Isolated, Counter,
            nullptr, P);
    return "";
  }

  /// The loop itself runs the iterations that are left after the groups.
  void emitLoop(Stmt S, const LanePlan &P) {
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
    if (P.Wide.Code && P.Holds)
      Wide = B.collect([&] {
        B.emitIf(P.hasGroup(B, P.Scalar->operand(0), Test->operand(1),
                            Test->K == Op::Le),
                 B.collect([&] {
                   B.emit(P.Test);
                   B.emitIf(P.Holds, std::move(Wide), B.collect([&] {
                     B.evaluate(
                         B.intrinsic(Intrinsic::InOrder, B.Types.voidType()));
                   }));
                 }));
      });
    B.emit(std::move(Wide));
    // Such a loop often has too few iterations for a group.
    if (P.Wide.Code && P.Simplified && !P.IsIsolated)
      S.Bodies[0] = B.collect(
          [&] { B.evaluate(P.call(B, P.Simplified, P.Scalar->operand(0))); });
    S.Simd = false;
    P.emitRest(B, std::move(S));
  }

  Builder B;
  ShapeAnalysis Shapes;
  Vectoriser Vectors;
  const VectorOptions &Options;
  bool ByTypes;
  /// By the innermost index.
  std::map<const Variable *, MapPlan> Maps;
  Diagnostics Remarks;
};

} // namespace

void parallelise(Module &M, const VectorOptions &Options, bool ByTypes,
                 Report &Out) {
  append_range(Out.Others, Paralleliser(M, Options, ByTypes).run());
}

} // namespace offloadcc
