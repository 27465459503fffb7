// The code that runs before a map to see that its iterations are independent.

#include "../Maps/Nests.h"
#include "Independence.h"
#include "Reads.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

void emitOwnMap(Builder &B, Variable *Index, const Expr *Count, Block Body) {
  Stmt &Map = B.emit(Stmt::Map, Count);
  Map.Var = Index;
  Map.Vouched = Map.Helps = true;
  Map.Bodies.push_back(std::move(Body));
}

static const Expr *countOf(Builder &B, const Trace::Axis &Along) {
  return B.cast(Along.End->Outside, B.Types.i64());
}

const Expr *hasIterations(Builder &B, const Trace &Run) {
  const Expr *All = nullptr;
  for (const Trace::Axis &Along : Run.Axes)
    All = both(B, All,
               B.binary(Op::Lt, B.cast(Along.First->Outside, B.Types.i64()),
                        countOf(B, Along)));
  return All;
}

void forEachIteration(Builder &B, const Trace &Run,
                      function_ref<void(const Expr *)> Body,
                      const Expr *Until) {
  SmallVector<Variable *> Indices;
  Substitution Renamed;
  const Expr *Position = nullptr;
  for (auto [Index, Along] : zip(Run.Root.Code->Parameters, Run.Axes)) {
    const Expr *Own =
        B.use(Indices.emplace_back(B.variable(Index->Name, B.Types.i64())));
    Renamed[Index] = B.cast(Own, Index->Ty);
    Position =
        Position ? B.binary(Op::Add,
                            B.binary(Op::Mul, Position, countOf(B, Along)), Own)
                 : Own;
  }
  Block Nest = B.collect([&] { Body(Position); });
  substitute(B, Nest, Renamed);
  for (auto [Index, Along] : reverse(zip(Indices, Run.Axes)))
    Nest = B.collect([&] {
      if (!Until)
        return emitOwnMap(B, Index, countOf(B, Along), std::move(Nest));
      append_range(Nest, B.collect([&] { B.breakUnless(B.negation(Until)); }));
      B.emitCountedLoop(Index, B.cast(Along.First->Outside, Index->Ty),
                        countOf(B, Along), B.i64(1), std::move(Nest));
    });
  B.emit(std::move(Nest));
}

namespace {

/// Beyond all memory.
constexpr int64_t Far = int64_t{1} << 61;

class Tester {
public:
  Tester(Builder &B, const Trace &Run, Independence &Plan, const Expr *Holds)
      : B(B), Run(Run), Plan(Plan), Sums(Plan.Accesses->Numbers.Sums),
        Holds(Holds), Number(B.Types.i64()),
        Unknown(B.intrinsicValue(Intrinsic::Unbounded, Number)) {}

  Positions rangeOf(const Span *S) const { return Ranges.lookup(S); }

  void emit(bool IsEarly) {
    Shown = B.boolean(true);
    for (const Visit &V : Run.Visits)
      if (V.To && V.Guards.empty())
        Shown = whenReadable(B, V.To->Place, Shown);
    for (const Independence::Pair &P : concat<const Independence::Pair>(
             Plan.Compared, Plan.Doubted, Plan.Avoided, Plan.Watched))
      for (const Span *S : {P.Fixed, P.Other})
        if (S->base()->Outside && !Ranges.contains(S))
          Ranges[S] = {B.hold(nameFor(*S, "_begin"), B.i64(0)),
                       B.hold(nameFor(*S, "_end"), B.i64(0))};
    // An empty map reads nothing, so neither may its test.
    B.emitIf(both(B, Holds, hasIterations(B, Run)), B.collect([&] {
      for (auto [S, Range] : Ranges)
        locate(*S, Range);
      compareSizes(IsEarly);
      if (IsEarly)
        return compareEarlyReads();
      compareRanges();
      lookAtData();
      if (Plan.Returns)
        B.emitIf(Holds, B.collect([&] { requireNever(Plan.Returns); }));
      if (!Plan.Inspected.empty())
        B.emitIf(Holds, B.collect([&] { inspect(); }));
    }));
  }

private:
  static std::string nameFor(const Span &S, StringRef Suffix) {
    std::string Name = nameOf(S.first());
    std::ranges::replace_if(Name, [](char C) { return !isAlnum(C); }, '_');
    return (isAlpha(Name[0]) ? "" : "data") + Name +
           (S.first().reads() ? "" : "_stored") + Suffix.str();
  }

