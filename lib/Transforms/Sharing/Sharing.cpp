#include "Sharing.h"
#include "Assumptions.h"
#include "Folds.h"
#include "Reads.h"
#include "Repairs.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

bool Sharing::reducesReals() const {
  return ReordersReals || any_of(clauses(), [](const Stmt &S) {
           return S.K == Stmt::Reduce && S.target()->Ty->isFloat() &&
                  !S.Reduces.selects();
         });
}

void Sharing::wantIf(Builder &B, const Expr *Condition) {
  IsWanted = B.hold("wanted", Condition);
  B.assign(Holds, B.binary(Op::LogicalAnd, Holds, IsWanted));
}

static Diagnostic dependence(const Cell &C, Location UsedAt) {
  std::string Name = nameOf(C.Place);
  Diagnostic D(Diag::Dependence, C.WrittenAt, Name);
  for (const Activation *A = C.Writer; A->Caller; A = A->Caller)
    if (D.Line == 0)
      D = Diagnostic(Diag::Dependence, A->CalledAt, Name);
    else if (!A->Source->Description.empty())
      D.note(Diag::CalledHere, A->CalledAt, A->Source->Description, "");
  if (UsedAt && UsedAt.str() != C.WrittenAt.str())
    D.note(Diag::OldValueHere, UsedAt, Name);
  return D;
}

/// A part of a complex product is a reduction only beside the other.
static void checkProducts(Trace &Run) {
  auto Is = [&](const Cell &C, int64_t Offset, Combiner By) {
    auto Found = Run.Cells.find({C.Base->Id, Offset});
    return Found != Run.Cells.end() && Found->second.Final &&
           Found->second.Final->Is.By == By;
  };
  for (auto &[Key, C] : Run.Cells)
    if ((Is(C, C.Offset, Combiner::RealOfProduct) &&
         !Is(C, C.end(), Combiner::ImaginaryOfProduct)) ||
        (Is(C, C.Offset, Combiner::ImaginaryOfProduct) &&
         !Is(C, 2 * C.Offset - C.end(), Combiner::RealOfProduct)))
      Run.Misused.try_emplace(&C, C.WrittenAt);
}

/// Writing a bit-field reads its neighbours, which looks like a dependence.
static bool holdsBitFields(const Expr *Place) {
  const Expr *Bytes = Place->K == Op::Index ? Place->operand(0) : Place;
  return Bytes->K == Op::Field &&
         Bytes->operand(0)->Ty->Fields[Bytes->Member].BitFields;
}

/// Whether a cell is an element of an array that is also stored to by index.
static bool isAmongElements(const Trace &Run, const Cell &C) {
  return wholeSize(C.Base) != C.Place->Ty->Size &&
         any_of(Run.Visits, [&](const Visit &V) {
           return V.Does == Visit::Write && !V.To && V.Ty == C.Place->Ty &&
                  V.Pointer->Roots == C.Base->Roots &&
                  memberAt(V.Pointer).second.empty() && C.Place->K != Op::Field;
         });
}

static Sharing judgeCells(Trace &Run) {
  Sharing Result;
  checkProducts(Run);
  for (auto [C, UsedAt] : Run.Misused)
    if (!C->Writer)
      Result.Obstacle = "it reads an array that it updates, at " + UsedAt.str();
    else if (holdsBitFields(C->Place))
      Result.Obstacle =
          "it writes a shared bit-field, at " + C->WrittenAt.str();
    else if (C->InTwoClasses)
      Result.Obstacle =
          "it uses a shared object as two types, at " + C->WrittenAt.str();
    else if (C->Picked)
      Result.Obstacle = "several iterations may choose to update '" +
                        nameOf(C->Place) + "', at " + C->WrittenAt.str();
    else if (C->Final->Is.K == Form::Running && C->Final->Is.Of == C)
      Result.Obstacle = "it uses the running value of '" + nameOf(C->Place) +
                        "' at " + UsedAt.str() +
                        ", in a way that two passes cannot repair";
    else if (isAmongElements(Run, *C))
      Result.Obstacle = "an iteration may read what another has stored to '" +
                        nameOf(C->Place) + "', at " + C->WrittenAt.str();
    else if (!Run.gaveUp())
      Result.Errors.push_back(dependence(*C, UsedAt));
  sort(Result.Errors, [](const Diagnostic &A, const Diagnostic &Other) {
    return std::tie(A.Line, A.Column, A.Text) <
           std::tie(Other.Line, Other.Column, Other.Text);
  });
  for (auto [C, UsedAt] : Run.Misused)
    if (C->Grows) {
      Result.Errors.clear();
      Result.Obstacle =
          "its iterations add to '" + nameOf(C->Place) + "', which they share";
    }
  if (!Run.Doubt.empty())
    Result.Obstacle =
        Run.Doubt.str() + (Run.DoubtAt ? ", at " + Run.DoubtAt.str() : "");
  for (const auto &[Key, C] : Run.Cells)
    if (C.Writer && C.Final->Is.Ordered)
      Result.Obstacle = "conversions make '" + nameOf(C.Place) +
                        "' depend on the order of iterations";
  return Result;
}

