#include "ThreadedMap.h"
#include "../CodeSize.h"
#include "RetriedGroups.h"
#include "offloadcc/IR/Constants.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// A reduction is cut into parts by its count alone, so that its result does
/// not depend on the number of threads.
constexpr uint64_t MaxParts = 256, MaxPartBytes = 64 << 10;
/// Fewer cheap iterations than this do not pay for a part of their own.
constexpr int64_t CheapPart = 8192;
constexpr size_t MaxCheapSize = 400;

constexpr int64_t MaxShortRow = 4;

/// A map of up to this cost is over before threads could start.
constexpr size_t MaxBriefCost = 40000;

/// In expression nodes. One that may repeat itself is never cheap.
size_t costOf(Function *Iteration) {
  return sizeWithCallees(Iteration, MaxCheapSize + 1, [](const Stmt &S) {
    bool RunsOnce = S.K == Stmt::Loop && !S.Bodies[1].empty() &&
                    S.Bodies[1].front().K == Stmt::Break;
    return S.K == Stmt::Label || (S.K == Stmt::Loop && !RunsOnce);
  });
}

bool defersAtomics(Function *Iteration) {
  return any_of(reachableFunctions(Iteration), [](const Function *F) {
    return anyExpr(F->Body, [](const Expr *E) { return E->Combines.Deferred; });
  });
}

class Emitter {
public:
  Emitter(Builder &B, const Function &In, const Rows &Nest, const LanePlan &P,
          Variable *Retry)
      : B(B), In(In), Nest(Nest), P(P), Retry(Retry),
        Lanes(B.i64(P.Wide.Lanes)) {}

  void emit(Variable *Last) {
    Stride = Count = Nest.Length;
    if (Nest.isNested()) {
      Stride = B.hold(
          "stride", B.binary(Op::Mul, divideUp(B, Nest.Length, Lanes), Lanes));
      // The last row needs no padding.
      Count = B.hold("total",
                     B.binary(Op::Sub, B.binary(Op::Mul, Nest.Count, Stride),
                              B.binary(Op::Sub, Stride, Nest.Length)));
    }
    if (P.Wide.StreamedBytes != 0)
      Streams =
          B.hold("streams", B.intrinsic(Intrinsic::Streams, B.Types.boolType(),
                                        {Count, B.i64(static_cast<int64_t>(
                                                    P.Wide.StreamedBytes))}));
    if (P.Sums)
      B.declare(Last, B.binary(Op::Sub, Count, B.i64(1)));
    if (P.Sums && !P.Sums->Parts.empty())
      B.emitIf(B.binary(Op::Gt, Count, B.i64(0)), B.collect([&] { parts(); }));
    else
      chunks();
  }

private:
  void advance(const Expr *Counter, const Expr *By) {
    B.assign(Counter, B.binary(Op::Add, Counter, By));
  }

  /// Runs the iterations of one row from `Next` up to `End`.
  void run(const Expr *Next, const Expr *End, const Expr *Start) {
    if (!P.Sums)
      return runUpTo(Next, End);
    B.declare(P.Sums->Start, Start);
    P.Sums->inStretches(Next, End, P.Wide.Lanes,
                        [&](const Expr *Stop) { runUpTo(Next, Stop); });
  }

  void runUpTo(const Expr *Next, const Expr *End) {
    // As in the plain loop, `i / 2` is then a shift.
    auto AssumeCounts = [&] {
      B.evaluate(B.intrinsic(Intrinsic::Assume, B.Types.voidType(),
                             B.binary(Op::Ge, Next, B.i64(0))));
    };
    if (P.Wide.Code)
      AssumeCounts();
    auto Groups = [&] {
      Block All = B.collect(
          [&] { P.emitGroups(B, Next, End, /*Inclusive=*/false, Streams); });
      if (Retry)
        emitWithRetry(B, P, std::move(All), Next, Retry);
      else
        B.emit(std::move(All));
    };
    if (InLanes)
      B.emitIf(InLanes, B.collect(Groups));
    else if (P.Wide.Code)
      Groups();
    AssumeCounts();
    Block Rest = B.collect([&] {
      B.emitLoop(B.binary(Op::Lt, Next, End), B.collect([&] {
        B.evaluate(P.call(B, P.Scalar->Callee, Next));
      }),
                 B.collect([&] { advance(Next, B.i64(1)); }));
    });
    P.emitRest(B, std::move(Rest.front()));
  }