  void require(const Expr *Condition) {
    B.assign(Holds, B.binary(Op::LogicalAnd, Holds, Condition));
  }
  void emitIf(const Expr *Condition, Block Body) {
    Condition ? B.emitIf(Condition, std::move(Body)) : B.emit(std::move(Body));
  }

  /// What computing E takes beyond what every iteration shows to hold.
  const Expr *readable(const Expr *E) {
    const Expr *Rest = whenReadable(B, E, Shown), *More = nullptr;
    for (; Rest != Shown; Rest = Rest->operand(0))
      More = both(B, Rest->operand(1), More);
    return More;
  }

  /// Null if it always may.
  const Expr *mayTakePlace(const Conditions &When) {
    const Expr *All = nullptr;
    for (auto [Test, IsTrue] : When) {
      const Expr *Readable = readable(Test->Outside);
      All = both(B, All,
                 either(B, Readable ? B.negation(Readable) : nullptr,
                        IsTrue ? Test->Outside : B.negation(Test->Outside)));
    }
    return All;
  }

  /// A number, or the unknown one where computing it would fault.
  const Expr *safely(const Expr *Value) {
    const Expr *Readable = readable(Value);
    return Readable ? B.select(Readable, Value, Unknown) : Value;
  }

  const Expr *positionOf(const Span &S) {
    return B.intrinsic(Intrinsic::Position, Number, S.base()->Outside);
  }

  void locate(const Span &S, Positions Range) {
    // What is unknown or absurd is as far away as leaves room to add.
    auto At = [&](const Symbolic &Offset, int64_t Limit) {
      const Expr *Bytes = Sums.emit(Offset);
      if (!isInt<48>(Offset.constant().value_or(Limit)) ||
          !Offset.Guards.empty())
        Bytes = B.intrinsic(Intrinsic::BoundOr, Number, {Bytes, B.i64(Limit)});
      const Expr *Sum = B.binary(Op::Add, positionOf(S), Bytes);
      const Expr *Readable = readable(Sum);
      return Readable ? B.select(Readable, Sum, B.i64(Limit)) : Sum;
    };
    // No iteration can choose an object that lies behind a null pointer.
    bool IsObject = all_of(S.Touches, [](const Touch *T) {
      return T->Does == Touch::Copied &&
             all_of(T->Visits, [](const Visit *V) { return V->To; });
    });
    emitIf(both(B, mayTakePlace(S.When),
                IsObject ? readable(S.base()->Outside) : nullptr),
           B.collect([&] {
             B.assign(Range.Begin, At(S.Bytes.Begin, -Far));
             B.assign(Range.End, At(S.Bytes.End, Far));
           }));
  }

  void compareSizes(bool IsEarly) {
    SmallVector<const Expr *> Made;
    for (const auto &[A, Other, Ways] : Plan.Measured) {
      if (IsEarly && A->Does != Touch::Constant &&
          Other->Does != Touch::Constant)
        continue;
      const Expr *Both =
          both(B, mayTakePlace(A->When), mayTakePlace(Other->When));
      const Expr *Any = Both ? B.negation(Both) : nullptr;
      for (const Symbolic &Way : Ways)
        Any = either(B, Any, B.binary(Op::Ne, safely(Sums.emit(Way)), Unknown));
      if (none_of(Made, [&](const Expr *Old) { return sameExpr(Old, Any); }))
        require(Made.emplace_back(Any));
    }
  }

  const Expr *areApart(Positions A, Positions Other) {
    return either(B, B.binary(Op::Le, A.End, Other.Begin),
                  B.binary(Op::Le, Other.End, A.Begin));
  }
  const Expr *areApart(const Independence::Pair &P) {
    return areApart(Ranges[P.Fixed], Ranges[P.Other]);
  }

