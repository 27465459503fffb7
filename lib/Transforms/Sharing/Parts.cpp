// Dividing a repaired map into parts, and the loop over one of them.

#include "../CodeSize.h"
#include "../Lanes/LanePlan.h"
#include "../Maps/Iterations.h"
#include "../Maps/Nests.h"
#include "Folds.h"
#include "Repairs.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

/// The lanes of any `simd` loop divide this.
constexpr int64_t MaxLoopLanes = 32;

bool isBrief(const Trace &Run, bool LoopsCount) {
  constexpr size_t MaxSize = 400;
  return sizeWithCallees(Run.Root.Code, MaxSize, [&](const Stmt &S) {
           return LoopsCount && S.K == Stmt::Loop;
         }) < MaxSize;
}

/// How many parts a CPU wants. If the order shows, threads have no say.
static const Expr *partsFor(Builder &B, const Expr *Count, bool IsBrief,
                            bool HasOrder) {
  return B.intrinsic(Intrinsic::Parts, B.Types.i64(),
                     {Count, B.boolean(IsBrief), B.boolean(HasOrder)});
}

const Expr *hasThreads(Builder &B) {
  return B.binary(Op::Gt, partsFor(B, B.i64(INT64_MAX), true, false), B.i64(1));
}

bool reducesReals(const Trace &Run) {
  return any_of(make_second_range(Run.Cells), [](const Cell &C) {
    return C.Writer && C.Place->Ty->isFloat() && C.Final->Is.K == Form::Running;
  });
}

bool computesMuch(const Trace &Run) {
  return any_of(reachableFunctions(Run.Root.Code), [](const Function *F) {
    return anyExpr(F->Body, [](const Expr *E) {
      return E->K == Op::Math && !(flagsOf(E->Math) & Cheap);
    });
  });
}

/// A cheap condition on data under which the iteration does all that it does.
static const Expr *filterOf(Builder &B, const Trace &Run) {
  SmallSetVector<const Term *, 2> Tests;
  for (const Visit &V : Run.Visits)
    if (V.Does != Visit::Read)
      Tests.insert(V.Guards.empty() ? nullptr : V.Guards[0]);
  if (Tests.size() != 1 || !Tests[0] ||
      effectsWithCallees(Run.Root.Code->Body)
          .any(Effects::Lasting & ~Effects::Writes))
    return nullptr;
  Recomputer Recompute(B, Run);
  const Expr *Test = Recompute(Tests[0]);
  SmallVector<const Visit *> Loads = Recompute.readsOf(Tests[0]);
  return Test && !Loads.empty() && !contains(Test, Op::Call) &&
                 all_of(Loads, [](const Visit *V) { return V->Early; })
             ? Test
             : nullptr;
}

void Repairs::chooseGait() {
  constexpr size_t MaxUnrolledSize = 60;
  bool UpdatesInLoop = any_of(Run.Loops, [&](const Passes &Loop) {
    return Loop.Visits > Loop.FirstVisit &&
           any_of(ArrayRef(Run.Visits)
                      .take_front(Loop.Visits)
                      .drop_front(Loop.FirstVisit),
                  [](const Visit &V) { return V.Updates; });
  });
  if (!Run.Copied.empty() || UpdatesInLoop)
    return;
  if (computesMuch(Run))
    Runs = stepsAreExact() &&
                   none_of(Run.Visits, [](auto &V) { return V.TentativeAt; })
               ? Gait::InLanes
               : Gait::Plain;
  else if (!isBrief(Run, /*LoopsCount=*/true))
    Runs = Gait::Plain;
  else if ((Filter = filterOf(B, Run)))
    Runs = Gait::Sifting;
  else if (!Scans.empty() && all_of(Scans, [](const Scan &S) {
             return S.Step->Ty->isFloat() && S.By.By == Combiner::Add;
           }))
    Runs = Gait::Restarting;
  else if (!Run.Updated.empty() &&
           sizeWithCallees(Run.Root.Code, MaxUnrolledSize) < MaxUnrolledSize)
    Runs = Gait::Unrolled;
}

