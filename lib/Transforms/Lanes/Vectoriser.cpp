#include "Vectoriser.h"
#include "../CodeSize.h"
#include "LaneChoice.h"
#include "LaneRewrites.h"

using namespace llvm;

namespace offloadcc {

/// Up to this size, all that an iteration calls is inlined into it.
constexpr size_t MaxInlinedIteration = 8000;

/// Unrolling a loop of uneven length adds branches that cannot be predicted.
static void keepLoopsRolled(Builder &B, Function &F) {
  expand(B, F.Body, [&](Stmt S) {
    if (S.K == Stmt::Loop && !S.Simd)
      emitHinted(B, std::move(S), "unroll(disable)");
    else
      B.emit(std::move(S));
  });
}

static std::string at(Location Loc) { return Loc ? ", at " + Loc.str() : ""; }

std::string Vectoriser::obstacle(ArrayRef<Function *> Copies, bool InOrder) {
  const ShapeFacts &Facts = Shapes.facts();
  std::string Why;
  for (const Function *F : Copies) {
    for (const ShapeFacts::Event &E : Facts.Obstacles.lookup(F))
      return E.str();
    forEachExpr(F->Body, [&](const Expr *E) {
      if (!ShapeFacts::isLanewiseCall(E) ||
          Facts.Lanewise.at(E->Callee).Text.empty())
        return;
      Effects Does = effectsWithCallees(E->Callee->Body);
      if ((InOrder && Does.any(Effects::Prints | Effects::Acts)) ||
          (Options.Exact && Does.any(Effects::Acts)))
        Why = Facts.Lanewise.at(E->Callee).str();
    });
    forEachStmt(F->Body, [&](const Stmt &S) {
      if (InOrder && S.K == Stmt::Declare && contains(S, Op::AtomicAdd))
        Why = "it uses the result of atomicAdd" + at(S.Loc);
      if (Options.Exact && anyExpr(S, [](const Expr *E) {
            return E->K == Op::AtomicAdd && E->Ty->isFloat();
          }))
        Why = "lanes would reorder its atomicAdd under exact math" + at(S.Loc);
    });
  }
  return Why;
}

Function *Vectoriser::tuned(Function *Iteration) {
  Function *Copy = Remover.withoutReturns(Remover.simplifiedCopy(Iteration));
  FunctionSet Scalar(from_range, reachableFunctions(recursiveFunctions(Copy)));
  for (Function *F : reachableFunctions(Copy))
    if (!Scalar.contains(F) && !F->Lanewise && Rewritten.insert(F).second &&
        !contains(F->Body, Stmt::Label)) {
      convertBranches(B, *F);
      ArrayRef<Variable *> Given = F->Parameters;
      copyAtLoopExits(B, *F, F == Copy ? Given.take_front() : Given);
    }
  return Copy;
}

std::string Vectoriser::vectorise(LanePlan &P, bool IsLoop, unsigned Wanted) {
  if (Wanted == 1)
    return "its schedule asks for one lane";
  if (Options.Strict)
    return IdleLanesRaise.str();
  if (P.Sums && any_of(P.Sums->Parts.folds(), [](const Fold &F) {
        return mayBeUpset(F.Clauses.front());
      }))
    return "its selection may depend on the order of candidates";
  Function *Shaped = nullptr;
  std::vector<Function *> Copies;
  auto Try = [&](Function *Iteration) {
    Shaped = Shapes.analyse(Iteration, /*Aligned=*/!IsLoop);
    Copies = reachableFunctions(Shaped);
    erase_if(Copies, [&](Function *Each) {
      return !Shapes.facts().Copies.contains(Each);
    });
    return obstacle(Copies, IsLoop);
  };
  // A call that is the same in all lanes is an obstacle only once inlined.
  P.Simplified = tuned(P.Scalar->Callee);
  if (!Try(P.Simplified).empty())
    if (std::string Why = Try(P.Scalar->Callee); !Why.empty())
      return Why;

  // Each level would take as much stack again for every lane.
  if (any_of(recursiveFunctions(Shaped),
             [&](Function *Each) { return is_contained(Copies, Each); }))
    return "it is recursive";

  LaneChoice Choice = chooseLanes(
      Shapes.facts(), Copies, P.Sums ? P.Sums->Parts.size() : 0, Options.Bytes);
  if (Wanted == 0 && !Choice.Objection.empty()) {
    keepLoopsRolled(B, *P.Scalar->Callee);
    return Choice.Objection;
  }
  // An independent loop is often short, and one of many.
  if (IsLoop)
    Choice.RegistersPerValue = 2;
  unsigned InRegister = Options.Bytes * 8 / Choice.Bits;
  bool Leads = Wanted == 0 && Choice.RegistersPerValue == MaxRegistersPerValue;
  P.Wide =
      widen(Shaped, Wanted ? Wanted : Choice.RegistersPerValue * InRegister,
            Choice.Bits, Leads);
  if (Leads)
    P.Narrow = widen(Shaped, InRegister, Choice.Bits, /*Leads=*/false);
  return "";
}

Widener::Group Vectoriser::widen(Function *Shaped, unsigned Lanes,
                                 unsigned Bits, bool Leads) {
  std::unique_ptr<Widener> &W = Wideners[{Lanes, Bits}];
  if (!W)
    W = std::make_unique<Widener>(B.M, Shapes.facts(), Lanes, Bits,
                                  Options.Exact);
  Widener::Group G = W->group(Shaped, Leads);
  if (sizeWithCallees(G.Code, MaxInlinedIteration) < MaxInlinedIteration)
    for (Function *Each : reachableFunctions(G.Code))
      Each->AlwaysInline = true;
  return G;
}

} // namespace offloadcc