  /// Whether the two meet only within each iteration, as in an update in place.
  const Expr *areInStep(const Independence::Pair &P) {
    const Expr *Distance =
        B.binary(Op::Sub, B.cast(positionOf(*P.Fixed), B.Types.u64()),
                 B.cast(positionOf(*P.Other), B.Types.u64()));
    auto Way = [&](const Symbolic &Value) { return safely(Sums.emit(Value)); };
    const Expr *Gap = B.cast(Distance, Number);
    const auto &[Least, Most] = P.Harmless;
    const Expr *Test =
        Least.Terms == Most.Terms
            ? B.binary(Op::Eq, Gap, Way(Least.provided(Most)))
            : both(B,
                   B.binary(Op::Ge, Gap,
                            B.intrinsic(Intrinsic::BoundOr, Number,
                                        {Way(Least), B.i64(Far)})),
                   B.binary(Op::Le, Gap, Way(Most)));
    return both(B, readable(Distance), Test);
  }

  const Expr *areHarmless(const Independence::Pair &P) {
    return either(B, areApart(P),
                  P.Harmless.isKnown() ? areInStep(P) : nullptr);
  }

  void compareVectors() {
    for (const Independence::Pair &P : Plan.Distinct) {
      const Expr *Both =
          both(B, mayTakePlace(P.Fixed->When), mayTakePlace(P.Other->When));
      const Expr *At = safely(positionOf(*P.Fixed)),
                 *Other = safely(positionOf(*P.Other));
      // An empty vector has no elements to share.
      if (P.Harmless.isKnown())
        Both = both(B, Both, B.negation(areInStep(P)));
      require(either(B,
                     either(B, Both ? B.negation(Both) : nullptr,
                            B.binary(Op::Ne, At, Other)),
                     B.binary(Op::Eq, At, B.i64(0))));
    }
  }

  /// Sets `Answer` to what the runtime says, if ranges do not settle it.
  void ask(const Independence::Pair &P, const Expr *Answer) {
    B.emitIf(both(B, Answer, B.negation(areHarmless(P))), B.collect([&] {
      auto Inside = [&](const Span *S) {
        return B.hold("at", safely(positionOf(*S)));
      };
      B.assign(Answer, B.hold("apart",
                              B.intrinsic(Intrinsic::Apart, Holds->Ty,
                                          {Inside(P.Fixed), Inside(P.Other)})));
    }));
  }

  /// A counter's range is only a bound yet, and may reach into other objects.
  void compareEarlyReads() {
    compareVectors();
    for (const Independence::Pair &P : Plan.Compared)
      if (P.Fixed->first().Does == Touch::Constant ||
          P.Other->first().Does == Touch::Constant)
        Plan.mayAsk() ? ask(P, Holds) : require(areHarmless(P));
    for (const Independence::Pair &P : Plan.Doubted)
      if (P.Fixed->first().Does == Touch::Constant ||
          P.Other->first().Does == Touch::Constant)
        ask(P, Holds);
  }

  void compareRanges() {
    for (const Independence::Pair &P : Plan.Compared)
      require(areHarmless(P));
    compareVectors();
    // A pointer that starts in the other's range is sure to be caught.
    for (const Independence::Pair &P : Plan.Watched)
      if (P.Other->base()->Outside) {
        const Expr *When = mayTakePlace(P.Other->When);
        const Expr *At = safely(positionOf(*P.Other));
        require(either(
            B, When ? B.negation(When) : nullptr,
            areApart(Ranges[P.Fixed], {At, B.binary(Op::Add, At, B.i64(1))})));
      }
    SetVector<const Span *> Watched;
    for (const Independence::Pair &P : Plan.Watched)
      if (Watched.insert(P.Fixed))
        require(B.binary(
            Op::Lt,
            B.binary(Op::Sub, Ranges[P.Fixed].End, Ranges[P.Fixed].Begin),
            B.i64(Far / 2)));
  }