  /// Rows that fill no group, such as a pixel's channels, skip the tests for
  /// one. A range never starts or ends within such a row.
  void shortRows(const Expr *Start, const Expr *End) {
    int64_t Fewest = (P.Narrow.Code ? P.Narrow : P.Wide).Fewest;
    Variable *Column = B.variable("column", Start->Ty);
    B.emitIf(
        B.binary(Op::Lt, Nest.Length, B.i64(std::min(Fewest, MaxShortRow + 1))),
        B.collect([&] {
          B.emitLoop(B.binary(Op::Lt, Start, End), B.collect([&] {
            B.emitCountedLoop(
                Column, B.i64(0), Nest.Length, B.i64(1), B.collect([&] {
                  B.evaluate(P.call(B, P.Scalar->Callee, B.use(Column)));
                }));
          }),
                     B.collect([&] {
                       Nest.advanceIndices(B);
                       advance(Start, Stride);
                     }));
        }));
  }

  void rows(const Expr *Next, const Expr *End) {
    if (!Nest.isNested())
      return run(Next, End, B.i64(0));
    const Expr *Row = B.hold("row", B.binary(Op::Div, Next, Stride));
    const Expr *Start = B.hold("row_start", B.binary(Op::Mul, Row, Stride));
    const Expr *Column = B.hold("column", B.binary(Op::Sub, Next, Start));
    Nest.declareIndices(B, Row);
    if (P.Wide.Code && !P.Sums && costOf(P.Scalar->Callee) <= MaxCheapSize)
      shortRows(Start, End);
    B.emitLoop(B.binary(Op::Lt, Start, End), B.collect([&] {
      run(Column,
          B.hold("stop",
                 smaller(B, B.binary(Op::Sub, End, Start), Nest.Length)),
          Start);
    }),
               B.collect([&] {
                 Nest.advanceIndices(B);
                 advance(Start, Stride);
                 B.assign(Column, B.i64(0));
               }));
  }

  /// Runs the positions in laps, each in the form that the race asks for.
  void laps(const Expr *Next, const Expr *End) {
    const Type *Void = B.Types.voidType();
    const Expr *Race =
        B.hold("race", B.intrinsic(Intrinsic::OwnRace, B.Types.pointer(Void),
                                   B.boolean(P.Gain >= 1)));
    B.emitLoop(B.binary(Op::Lt, Next, End), B.collect([&] {
      const Expr *Stop =
          B.hold("lap_end", B.intrinsic(Intrinsic::StartLap, End->Ty,
                                        {Race, Next, End, Lanes}));
      InLanes = B.hold("in_lanes", B.intrinsic(Intrinsic::LapHasLanes,
                                               B.Types.boolType(), Race));
      rows(B.hold("position", Next), Stop);
      B.evaluate(B.intrinsic(Intrinsic::EndLap, Void,
                             {Race, B.binary(Op::Sub, Stop, Next), Lanes}));
      B.assign(Next, Stop);
    }));
  }

  /// Makes the function that runs the positions from `next` up to `end`, and
  /// returns their partial result if there is one.
  void makeRange(const Type *Result) {
    Variable *Next = B.variable("next", B.Types.i64()),
             *End = B.variable("end", B.Types.i64());
    Range = B.function(In.Name + "_range", Result, {Next, End});
    // The C compiler might contract two copies differently, and then results
    // would depend on the number of threads.
    Range->NeverInline = true;
    auto ReuseBlocks = [&](bool Starts) {
      if (usesHeap(P.Scalar->Callee->Body))
        B.evaluate(B.intrinsic(Intrinsic::Declared, B.Types.voidType(),
                               B.boolean(Starts), "reuse_blocks"));
    };
    Range->Body = B.collect([&] {
      if (Retry)
        B.declare(Retry, retryPlace(B));
      ReuseBlocks(true);
      if (P.Sums)
        P.Sums->declare(P.Wide.Lanes);
      if (P.Races)
        laps(B.use(Next), B.use(End));
      else
        rows(B.use(Next), B.use(End));
      ReuseBlocks(false);
      if (Streams)
        B.evaluate(
            B.intrinsic(Intrinsic::EndStreams, B.Types.voidType(), Streams));
      if (defersAtomics(P.Scalar->Callee))
        B.evaluate(B.intrinsic(Intrinsic::AddDeferred, B.Types.voidType()));
      if (!Result->isVoid())
        B.emit(Stmt::Return, B.aggregate(Result, P.Sums->total(P.Wide.Lanes)));
    });

    // The iteration's arguments become parameters, with all that is known of
    // them, and so do the counts.
    DenseMap<const Expr *, const Expr *> Passed;
    VariableSet Free = freeVariables(Range->Body);
    Free.set_subtract(Range->Parameters);
    auto Pass = [&](const Expr *Argument, const Variable *Like) {
      Captured.push_back(Argument);
      return B.use(Range->Parameters.emplace_back(B.M.addVariable(*Like)));
    };
    Function *Iteration = P.Scalar->Callee;
    for (auto [Argument, Like] :
         drop_begin(zip(P.Scalar->Operands, Iteration->Parameters)))
      if (anyExpr(Argument,
                  [&](const Expr *E) { return Free.contains(E->Var); }))
        Passed[Argument] = Pass(Argument, Like);
    rewrite(B, Range->Body,
            [&](const Expr *E) { return Passed.lookup_or(E, E); });
    Free = freeVariables(Range->Body);
    Free.set_subtract(Range->Parameters);
    Substitution With;
    for (Variable *V : Free)
      With[V] = Pass(B.use(V), V);
    substitute(B, Range->Body, With);
  }

