#include "Vectoriser.h"
#include "../CodeSize.h"
#include "LaneChoice.h"
#include "LaneRewrites.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace offloadcc {

/// Up to this size, all that an iteration calls is inlined into it.
constexpr size_t MaxInlinedIteration = 8000;

/// An inner loop must win back the test before it.
constexpr double MinOfferedGain = 2;

static std::string at(Location Loc) { return Loc ? ", at " + Loc.str() : ""; }

std::string Vectoriser::obstacle(ArrayRef<Function *> Copies, bool InOrder) {
  const ShapeFacts &Facts = Shapes.facts();
  std::string Why;
  // Lanes would only jumble the output of a map that prints in each iteration.
  for (const Stmt &S :
       Statements(Copies.back()->Body).take_until([](const Stmt &Each) {
         return anyExit(Each);
       }))
    if (!S.Operands.empty() && ShapeFacts::isLanewiseCall(S.operand(0)) &&
        surelyPrints(S.operand(0)->Callee->Body))
      return Facts.Lanewise.at(S.operand(0)->Callee).str();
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
      else if (InOrder && anyExpr(S, [](const Expr *E) {
                 return E->K == Op::AtomicAdd && E->Operands.size() > 2 &&
                        E->Combines.By != Combiner::Add;
               }))
        Why = "lanes would reorder its atomics" + at(S.Loc);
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
      countPointerLoops(B, *F);
      convertBranches(B, *F);
      ArrayRef<Variable *> Given = F->Parameters;
      copyAtLoopExits(B, *F, F == Copy ? Given.take_front() : Given);
    }
  return Copy;
}

std::string Vectoriser::vectorise(LanePlan &P, const Stmt &Of,
                                  unsigned Wanted) {
  bool IsLoop = Of.Simd, IsMarked = IsLoop && !Of.Offered && !Of.Helps;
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
    Shaped = Shapes.analyse(Iteration, /*Aligned=*/!IsLoop || P.IsPart);
    Copies = reachableFunctions(Shaped);
    erase_if(Copies, [&](Function *Each) {
      return !Shapes.facts().Copies.contains(Each);
    });
    return obstacle(Copies, IsLoop && !P.IsPart);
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

  // A result must not depend on a clock.
  bool MayRace =
      !IsLoop && Wanted == 0 && !Options.MayDiffer &&
      none_of(reachableFunctions(P.Scalar->Callee), [](const Function *F) {
        return contains(F->Body, Op::AtomicAdd) ||
               anyStmt(F->Body,
                       [](const Stmt &S) { return S.Simd && !S.Offered; });
      });
  LaneChoice Choice =
      chooseLanes(B, Shapes.facts(), Copies, P.Sums ? P.Sums->Parts.size() : 0,
                  Options, MayRace, P.HasRows, IsMarked);
  for (const Function *F : Copies)
    forEachExpr(F->Body, [&](const Expr *E) {
      if (!ShapeFacts::isLanewiseCall(E))
        return;
      const ShapeFacts::Event &Why = Shapes.facts().Lanewise.at(E->Callee);
      if (!Why.Text.empty())
        P.Remarks.emplace_back(Diag::Lanewise, E->Loc, Why.str());
    });
  if (Wanted == 0 && !Choice.Objection.empty())
    return Choice.Objection;
  if (Of.Offered && Choice.Gain < MinOfferedGain)
    return "it would gain little";
  P.Races = Choice.Races;
  P.Gain = Choice.Gain;
  P.Reason =
      Wanted != 0
          ? ", as its schedule asks"
          : formatv(
                ", at an estimated {0:f1} times the speed of scalar code{1}",
                Choice.Gain, P.Races ? "; the program times both" : "")
                .str();
  // An independent loop is often short, and one of many.
  if (IsLoop && !Of.Offered)
    Choice.RegistersPerValue = IsMarked && Choice.IsLong
                                   ? MaxRegistersPerValue
                                   : std::min(Choice.RegistersPerValue, 2U);
  unsigned InRegister = Options.Bytes * 8 / Choice.Bits;
  bool Leads = Wanted == 0 && Choice.RegistersPerValue == MaxRegistersPerValue;
  auto Widen = [&](unsigned Lanes, Widener::Role As) {
    return widen(Shaped, Lanes, Choice.MaskBits, As, IsMarked);
  };
  P.Wide = Widen(Wanted ? Wanted : Choice.RegistersPerValue * InRegister,
                 Leads ? Widener::Role::Leads : Widener::Role::Whole);
  if (Wanted == 0 && (Of.Offered || (!IsLoop && Choice.MasksTail))) {
    P.Narrow = Widen(InRegister, Widener::Role::Partial);
    P.Narrow.Fewest = static_cast<unsigned>(std::clamp<double>(
        2 * InRegister / Choice.Gain, std::min(4U, InRegister), InRegister));
  } else if (Leads) {
    P.Narrow = Widen(InRegister, Widener::Role::Whole);
  }
  return "";
}

Widener::Group Vectoriser::widen(Function *Shaped, unsigned Lanes,
                                 unsigned Bits, Widener::Role As,
                                 bool IsMarked) {
  std::unique_ptr<Widener> &W = Wideners[{Lanes, Bits, IsMarked}];
  if (!W)
    W = std::make_unique<Widener>(B.M, Shapes.facts(), Lanes, Bits, Options,
                                  InLibrary);
  W->IsForLoop = IsMarked;
  Widener::Group G = W->group(Shaped, As);
  if (sizeWithCallees(G.Code, MaxInlinedIteration) < MaxInlinedIteration) {
    for (Function *Each : reachableFunctions(G.Code))
      Each->AlwaysInline = true;
  } else if (IsMarked) {
    FunctionSet Scalar(from_range, reachableFunctions(Shaped));
    for (Function *Each : reachableFunctions(G.Code))
      if (!Scalar.contains(Each))
        Outlined.insert(Each);
  }
  return G;
}

void Vectoriser::finish() {
  InLibrary.matchScalarCode(B);
  for (Function *F : Outlined) {
    B.Loc = F->Loc;
    F->Body = B.collect([&] {
      B.evaluate(B.intrinsic(Intrinsic::AlignStack, B.Types.voidType()));
      B.emit(std::move(F->Body));
    });
  }
}

} // namespace offloadcc