  /// Asks the runtime where ranges do not settle it, and then the data.
  void lookAtData() {
    auto Among = [](ArrayRef<Independence::Pair> List, const auto &P) {
      return any_of(List, [&](const Independence::Pair &Each) {
        return Each.Fixed == P.Fixed && Each.Other == P.Other;
      });
    };
    const Expr *Settled =
        Plan.Avoided.empty()
            ? nullptr
            : B.hold("settled", B.boolean(all_of(Plan.Avoided, [&](auto &P) {
                return Among(Plan.Doubted, P);
              })));
    for (const Independence::Pair &P : Plan.Doubted)
      ask(P, Among(Plan.Avoided, P) ? Settled : Holds);
    if (Settled)
      B.emitIf(both(B, Holds, B.negation(Settled)),
               B.collect([&] { avoid(); }));
  }

  /// Emits `Use` for the bytes of a forecast, if the access takes place.
  void forecast(const Forecast &F, function_ref<void(Positions)> Use) {
    Block Known = B.collect([&] {
      emitIf(F.When, B.collect([&] {
        Positions Bytes{B.hold("begin", F.Begin), B.hold("end", F.End)};
        if (F.IsExact)
          return Use(Bytes);
        B.assign(Bytes.End, B.intrinsic(Intrinsic::BoundOr, Number,
                                        {Bytes.End, B.i64(Far)}));
        B.emitIf(B.binary(Op::Lt, Bytes.Begin, Bytes.End),
                 B.collect([&] { Use(Bytes); }));
      }));
    });
    if (F.Safe)
      B.emitIf(F.Safe, std::move(Known),
               B.collect([&] { Use({Unknown, B.i64(INT64_MAX)}); }));
    else
      B.emitScope(std::move(Known));
  }
  void forecast(const Span &S, function_ref<void(Positions)> Use) {
    for (const Touch *T : S.Touches)
      for (const Forecast &F : Plan.forecastsOf(*T))
        forecast(F, Use);
  }

  void avoid() {
    MapVector<const Span *, Positions> Measured;
    MapVector<const Span *, SmallVector<Positions>> Barred;
    for (const Independence::Pair &P : Plan.Avoided) {
      if (!P.Fixed->Bytes.isKnown() && !Measured.contains(P.Fixed))
        Measured[P.Fixed] = {B.hold("lowest", B.i64(INT64_MAX)),
                             B.hold("highest", B.i64(0))};
      Barred[P.Other].push_back(
          (P.Fixed->Bytes.isKnown() ? Ranges : Measured).lookup(P.Fixed));
    }
    if (!Measured.empty())
      forEachIteration(B, Run, [&](const Expr *) {
        for (auto [S, Hull] : Measured)
          forecast(*S, [&](Positions Bytes) {
            B.assign(Hull.Begin, smaller(B, Bytes.Begin, Hull.Begin));
            B.assign(Hull.End, larger(B, Bytes.End, Hull.End));
          });
      });
    const Expr *Meets = B.hold("meets", B.zero(B.Types.i32()));
    forEachIteration(B, Run, [&](const Expr *) {
      for (const auto &[S, Others] : Barred)
        forecast(*S, [&](Positions Bytes) {
          for (Positions Other : Others)
            raiseIf(Meets, B.negation(areApart(Bytes, Other)));
        });
    });
    requireUnraised(Meets);
  }

  /// The host of a device thus keeps the verdict, and waits only if a pass ran.
  void requireUnraised(const Expr *Flag) {
    require(B.negation(
        B.cast(B.hold("met", B.intrinsic(Intrinsic::Fetched, Flag->Ty, Flag)),
               Holds->Ty)));
  }

  void raiseIf(const Expr *Flag, const Expr *Condition) {
    B.assign(Flag, B.binary(Op::Or, Flag, B.cast(Condition, Flag->Ty)));
  }

  void requireNever(const Expr *Condition) {
    const Expr *Meets = B.hold("meets", B.zero(B.Types.i32()));
    forEachIteration(B, Run, [&](const Expr *) { raiseIf(Meets, Condition); });
    requireUnraised(Meets);
  }