/// Where the order of reals shows, the parts depend on the count alone.
void Repairs::divide(const Summary &Accesses, Sharing &Result) {
  const Type *Number = B.Types.i64();
  Count = B.hold("iterations", B.cast(Of.Levels[0].Held, Number));
  const Expr *Wanted = smaller(B, Count, B.i64(MaxDeviceParts));
  if (!Of.Launches) {
    chooseGait();
    HasOrder = Result.ReordersReals || reducesReals(Run);
    if (Runs == Gait::Restarting)
      IsAlone = B.hold("alone", B.negation(hasThreads(B)));
    if (Runs == Gait::Unrolled)
      AreWhole = B.hold("whole", B.boolean(true));
    Wanted = partsFor(B, Count, isBrief(Run, /*LoopsCount=*/true), HasOrder);
  }
  // All copies of an array together may take this many bytes.
  constexpr int64_t Room = 64 << 20;
  for (const Span &S : Accesses.Spans)
    if (Run.Copied.contains(S.base()))
      Wanted = B.intrinsic(
          Intrinsic::BoundMin, Number,
          {Wanted,
           B.intrinsic(Intrinsic::BoundQuotient, Number,
                       {B.i64(Room), Accesses.Numbers.Sums.emit(
                                         S.Bytes.End - S.Bytes.Begin)})});
  const Expr *Some = B.hold("some", B.i64(1));
  B.emitIf(B.binary(Op::Gt, Count, B.i64(1)), B.collect([&] {
    B.assign(Some, Wanted);
    B.assign(Some, larger(B, Some, B.i64(Of.Launches ? 2 : 1)));
  }));
  // An iteration is in a group, or is left over, at any number of threads.
  const Expr *Unit = B.i64(Runs == Gait::InLanes ? MaxLoopLanes : 1);
  Length = B.hold("length", divideUp(B, Count, B.binary(Op::Mul, Some, Unit)));
  B.assign(Length, B.binary(Op::Mul, larger(B, Length, B.i64(1)), Unit));
  Parts = B.hold("parts", larger(B, divideUp(B, Count, Length), B.i64(0)));
  Result.Part = Part;
  Result.Parts = Parts;
  Repeat = [this](Block Body) { emitPart(std::move(Body)); };
  // These are faster than the plain loop even on one thread.
  bool GainsAlone = Runs == Gait::InLanes || Runs == Gait::Sifting;
  if (!Of.Launches)
    Result.wantIf(B, GainsAlone ? B.binary(Op::Gt, Count, B.i64(MaxLoopLanes))
                                : B.binary(Op::Gt, Parts, B.i64(1)));
}

Positions Repairs::boundsOf(const Expr *Which) const {
  const Expr *First = B.hold("first", B.binary(Op::Mul, Which, Length));
  return {First,
          B.hold("end", smaller(B, B.binary(Op::Add, First, Length), Count))};
}

void Repairs::loopOver(Positions Bounds, Block Body, bool InLanes) const {
  Variable *Index = Of.Levels[0].Index;
  Block Loop = B.collect([&] {
    B.emitCountedLoop(Index, B.cast(Bounds.Begin, Index->Ty),
                      B.cast(Bounds.End, Index->Ty), B.integer(Index->Ty, 1),
                      std::move(Body));
  });
  Stmt &S = Loop.front().Bodies[0].back();
  S.Simd = S.Vouched = S.Helps = InLanes;
  B.emit(copyBlock(B, Loop, Substitution()));
}

void Repairs::loopInBlocks(const Expr *Which, int64_t Size, Block Body,
                           function_ref<void(Positions, Block)> F) const {
  auto [Next, End] = boundsOf(Which);
  const Expr *After = B.binary(Op::Add, Next, B.i64(Size));
  Block Rest = Body;
  renameLabels(Rest, "_rest");
  B.emitLoop(B.binary(Op::Le, After, End),
             B.collect([&] { F({Next, After}, std::move(Body)); }),
             B.collect([&] { B.assign(Next, After); }));
  B.emitIf(B.binary(Op::Lt, Next, End),
           B.collect([&] { F({Next, End}, std::move(Rest)); }));
}

void Repairs::sift(Positions Bounds, Block Body) const {
  Variable *Index = Of.Levels[0].Index;
  const Type *Word = B.Types.u64(), *Number = Bounds.Begin->Ty;
  const Expr *Left = B.hold("passed", B.zero(Word));
  Variable *Bit = B.variable("bit", Number);
  auto IndexOf = [&](const Expr *K) {
    return B.cast(B.binary(Op::Add, Bounds.Begin, K), Index->Ty);
  };
  Block Test = B.collect([&] {
    B.assign(Left, B.binary(Op::Or, Left,
                            B.binary(Op::Shl, B.cast(Filter, Word),
                                     B.cast(B.use(Bit), Word))));
  });
  B.emitCountedLoop(Bit, B.i64(0), B.binary(Op::Sub, Bounds.End, Bounds.Begin),
                    B.i64(1),
                    copyBlock(B, Test, {{Index, IndexOf(B.use(Bit))}}));
  Block Each = B.collect([&] {
    B.declare(Index, IndexOf(B.intrinsic(Intrinsic::LowestBit, Number, Left)));
    B.emit(std::move(Body));
  });
  B.emitLoop(B.cast(Left, B.Types.boolType()),
             copyBlock(B, Each, Substitution()), B.collect([&] {
               B.assign(Left,
                        B.binary(Op::And, Left,
                                 B.binary(Op::Sub, Left, B.integer(Word, 1))));
             }));
}

