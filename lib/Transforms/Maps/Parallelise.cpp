#include "../Lanes/LaneChoice.h"
#include "../Lanes/Vectoriser.h"
#include "Iterations.h"
#include "ThreadedMap.h"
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
  const Expr *Test = Loop.operand(0);
  const Block &Step = Loop.Bodies[1];
  if ((Test->K != Op::Lt && Test->K != Op::Le) || Step.size() != 1 ||
      Step[0].K != Stmt::Assign)
    return nullptr;
  Variable *Counter = Step[0].operand(0)->Var;
  const Expr *Next = Step[0].operand(1), *Tested = Test->operand(0);
  if (Tested->K == Op::Cast && Tested->Ty->isInt() && Tested->Ty->Bits == 64)
    Tested = Tested->operand(0);
  VariableSet Changed = assignedVariables(Loop.Bodies[0]);
  Changed.set_union(addressedVariables(In.Body));
  bool Counts = Counter && Counter->Ty->isInt() && Tested->Var == Counter &&
                Next->K == Op::Add && Next->operand(0)->Var == Counter &&
                Next->operand(1)->asInt() == 1 && !Changed.contains(Counter) &&
                !hasEffects(Test) &&
                !anyExpr(Test->operand(1),
                         [&](const Expr *E) { return E->Var == Counter; });
  return Counts ? Counter : nullptr;
}

class Paralleliser {
public:
  Paralleliser(Module &M, const VectorOptions &Options)
      : B(M), Shapes(M), Vectors(M, Shapes, Options), Options(Options) {}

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

  /// Returns why iterations cannot be given copies of what they share.
  std::string share(const Function &F, Sharing Shared, Variable *Index,
                    const Expr *Last, LanePlan &P, unsigned Wanted = 0) {
    if (!Shared.Errors.empty())
      return Shared.Errors.front().Text;
    if (!Shared.Obstacle.empty() || Shared.Scalars.empty())
      return Shared.Obstacle;
    P.Sums.emplace(B, F, std::move(Shared), Index, Last,
                   std::max(Wanted, MaxRegistersPerValue * Options.Bytes / 4));
    if (Options.Exact && P.Sums->Parts.rounds())
      return "exact math keeps the order of its reductions";
    return P.Sums->Parts.size() > MaxFoldedScalars
               ? "it shares too many objects"
               : "";
  }

  /// Leaves a map of the innermost index, whose body is one call.
  void outline(const Function &F, Stmt Map) {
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
    std::string Why = isSingle(Map)
                          ? ""
                          : share(F, findSharing(B, Shapes, F, Levels), Index,
                                  B.use(Last), P, Wanted);
    if (!Why.empty()) {
      Remarks.emplace_back(Diag::NotVectorised, Map.Loc, "map", Why);
      serialise(B, Map.Bodies[0]);
      return emitAsLoop(B, std::move(Map));
    }
    P.Scalar = outlineIteration(B, F, P.Sums ? P.Sums->Body : Body, Index,
                                addressedVariables(F.Body));
    B.emitScope(B.collect([&] {
      Rows Nest(B, Levels);
      Block Call = B.collect([&] { B.evaluate(P.Scalar); });
      Stmt &Flat = B.emit(Stmt::Map, Nest.Length);
      Flat.Var = Index;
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
      if (Why.empty())
        Why = Vectors.vectorise(P, S.Simd, Map ? Map->Wanted : 0);
      StringRef What = S.Simd ? "loop" : "map";
      Remarks.push_back(
          Why.empty() ? Diagnostic(Diag::Vectorised, S.Loc, What, P.Wide.Lanes)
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
    Sharing Shared = findSharing(B, Shapes, F, Body, Counter);
    // The end must not be one of the objects that the body writes.
    if (!Shared.Scalars.empty() &&
        !findSharing(B, Shapes, F,
                     B.collect([&] { B.emitIf(S.operand(0), Body); }), Counter)
             .isParallel())
      return "it does not count up by one to a fixed end";
    std::string Why = share(F, std::move(Shared), Counter, nullptr, P);
    if (Why.empty())
      P.Scalar = outlineIteration(B, F, P.Sums ? P.Sums->Body : Body, Counter,
                                  addressedVariables(F.Body));
    return Why;
  }

  /// The loop itself runs the iterations that are left after the groups.
  void emitLoop(Stmt S, const LanePlan &P) {
    const Expr *Test = S.operand(0);
    auto Groups = [&] {
      P.emitGroups(B, P.Scalar->operand(0), Test->operand(1),
                   Test->K == Op::Le);
    };
    if (P.Wide.Code && P.Sums)
      B.emitScope(B.collect([&] {
        const Type *Ty = P.Sums->Start->Ty;
        B.declare(P.Sums->Start,
                  B.make(Op::Negate, Ty, B.cast(P.Scalar->operand(0), Ty)));
        P.Sums->declare(P.Wide.Lanes);
        Groups();
        P.Sums->Parts.finish(P.Sums->total(P.Wide.Lanes));
      }));
    else if (P.Wide.Code)
      Groups();
    // Such a loop often has too few iterations for a group.
    if (P.Wide.Code && P.Simplified && !P.Sums)
      S.Bodies[0] = B.collect(
          [&] { B.evaluate(P.call(B, P.Simplified, P.Scalar->operand(0))); });
    S.Simd = false;
    P.emitRest(B, std::move(S));
  }

  Builder B;
  ShapeAnalysis Shapes;
  Vectoriser Vectors;
  const VectorOptions &Options;
  /// By the innermost index.
  std::map<const Variable *, MapPlan> Maps;
  Diagnostics Remarks;
};

} // namespace

void parallelise(Module &M, const VectorOptions &Options, Report &Out) {
  append_range(Out.Others, Paralleliser(M, Options).run());
}

} // namespace offloadcc