  const Expr *callRange(const Expr *First, const Expr *End) {
    SmallVector<const Expr *> Arguments = {First, End};
    append_range(Arguments, Captured);
    return B.call(Range, Arguments);
  }

  const Expr *callPiece(const Expr *First, const Expr *Length) {
    return callRange(First,
                     smaller(B, B.binary(Op::Add, First, Length), Count));
  }

  /// Each pass of the loop is a piece of the map, which `Piece` numbers.
  void emitParallel(Block Loop, const Expr *Piece,
                    StringRef Schedule = "dynamic") {
    if (mayStop(P.Scalar->Callee->Body)) {
      const Type *Void = B.Types.voidType();
      const Expr *All =
          B.hold("pieces", B.intrinsic(Intrinsic::Piece, B.Types.pointer(Void),
                                       {}, "_new"));
      updateEachStmt(Loop, [&](Stmt &S) {
        if (S.K == Stmt::Loop)
          S.Bodies[0] = B.collect([&] {
            B.evaluate(
                B.intrinsic(Intrinsic::Piece, Void, {All, Piece}, "_begin"));
            B.emit(std::move(S.Bodies[0]));
            B.evaluate(B.intrinsic(Intrinsic::Piece, Void, {}, "_end"));
          });
      });
      if (Schedule == "dynamic")
        Schedule = "monotonic: dynamic";
    }
    Stmt &Parallel = B.emit(Stmt::Directive);
    Parallel.Text = ("omp parallel for schedule(" + Schedule + ")").str();
    Parallel.Bodies.push_back(std::move(Loop));
  }

  /// Runs on this thread if there are at most `Few` iterations, or if that has
  /// proved faster.
  void onThreadsIfWorthIt(int64_t Few, const Block &Alone, Block Together) {
    const Type *Bool = B.Types.boolType(), *Word = B.Types.u64(),
               *Real = B.Types.floatType(64);
    Function *Iteration = P.Scalar->Callee;
    const Expr *Small = B.binary(Op::Le, Count, B.i64(Few));
    if (effectsWithCallees(Iteration->Body).any(Effects::OfThread))
      return B.emitIf(Small, Alone, std::move(Together));
    // Memory keeps lanes from gaining more than this.
    double Speed = P.Races ? 1 : std::clamp(P.Gain / 2, 1.0, 4.0);
    if (size_t Cost = costOf(Iteration); Cost <= MaxCheapSize)
      Small = B.binary(
          Op::Le, Count,
          B.i64(std::max(Few,
                         static_cast<int64_t>(Speed * MaxBriefCost /
                                              static_cast<double>(Cost + 1)))));
    B.emitIf(Small, Alone, B.collect([&] {
      const Expr *Size =
          B.intrinsic(Intrinsic::Size, Word, {B.zero(Word), Count});
      for (const Expr *Argument : Captured)
        if (Argument->Ty->isInt())
          Size = B.intrinsic(Intrinsic::Size, Word,
                             {Size, B.cast(Argument, Count->Ty)});
      Size = B.hold("size", Size);
      const Expr *Pace =
          B.hold("pace", B.intrinsic(Intrinsic::OwnPace,
                                     B.Types.pointer(B.Types.voidType())));
      const Expr *Began = B.hold("began", B.zero(Real));
      const Expr *Brief =
          B.hold("brief", B.intrinsic(Intrinsic::BeginTiming, Bool,
                                      {Pace, Size, B.addressOf(Began)}));
      B.emitIf(Brief, copyBlock(B, Alone, Substitution()), std::move(Together));
      B.emitIf(B.cast(Began, Bool), B.collect([&] {
        B.evaluate(B.intrinsic(Intrinsic::EndTiming, B.Types.voidType(),
                               {Pace, Size, Brief, Began}));
      }));
    }));
  }

  /// The iterations that one thread takes at the least, if they are long.
  const Expr *unit(int64_t Most) {
    if (!P.Wide.Code)
      return Lanes;
    const Widener::Group &Least = P.Narrow.Code ? P.Narrow : P.Wide;
    return B.intrinsic(
        Intrinsic::Unit, Count->Ty,
        {Count, Lanes, B.i64(Least.Lanes), B.i64(Least.Fewest), B.i64(Most)});
  }