/// If there are `Many`, the elements of an array get one remark between them.
static Diagnostic remarkOn(const Stmt &Clause, Location Map, bool Many) {
  Location Loc = Clause.Loc.File == Map.File ? Clause.Loc : Map;
  std::string Name = nameOf(Clause.target());
  if (Many)
    Name = StringRef(Name).split('[').first.str();
  if (!Clause.Text.empty())
    return {Diag::Selection, Loc, Name, Clause.Text};
  if (Clause.K == Stmt::LastValue)
    return {Diag::LastValue, Loc, Name};
  return {Diag::Reduction, Loc, Name, spellingOf(Clause.Reduces.By)};
}

/// Whether all iterations store to the same elements, whatever the author says.
static bool surelyShares(const Trace &Run) {
  return any_of(Run.Visits, [](const Visit &V) {
    return V.Does == Visit::Write && !V.To && !V.Pointer->Varies &&
           V.Pointer->Roots.size() == 1 && V.Pointer->Roots[0]->Outside &&
           none_of(V.Guards, [](const Term *Guard) { return Guard->Varies; });
  });
}

/// Whether a shared object decides if an iteration reads some other place.
static bool readsAhead(const Trace &Run) {
  auto IsFree = [](const Term *Guard) { return Guard->Is.isFree(); };
  return any_of(Run.Visits, [&](const Visit &V) {
    if (V.Does != Visit::Read || (V.To && V.To->Writer) ||
        all_of(V.Guards, IsFree))
      return false;
    return none_of(Run.Visits, [&](const Visit &Other) {
      return Other.Pointer == V.Pointer &&
             all_of(Other.Guards, [&](const Term *Guard) {
               return IsFree(Guard) && is_contained(V.Guards, Guard);
             });
    });
  });
}

static bool lacksCopy(const Touch &T) {
  return T.Does == Touch::Copied && any_of(T.Visits, [](const Visit *V) {
           return !(V->To && V->To->Writer) &&
                  !V->In->Detours.lookup(V->Place).Store;
         });
}

namespace {

/// One way to look at an iteration.
struct Attempt {
  Attempt(Builder &B, const Iteration &Of, bool Unroll)
      : B(B), Of(Of), Run(B, Of, Unroll), IsUnrolled(Unroll) {
    judge();
  }

  void judge() {
    Plan.reset();
    if (Run.OfHost != Trace::Hazard::None) {
      Result = {.Obstacle = Run.Doubt.str() + ", at " + Run.DoubtAt.str(),
                .MayVouch = Run.OfHost == Trace::Hazard::Possible};
      return;
    }
    Result = judgeCells(Run);
    if (const Visit *Wait = findWait(Run)) {
      Result = {.Obstacle =
                    "an iteration may wait for another, or lock it out, at " +
                    Wait->Loc.str()};
      return;
    }
    if (Of.Vouched && !surelyShares(Run)) {
      // Nothing is known to be shared, so what is not followed does not matter.
      if (none_of(Run.Cells, [](auto &Each) { return Each.second.Writer; }) &&
          set_intersection(assignedVariables(*Of.Body), freeVariables(*Of.Body))
              .empty())
        Result = {};
      return;
    }
    // Each two stores are compared, and unrolling is only worth it for a few.
    constexpr size_t MaxUnrolledStores = 300;
    size_t Stores = count_if(Run.Visits, [](const Visit &V) {
      return V.Does != Visit::Read && !V.To;
    });
    IsTooLarge = Run.gaveUp() || Run.Visits.size() > Trace::MaxVisits ||
                 (IsUnrolled && Stores > MaxUnrolledStores);
    if (IsTooLarge)
      Result = {.Obstacle = "its iteration is too large to follow",
                .MayVouch = true};
    if (IsTooLarge || !Run.Doubt.empty())
      return;
    Plan.emplace(B, Run, Of,
                 Mended ? Mended->Repeated : DenseSet<const Expr *>());
    if ((Result.MayVouch = Result.isParallel() && !Plan->Obstacle.empty()))
      Result.Obstacle = Plan->Obstacle;
  }