void Repairs::resume(const Scan &S, const Expr *Value) const {
  B.assign(S.Of->Copy, S.Origin ? B.offset(B.use(S.Origin), Value) : Value);
}

Repairs::Values Repairs::sumUp(const Expr *Which, Block Body) const {
  auto Identities = [&](StringRef Name) {
    return map_to_vector(Scans, [&](const Scan &S) {
      return B.hold(Name, identityOf(B, S.By, S.Step->Ty));
    });
  };
  auto Add = [&](const Values &To, const Values &More) {
    for (auto [S, Total, Step] : zip(Scans, To, More))
      B.assign(Total, combined(B, S.By, Total, Step));
  };
  auto Loop = [&](Positions Bounds, const Values &To, Block Work,
                  bool InLanes) {
    loopOver(Bounds, B.collect([&] {
      Values Steps = map_to_vector(
          Scans, [&](const Scan &S) { return B.hold("step", S.Step); });
      Add(To, Steps);
      for (auto [S, Step] : zip(Scans, Steps))
        if (S.Signs)
          B.assign(S.Signs,
                   B.binary(Op::Or, S.Signs, B.cast(Step, S.Signs->Ty)));
      B.emit(std::move(Work));
    }),
             InLanes);
  };
  Values Totals = Identities("total"), Starts;
  if (Runs != Gait::Restarting) {
    Loop(boundsOf(Which), Totals, {}, HasOrder && stepsAreExact());
    return Totals;
  }
  if (!Body.empty())
    for (const Scan &S : Scans)
      Starts.push_back(B.hold("start", startOf(S, Which)));
  loopInBlocks(Which, 8, std::move(Body), [&](Positions Bounds, Block Work) {
    for (auto [S, Start, Total] : zip(Scans, Starts, Totals))
      resume(S, combined(B, S.By, Start, Total));
    Values Few = Identities("few");
    Loop(Bounds, Few, std::move(Work), /*InLanes=*/false);
    Add(Totals, Few);
  });
  return Totals;
}

void Repairs::emitPart(Block Body) const {
  Values Running;
  for (const Scan &S : Scans)
    resume(S, Running.emplace_back(B.hold("running", startOf(S, B.use(Part)))));
  switch (Runs) {
  case Gait::Plain:
    return loopOver(boundsOf(B.use(Part)), std::move(Body));
  case Gait::Unrolled: {
    Positions Bounds = boundsOf(B.use(Part));
    Block Whole = B.collect([&] { loopOver(Bounds, std::move(Body)); });
    expand(B, Whole, Stmt::Loop,
           [&](Stmt S) { emitHinted(B, std::move(S), "unroll_count(8)"); });
    Block Checked = copyBlock(B, Whole, Substitution());
    renameLabels(Checked, "_checked");
    return B.emitIf(AreWhole, std::move(Whole), std::move(Checked));
  }
  case Gait::InLanes: {
    Block Each = B.collect([&] {
      for (auto [S, SoFar] : zip(Scans, Running)) {
        const Expr *Step = B.hold("step", S.Step),
                   *Before = B.hold("before", B.zero(Step->Ty));
        emitLanewise(B, "advance", B.collect([&] {
          B.assign(Before, SoFar);
          B.assign(SoFar, combined(B, S.By, SoFar, Step));
        }),
                     VariableSet(from_range, ArrayRef(SoFar->Var)));
        resume(S, Before);
      }
      B.emit(std::move(Body));
    });
    return loopOver(boundsOf(B.use(Part)), std::move(Each), /*InLanes=*/true);
  }
  case Gait::Sifting:
    return loopInBlocks(
        B.use(Part), 64, std::move(Body),
        [&](Positions Bounds, Block Work) { sift(Bounds, std::move(Work)); });
  case Gait::Restarting:
    Values Totals = sumUp(B.use(Part), std::move(Body));
    B.emitIf(IsAlone, B.collect([&] {
      for (auto [S, Start, Total] : zip(Scans, Running, Totals))
        B.assign(startOf(S, B.binary(Op::Add, B.use(Part), B.i64(1))),
                 combined(B, S.By, Start, Total));
    }));
  }
}

} // namespace offloadcc
