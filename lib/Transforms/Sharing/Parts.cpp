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
/// As `offloadcc_sift` has it.
constexpr int64_t SiftedAtOnce = 256;

bool isBrief(const Trace &Run, bool LoopsCount, size_t MaxSize) {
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

/// Whether a CPU has more than one.
static const Expr *hasThreads(Builder &B) {
  return B.binary(Op::Gt, partsFor(B, B.i64(INT64_MAX), true, false), B.i64(1));
}

void tryPlainLoop(Builder &B, const Iteration &Of, Sharing &Result) {
  const Type *Number = B.Types.i64(), *Bool = B.Types.boolType();
  auto Call = [&](StringRef Member, const Type *Ty, Builder::Exprs Given) {
    return B.intrinsic(Intrinsic::Trial, Ty, Given, Member);
  };
  const Expr *Own =
      B.hold("trial", Call("_own", B.Types.pointer(B.Types.voidType()), {}));
  const Expr *Began = B.hold("began", B.i64(0));
  B.emitIf(both(B, Result.Holds, hasThreads(B)), B.collect([&] {
    B.assign(Began,
             B.hold("now", Call("_begin", Number,
                                {Own, B.cast(Of.Levels[0].Held, Number)})));
  }));
  Result.wantIf(B, B.cast(B.binary(Op::And, Began, B.i64(1)), Bool));
  Result.IsWanted = either(B, Result.IsWanted,
                           B.hold("failed", Call("_has_failed", Bool, Own)));
  Result.Finally = B.collect([&] {
    B.evaluate(Call("_end", B.Types.voidType(), {Own, Began, Result.Holds}));
  });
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

/// Whether lanes win back what they lose on running results, and on accesses
/// that go lane by lane.
static bool isMostlyArithmetic(const Trace &Run, size_t Scans) {
  // In operations of one cycle.
  constexpr size_t Division = 8, Lanewise = 8;
  size_t Work = 0;
  for (const Function *F : reachableFunctions(Run.Root.Code))
    forEachExpr(F->Body, [&](const Expr *E) {
      if (E->K == Op::Div && E->Ty->isFloat())
        Work += Division;
      else
        Work += is_contained({Op::Add, Op::Sub, Op::Mul, Op::MulAdd, Op::Math,
                              Op::And, Op::Or, Op::Xor, Op::Shl, Op::Shr},
                             E->K);
    });
  // Updates after the first count twice, as each goes through all lanes anew.
  size_t Accesses =
      count_if(Run.Visits,
               [](const Visit &V) { return V.Updates || !V.Pointer->Steady; }) -
      !Run.Updated.empty();
  return Work >= Lanewise * (Accesses + Scans);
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
  if (!Run.Copied.empty() || !Rehearsal.empty())
    return;
  // The arithmetic of a finite element dwarfs its updates of the nodes.
  constexpr size_t MinElementSize = 2000;
  // So does a search that loops more deeply than they do.
  unsigned Deepest = 0, OfUpdates = 0;
  for (const Visit &V : Run.Visits) {
    unsigned &Depth = V.Updates ? OfUpdates : Deepest;
    Depth = std::max(Depth, Run.depthOf(V));
  }
  bool IsLarge = !isBrief(Run, /*LoopsCount=*/false, MinElementSize) ||
                 (!Run.Updated.empty() && Deepest > OfUpdates);
  if (!IsLarge && OfUpdates != 0)
    return;
  bool SuitsLanes = stepsAreExact() &&
                    none_of(Run.Visits, [](auto &V) { return V.TentativeAt; });
  if (IsLarge || computesMuch(Run))
    Runs = SuitsLanes ? Gait::InLanes : Gait::Plain;
  else if (!isBrief(Run, /*LoopsCount=*/true))
    Runs = Gait::Plain;
  else if ((Filter = filterOf(B, Run)))
    Runs = Gait::Sifting;
  else if (SuitsLanes && isMostlyArithmetic(Run, Scans.size()))
    Runs = Gait::InLanes;
  else if (!Scans.empty() && all_of(Scans, [](const Scan &S) {
             return S.Step->Ty->isFloat() && S.By.By == Combiner::Add;
           }))
    Runs = Gait::Restarting;
}

/// An iteration is in a group, or is left over, at any number of threads.
const Expr *Repairs::inWholeGroups(const Expr *Iterations) const {
  int64_t Unit = Runs == Gait::InLanes ? MaxLoopLanes : Pieces;
  return Unit == 1
             ? Iterations
             : B.binary(Op::And, B.binary(Op::Add, Iterations, B.i64(Unit - 1)),
                        B.i64(-Unit));
}

void Repairs::cutInto(const Expr *Some) const {
  B.assign(Length, inWholeGroups(divideUp(B, Count, Some)));
  B.assign(Parts, divideUp(B, Count, Length));
}

/// Where the order of reals shows, the parts do not depend on the threads.
void Repairs::divide(const Summary &Accesses, Sharing &Result) {
  const Type *Number = B.Types.i64();
  Count = B.hold("iterations", B.cast(Of.Levels[0].Held, Number));
  const Expr *Wanted = smaller(B, Count, B.i64(MaxDeviceParts));
  if (!Of.Launches) {
    chooseGait();
    constexpr size_t MaxUnrolledSize = 60;
    Unrolls = isBrief(Run, /*LoopsCount=*/true, MaxUnrolledSize);
    HasOrder = Result.ReordersReals || reducesReals(Run);
    Pieces = HasOrder || Scans.empty() ? 1 : MaxPieces;
    if (Runs == Gait::Restarting)
      IsAlone = B.hold("alone", B.negation(hasThreads(B)));
    if (Runs == Gait::Plain && !Run.Updated.empty() &&
        isBrief(Run, /*LoopsCount=*/false))
      AreWhole = B.hold("whole", B.boolean(true));
    // Parts without copies of arrays are cheap, and many even out loops.
    bool IsUneven = !Rehearsal.empty() && Run.Updated.empty();
    bool IsBrief = isBrief(Run, /*LoopsCount=*/true);
    // One thread pays for these copies too, so they must be worth more.
    bool AlwaysCopies =
        IsBrief && HasOrder && !Run.Updated.empty() && Runs == Gait::Plain;
    Wanted =
        partsFor(B, AlwaysCopies ? B.binary(Op::Div, Count, B.i64(8)) : Count,
                 IsBrief, HasOrder || IsUneven);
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
  Length = B.hold("length", inWholeGroups(larger(B, Count, B.i64(1))));
  Parts = B.hold("parts", B.cast(B.binary(Op::Gt, Count, B.i64(0)), Number));
  B.emitIf(B.binary(Op::Gt, Some, B.i64(1)), B.collect([&] { cutInto(Some); }));
  Result.Part = Part;
  Result.Parts = Parts;
  Repeat = [this](Block Body) { emitPart(std::move(Body)); };
  // These are faster than the plain loop even on one thread.
  bool GainsAlone = Runs == Gait::InLanes || Runs == Gait::Sifting;
  if (!Of.Launches)
    Result.wantIf(B, GainsAlone
                         ? B.binary(Op::Gt, Count,
                                    B.i64(Filter ? SiftedAtOnce : MaxLoopLanes))
                         : B.binary(Op::Gt, Parts, B.i64(1)));
  // A rehearsal may take as long as the plain loop.
  if (!Of.Launches && !Rehearsal.empty() && !HasOrder)
    tryPlainLoop(B, Of, Result);
}

Positions Repairs::boundsOf(const Expr *Which, int64_t InPart) const {
  const Expr *Size =
      InPart == 1 ? Length : B.binary(Op::Div, Length, B.i64(InPart));
  const Expr *First = B.hold("first", B.binary(Op::Mul, Which, Size));
  return {First,
          B.hold("end", smaller(B, B.binary(Op::Add, First, Size), Count))};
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
  const Type *Byte = B.Types.byte(), *Number = Bounds.Begin->Ty;
  const Expr *Passed =
      B.hold("passed", B.zero(B.Types.array(Byte, SiftedAtOnce)));
  Variable *K = B.variable("k", Number);
  const Expr *Own = B.index(Passed, B.use(K));
  auto Repeat = [&](const Expr *Times, const Expr *Position, Block Each) {
    B.emit(copyBlock(B, B.collect([&] {
      B.emitCountedLoop(K, B.i64(0), Times, B.i64(1), B.collect([&] {
        B.declare(Index,
                  B.cast(B.binary(Op::Add, Bounds.Begin, Position), Index->Ty));
        B.emit(std::move(Each));
      }));
    }),
                     Substitution()));
  };
  Repeat(B.binary(Op::Sub, Bounds.End, Bounds.Begin), B.use(K),
         B.collect([&] { B.assign(Own, B.cast(Filter, Byte)); }));
  Repeat(B.hold("sifted", B.intrinsic(Intrinsic::Sift, Number,
                                      B.addressOf(B.member(Passed, 0)))),
         B.cast(Own, Number), std::move(Body));
}

void Repairs::resume(const Scan &S, const Expr *Value) const {
  if (S.Falls)
    Value = B.make(Op::Negate, Value->Ty, Value);
  if (const Type *Ty = S.Of->Copy->Ty; S.Origin)
    Value = Ty->isPointer()
                ? B.offset(B.use(S.Origin), Value)
                : B.binary(Op::Add, B.use(S.Origin), B.cast(Value, Ty));
  B.assign(S.Of->Copy, Value);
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
      B.emit(Block(Rehearsal));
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
    Loop(boundsOf(Which, Pieces), Totals, {},
         !Of.Launches && Rehearsal.empty() && stepsAreExact());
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
  case Gait::Plain: {
    Positions Bounds = boundsOf(B.use(Part));
    Block Whole = B.collect([&] { loopOver(Bounds, std::move(Body)); });
    if (Unrolls)
      expand(B, Whole, Stmt::Loop,
             [&](Stmt S) { emitHinted(B, std::move(S), "unroll_count(8)"); });
    if (!MayMiss)
      return B.emit(std::move(Whole));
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
        B.use(Part), SiftedAtOnce, std::move(Body),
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