  void chunks() {
    makeRange(B.Types.voidType());
    bool Cheap = costOf(P.Scalar->Callee) <= MaxCheapSize;
    Block Whole = B.collect([&] {
      onThreadsIfWorthIt(
          Cheap ? P.Wide.Lanes : 1,
          B.collect([&] { B.evaluate(callRange(B.i64(0), Count)); }),
          B.collect([&] {
            const Expr *Chunk = B.hold(
                "chunk", B.intrinsic(Intrinsic::Chunk, Count->Ty,
                                     {Count, Cheap ? Lanes : unit(INT64_MAX)}));
            Variable *First = B.variable("first", Count->Ty);
            emitParallel(B.collect([&] {
              B.emitCountedLoop(First, B.i64(0), Count, Chunk, B.collect([&] {
                B.evaluate(callPiece(B.use(First), Chunk));
              }));
            }),
                         B.binary(Op::Div, B.use(First), Chunk));
          }));
    });
    // An empty nest has no rows to divide by.
    if (Nest.isNested())
      B.emitIf(B.binary(Op::Gt, Count, B.i64(0)), std::move(Whole));
    else
      B.emit(std::move(Whole));
  }

  void parts() {
    const Partials &Parts = P.Sums->Parts;
    const Type *One = Parts.type(In.Name + "_partial");
    makeRange(One);
    uint64_t Room = std::min(MaxParts, MaxPartBytes / One->Size);
    const Expr *All = B.use(B.variable("partials", B.Types.array(One, Room)));
    B.declare(All->Var);
    bool Cheap = costOf(P.Scalar->Callee) <= MaxCheapSize;
    bool HasReals = any_of(One->Fields, [](const Field &F) {
      const Type *T = F.Ty;
      while (T->isArray())
        T = T->Element;
      return !T->isInt() && !T->isBool();
    });
    // OpenMP's own sums of reals depend on the number of threads too.
    const Expr *Unit = Cheap ? B.i64(CheapPart)
                       : HasReals && !In.Optional
                           ? Lanes
                           : B.share("unit", unit(static_cast<int64_t>(Room)));
    const Expr *Length = B.hold(
        "part_length",
        B.binary(Op::Mul,
                 divideUp(B, Count,
                          foldConstant(
                              B, B.binary(Op::Mul, Unit,
                                          B.i64(static_cast<int64_t>(Room))))),
                 Unit));
    const Expr *Used = B.hold("parts", divideUp(B, Count, Length));
    Variable *Part = B.variable("part", Count->Ty);
    Block Loop = B.collect([&] {
      B.emitCountedLoop(Part, B.i64(0), Used, B.i64(1), B.collect([&] {
        B.assign(B.index(All, B.use(Part)),
                 callPiece(B.binary(Op::Mul, B.use(Part), Length), Length));
      }));
    });
    // One thread needs parts only where their order may show.
    Block Alone =
        HasReals ? copyBlock(B, Loop, Substitution()) : B.collect([&] {
          B.assign(B.member(All, 0), callRange(B.i64(0), Count));
          B.assign(Used, B.i64(1));
        });
    // Cheap parts are too brief to be handed out one by one.
    onThreadsIfWorthIt(Unit->asInt().value_or(1), Alone, B.collect([&] {
      emitParallel(Loop, B.use(Part), Cheap ? "static" : "dynamic");
    }));

    Variable *Gap = B.variable("gap", Count->Ty),
             *K = B.variable("k", Count->Ty);
    auto At = [&](const Expr *I) { return Parts.slots(B.index(All, I)); };
    B.emitCountedLoop(Gap, B.i64(1), Used, B.use(Gap), B.collect([&] {
      B.emitCountedLoop(K, B.use(Gap), Used,
                        B.binary(Op::Mul, B.use(Gap), B.i64(2)), B.collect([&] {
                          Parts.merge(
                              At(B.binary(Op::Sub, B.use(K), B.use(Gap))),
                              At(B.use(K)));
                        }));
    }));
    Parts.finish(At(B.i64(0)));
  }

  Builder &B;
  const Function &In;
  const Rows &Nest;
  const LanePlan &P;
  Variable *Retry;
  const Expr *Lanes, *Stride = nullptr, *Count = nullptr, *Streams = nullptr;
  const Expr *InLanes = nullptr;
  Function *Range = nullptr;
  SmallVector<const Expr *> Captured;
};

} // namespace

void emitThreadedMap(Builder &B, const Function &In, const Rows &Nest,
                     const LanePlan &Plan, Variable *Last, Variable *Retry) {
  Emitter(B, In, Nest, Plan, Retry).emit(Last);
}

} // namespace offloadcc