  bool isSettled() const {
    return !Plan || (Plan->Contested.empty() && Plan->Inspected.empty());
  }

  /// Returns whether there was anything to repair.
  bool repair() {
    SetVector<const Term *> Contested;
    if (Plan)
      Contested = Plan->Contested;
    // Too many elements of an array may have been taken for objects.
    for (const auto &[Key, C] : Run.Cells)
      if (C.Writer && wholeSize(C.Base) != C.Place->Ty->Size &&
          (HasNoCopies ||
           (!Result.isParallel() && (C.Picked || isAmongElements(Run, C)))))
        Contested.insert_range(C.Base->Roots);
    Plan.reset();
    if (Mended.emplace(B, Run, Of, Contested.getArrayRef()).empty())
      return false;
    judge();
    return Plan.has_value();
  }

  /// Chooses the plain loop where an inspection cannot win back its time.
  void weighInspection() {
    // A row's loop is as long as data says, which suits lanes badly.
    bool HasRows = any_of(Plan->Inspected, [&](const Touch *T) {
      return any_of(Plan->forecastsOf(*T),
                    [](const Forecast &F) { return !F.IsExact; });
    });
    // The last bits of these must depend neither on threads nor on a clock.
    if (isBrief(Run, !HasRows) && !computesMuch(Run) && !reducesReals(Run))
      tryPlainLoop(B, Of, Result);
  }

  /// Returns whether that can be done.
  bool emitTests(Luggage &Carried) {
    const Expr *Holds = Result.Holds =
        B.use(B.variable("independent", B.Types.boolType()));
    Block Tests = B.collect([&] {
      auto Test = [&] { offloadcc::emitTests(B, Run, *Plan, Result, Carried); };
      if (Mended)
        return Mended->apply(*Plan, Test, Carried, Result);
      if (!Of.Launches && !Plan->Inspected.empty())
        weighInspection();
      if (!Plan->needsNothing())
        Test();
    });
    Result.Before = B.collect([&] {
      B.declare(Holds->Var, B.boolean(true));
      if (const Cell *C = emitWithSafeReads(B, Run, Of, Holds, Tests))
        Result = {.Obstacle = "only the run shows whether '" +
                              nameOf(C->Place) + "' exists for a test to read",
                  .MayVouch = true};
    });
    if (Result.Before.size() == 1) {
      Result.Before.clear();
      Result.Holds = nullptr;
    }
    return Result.isParallel();
  }

  /// Returns whether the result is parallel.
  bool finish() {
    if (!Result.isParallel())
      return false;
    Location Map = B.Loc;
    if (!Of.ReadsAhead && readsAhead(Run)) {
      Result.Obstacle = "earlier iterations decide what a later one reads";
      return false;
    }
    Luggage Carried;
    if (Plan && !emitTests(Carried))
      return false;
    // No store may be left out of the plan on a promise that is not kept.
    if (Plan && any_of(Plan->Accesses->Touches, lacksCopy)) {
      Result.Obstacle =
          "its iterations cannot have copies of all that they share";
      return false;
    }
    function_ref<void(Block)> Repeat;
    if (Mended && Mended->Repeat)
      Repeat = Mended->Repeat;
    isolate(B, Run, Carried, Repeat, Result);
    if (Mended)
      Result.Isolated.insert(Result.Isolated.begin(), Mended->Variables.begin(),
                             Mended->Variables.end());
    HasNoCopies = !Result.isParallel();
    bool Many = hasNItemsOrMore(Result.clauses(), 17);
    for (const Stmt &Clause : Result.clauses())
      if (none_of(Run.Cells, [&](const auto &Each) {
            return Each.second.Prefix && Each.second.Place == Clause.target();
          }))
        Result.Remarks.push_back(remarkOn(Clause, Map, Many));
    if (Plan)
      append_range(Result.Remarks, Plan->remarks(Map));
    else
      Result.Remarks.emplace_back(Diag::NothingTested, Map);
    Result.IsInspected = Plan && !Plan->Inspected.empty();
    Result.CouldAsk = Plan && any_of(Plan->Watched, [](const auto &P) {
                        return P.Other->base()->Outside;
                      });
    return Result.isParallel();
  }

  /// Whether it uses the answer of an atomic, which lanes would hand out in
  /// another order than a loop does.
  static bool takesAnswer(const Visit &V) {
    return V.Does == Visit::Atomic && V.Place &&
           !anyStmt(V.In->Code->Body, [&](const Stmt &S) {
             return S.K == Stmt::Evaluate && S.operand(0) == V.Place;
           });
  }