  void inspect() {
    // Stores come first. What no store may reach counts as read by the next
    // iteration too.
    SmallVector<std::pair<const Forecast *, bool>> Groups;
    size_t Stored = 0;
    for (bool Reads : {false, true})
      for (const Touch *T : Plan.Inspected)
        for (const Forecast &F : T->reads() == Reads ? Plan.forecastsOf(*T)
                                                     : ArrayRef<Forecast>()) {
          if (T->Does == Touch::Constant)
            Groups.emplace_back(&F, true);
          if (none_of(Groups, [&](auto Old) {
                return !Old.second && Old.first->covers(F);
              }))
            Groups.emplace_back(&F, false);
          Stored = Reads ? Stored : Groups.size();
        }
    const Expr *Count = B.i64(1);
    for (const Trace::Axis &Along : Run.Axes)
      Count = B.binary(Op::Mul, countOf(B, Along), Count);
    Count = B.hold("iterations", Count);
    const Type *Byte = B.Types.pointer(B.Types.byte());
    const Expr *Memory = B.hold(
        "memory",
        B.intrinsic(Intrinsic::Scratch, Byte,
                    B.binary(Op::Mul, Count, B.i64(16 * std::ssize(Groups)))));
    B.assign(Holds, B.cast(Memory, Holds->Ty));
    B.emitIf(Holds, B.collect([&] {
      const Expr *Table =
          B.hold("ranges", B.cast(Memory, B.Types.pointer(Number)));
      forEachIteration(B, Run, [&](const Expr *Position) {
        for (auto [G, Group] : enumerate(Groups)) {
          const Expr *Own = Position;
          if (Group.second)
            Own = B.binary(Op::Rem, B.binary(Op::Add, Own, B.i64(1)), Count);
          const Expr *Slot =
              B.binary(Op::Mul,
                       B.binary(Op::Add, Own,
                                B.binary(Op::Mul, Count,
                                         B.i64(static_cast<int64_t>(G)))),
                       B.i64(2));
          auto Record = [&](Positions Bytes) {
            B.assign(B.deref(B.offset(Table, Slot)), Bytes.Begin);
            B.assign(
                B.deref(B.offset(Table, B.binary(Op::Add, Slot, B.i64(1)))),
                Bytes.End);
          };
          if (Group.first->When || !Group.first->IsExact)
            Record({B.i64(0), B.i64(0)});
          forecast(*Group.first, Record);
        }
      });
      B.assign(Holds,
               B.hold("disjoint",
                      B.intrinsic(Intrinsic::Disjoint, Holds->Ty,
                                  {Table, Count, B.i64(std::ssize(Groups)),
                                   B.i64(static_cast<int64_t>(Stored))})));
      B.evaluate(B.intrinsic(Intrinsic::Release, B.Types.voidType(), Memory));
    }));
  }

  Builder &B;
  const Trace &Run;
  Independence &Plan;
  Symbols &Sums;
  const Expr *Holds;
  const Type *Number;
  const Expr *Unknown;
  /// That the pointers which every iteration follows are not null.
  const Expr *Shown = nullptr;
  MapVector<const Span *, Positions> Ranges;
};

} // namespace

void emitEarlyTests(Builder &B, const Trace &Run, Independence &Plan,
                    const Expr *Holds) {
  Tester(B, Run, Plan, Holds).emit(/*IsEarly=*/true);
}

void emitTests(Builder &B, const Trace &Run, Independence &Plan,
               const Sharing &Result, Luggage &Carried) {
  Tester Tests(B, Run, Plan, Result.Holds);
  Tests.emit(/*IsEarly=*/false);
  bool HasIndex = Run.Axes.size() == 1 && !Result.Part;
  addWatches(
      B, Plan, HasIndex ? Run.Root.Code->Parameters[0] : nullptr,
      [&](const Span *S) { return Tests.rangeOf(S); }, Carried);
}

} // namespace offloadcc