  /// The stores that keep it in order.
  SmallVector<const Visit *> culprits() const {
    SmallVector<const Visit *> Found;
    for (const Visit &V : Run.Visits)
      if (takesAnswer(V) || (V.Does != Visit::Read && V.To &&
                             (Run.Misused.contains(V.To) ||
                              (V.To->Writer && V.To->Final->Is.Ordered))))
        Found.push_back(&V);
    if (Plan)
      for (const Touch *T : Plan->Obstructed)
        append_range(Found, T->Visits);
    return Found;
  }

  /// Judges what is left of the iteration under conditions that keep it from
  /// its culprits. This uses up the trace.
  std::optional<Sharing> assume() {
    SmallVector<const Visit *> Culprits = culprits();
    Conditions Assumed = assumptionsAgainst(Run, Culprits);
    if (Assumed.empty())
      return std::nullopt;
    Location Map = B.Loc;
    const Expr *Holds = B.use(B.variable("usual", B.Types.boolType()));
    Block Test =
        B.collect([&] { B.assign(Holds, both(B, Holds, testOf(B, Assumed))); });
    const Cell *Unreadable = nullptr;
    Block Before = B.collect([&] {
      B.declare(Holds->Var, B.boolean(true));
      Unreadable = emitWithSafeReads(B, Run, Of, Holds, std::move(Test));
    });
    if (Unreadable)
      return std::nullopt;
    Block Body = iterationAssuming(B, Run, Assumed, Culprits);
    B.Loc = Map;
    Iteration Rest = Of;
    Rest.Body = &Body;
    --Rest.Assumes;
    Sharing Usual = findSharing(B, Rest);
    if (!Usual.isParallel())
      return std::nullopt;
    if (Usual.Isolated.empty())
      Usual.Isolated = std::move(Body);
    Usual.Assumptions.emplace_back(std::move(Before), Holds);
    Usual.Remarks.emplace_back(Diag::Assumed, Map, Culprits.front()->Loc.str());
    return Usual;
  }

  Builder &B;
  const Iteration &Of;
  Trace Run;
  std::optional<Repairs> Mended;
  std::optional<Independence> Plan;
  Sharing Result;
  bool IsUnrolled, IsTooLarge = false, HasNoCopies = false;
};

} // namespace

Sharing findSharing(Builder &B, const Iteration &Of) {
  SaveAndRestore At(B.Loc);
  Attempt Plain(B, Of, /*Unroll=*/false);
  bool IsRefused = !Plain.Result.isParallel();
  if (Of.Assumes != 0 && !IsRefused && Plain.Plan &&
      any_of(Plain.Run.Visits, Attempt::takesAnswer))
    if (auto Usual = Attempt(B, Of, /*Unroll=*/false).assume())
      return std::move(*Usual);
  if ((Plain.isSettled() && Plain.finish()) || Plain.IsTooLarge ||
      Plain.Run.gaveUp())
    return std::move(Plain.Result);

  // Loops with constant bounds may turn elements into objects of their own. In
  // a very large iteration, that is not worth another trace.
  constexpr size_t MaxUnrolledVisits = 2000;
  bool MayAssume = Of.Assumes != 0 && IsRefused && Plain.Plan;
  std::optional<Attempt> Unrolled;
  if (Plain.Run.CouldUnroll &&
      !(MayAssume && Plain.Run.Visits.size() > MaxUnrolledVisits)) {
    Unrolled.emplace(B, Of, /*Unroll=*/true);
    if (Unrolled->IsTooLarge || Unrolled->Run.gaveUp())
      Unrolled.reset();
    else if (Unrolled->isSettled() && Unrolled->finish())
      return std::move(Unrolled->Result);
  }

  if (Of.Repairs && Of.Levels.size() == 1)
    for (bool Unroll : {false, true}) {
      if (Unroll && !Unrolled)
        break;
      Attempt Mended(B, Of, Unroll);
      Mended.HasNoCopies = (Unroll ? *Unrolled : Plain).HasNoCopies;
      if (Mended.repair() && Mended.finish())
        return std::move(Mended.Result);
    }

  Attempt &Best = Unrolled && !Plain.Result.isParallel() ? *Unrolled : Plain;
  if (Of.Settles)
    Best.finish();
  else if (Best.Result.isParallel())
    Best.Result.Obstacle = "only data can show that it is independent";
  if (MayAssume && !Best.Result.isParallel())
    if (std::optional<Sharing> Usual = Plain.assume())
      return std::move(*Usual);
  return std::move(Best.Result);
}

} // namespace offloadcc
