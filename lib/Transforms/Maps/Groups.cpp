#include "Groups.h"
#include "Iterations.h"
#include "Nests.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

/// What two caches of updates leave of the 32 KiB that OpenCL promises a group.
constexpr uint64_t MaxMergedBytes = 15 << 10;
/// How many neighbours one member merges, where there are no shuffles.
constexpr int64_t FanIn = 16;

const Expr *stretchFor(Builder &B, const Expr *Count, int64_t Most,
                       int64_t Unit) {
  return B.binary(
      Op::Mul,
      B.binary(Op::Add, B.binary(Op::Div, Count, B.i64(Most * Unit)), B.i64(1)),
      B.i64(Unit));
}

const Expr *inShare(Builder &B, const Expr *Number, const Expr *Total) {
  return B.intrinsic(Intrinsic::InShare, Number->Ty, {Number, Total});
}

bool canShuffle(const Type *Ty) {
  return Ty->isFloat() ? Ty->Bits == 32 || Ty->Bits == 64
                       : (Ty->isInt() || Ty->isBool()) && Ty->Size <= 8;
}

bool canShuffleFields(const Type *Record) {
  return all_of(Record->Fields,
                [](const Field &F) { return canShuffle(F.Ty); });
}

Group::Group(Builder &B, const GroupSizes &Sizes, int64_t Wanted,
             const Type *One)
    : Size(static_cast<int64_t>(
          bit_floor<uint64_t>(std::min(Wanted, Sizes.Largest)))),
      B(B), One(One), Warp(std::min(Size, Sizes.Warp)) {
  if (One && !canShuffleFields(One))
    Warp = 1;
  while (One && Size > Warp && Size / Warp * One->Size > MaxMergedBytes)
    Size /= 2;
}

const Expr *Group::member() const {
  return Size == 1 ? B.i64(0)
                   : B.intrinsic(Intrinsic::Member, B.Types.i64(), B.i64(Size));
}

const Expr *Group::members() const {
  return Size == 1
             ? B.i64(1)
             : B.intrinsic(Intrinsic::Members, B.Types.i64(), B.i64(Size));
}

const Expr *Group::isFirst() const {
  return Size == 1 ? B.boolean(true) : B.binary(Op::Eq, member(), B.i64(0));
}

void Group::emitMap(StringRef Schedule, StringRef Index, const Expr *Count,
                    function_ref<void(const Expr *)> Body) const {
  Variable *I = B.variable(Index, B.Types.i64());
  Block Each = B.collect([&] { Body(B.use(I)); });
  Stmt &Map = B.emit(Stmt::Map, Count);
  if (Size > 1)
    Map.Operands.push_back(B.i64(Size));
  Map.Var = I;
  Map.Text = Schedule;
  Map.Runs = Verdict::Parallel;
  Map.Bodies.push_back(std::move(Each));
}

void Group::emitAlone(function_ref<void()> Body) const {
  Block Map = B.collect(
      [&] { emitMap("", "group", B.i64(1), [&](const Expr *) { Body(); }); });
  Map.front().Helps = true;
  B.emit(std::move(Map));
}

void emitSharedStretch(Builder &B, const Function &In, const Expr *Which,
                       const Expr *Length, const Expr *Total,
                       const Expr *Member, const Expr *Members, bool InTurns,
                       function_ref<void(const Expr *)> Body) {
  Block Loop = B.collect([&] {
    const Expr *Start = B.binary(Op::Mul, Which, Length);
    if (!InTurns) {
      Length = B.hold("piece", B.binary(Op::Div, Length, Members));
      Start = B.binary(Op::Add, Start, B.binary(Op::Mul, Member, Length));
    }
    Start = B.hold("start", Start);
    const Expr *End =
        B.hold("end", smaller(B, B.binary(Op::Add, Start, Length), Total));
    Variable *Position = B.variable("position", B.Types.i64());
    B.emitCountedLoop(
        Position,
        inShare(B, InTurns ? B.binary(Op::Add, Start, Member) : Start, Total),
        End, InTurns ? Members : B.i64(1),
        B.collect([&] { Body(B.use(Position)); }));
  });
  emitOutlined(B, In.Name + "_stretch", Loop, addressedVariables(In.Body));
}

std::pair<const Expr *, const Expr *> Group::pieceOf(const Expr *Count) const {
  const Expr *Each = B.hold("each", divideUp(B, Count, members())),
             *First = B.hold("first", B.binary(Op::Mul, member(), Each));
  return {First,
          B.hold("end", smaller(B, B.binary(Op::Add, First, Each), Count))};
}

void Group::doubling(function_ref<void(const Expr *)> Body) const {
  const Type *Int = B.Types.i32();
  B.emitScope(B.collect([&] {
    const Expr *Distance = B.hold("distance", B.integer(Int, 1));
    B.emitLoop(B.binary(Op::Lt, Distance, B.integer(Int, Warp)),
               B.collect([&] { Body(Distance); }), B.collect([&] {
                 B.assign(Distance,
                          B.binary(Op::Mul, Distance, B.integer(Int, 2)));
               }));
  }));
}

const Expr *Group::shuffled(StringRef How, const Expr *Value,
                            const Expr *By) const {
  const Type *Int = B.Types.i32(),
             *Word = Value->Ty->Size < 4 ? Int : Value->Ty;
  return B.cast(
      B.hold("other", B.intrinsic(Intrinsic::Shuffle, Word,
                                  {B.cast(Value, Word), B.cast(By, Int),
                                   B.integer(Int, Warp)},
                                  How)),
      Value->Ty);
}

const Expr *Group::declareShared(const Type *Ty) const {
  Variable *Shared = B.variable("of_members", Ty);
  Shared->Shared = true;
  B.declare(Shared);
  return B.use(Shared);
}

const Expr *Group::inWarps(const Expr *Threads) const {
  return Warp == 1 ? Threads : B.binary(Op::Div, Threads, B.i64(Warp));
}

const Expr *Group::isFirstOf(int64_t Neighbours) const {
  return B.binary(Op::Eq, B.binary(Op::Rem, member(), B.i64(Neighbours)),
                  B.i64(0));
}

void Group::merge(const Partials &Parts, const Partials::Slots &Own) const {
  // Only the first lane's result counts, and all that it takes is in range.
  if (Warp > 1)
    doubling([&](const Expr *Distance) {
      Parts.merge(Own, map_to_vector(Own, [&](const Expr *Slot) {
                    return shuffled("down", Slot, Distance);
                  }));
    });
  if (Size == Warp)
    return;
  const Expr *Shared = declareShared(
                 Parts.type(One->Name + "_in_group", Size / Warp)),
             *At = B.hold("at", inWarps(member())),
             *End = B.hold("end", inWarps(members()));
  auto Publish = [&](int64_t Every, Block Code) {
    append_range(Code,
                 B.collect([&] { Parts.copy(Parts.slots(Shared, At), Own); }));
    Every == 1 ? B.emit(std::move(Code))
               : B.emitIf(isFirstOf(Every), std::move(Code));
    emitBarrier(B);
  };
  auto Gather = [&](const Expr *To, int64_t Step) {
    return B.collect([&] {
      Variable *K = B.variable("k", B.Types.i64());
      B.emitCountedLoop(
          K, B.binary(Op::Add, At, B.i64(Step)), To, B.i64(Step),
          B.collect([&] { Parts.merge(Own, Parts.slots(Shared, B.use(K))); }));
    });
  };
  Publish(Warp, {});
  int64_t Step = Warp == 1 && Size > FanIn ? FanIn : 1;
  if (Step > 1)
    Publish(Step,
            Gather(smaller(B, B.binary(Op::Add, At, B.i64(Step)), End), 1));
  B.emitIf(isFirst(), Gather(End, Step));
}

void Group::broadcast(const Partials &Parts, const Partials::Slots &Own) const {
  if (Size == Warp)
    return Parts.copy(Own, map_to_vector(Own, [&](const Expr *Slot) {
                        return shuffled("from", Slot, B.i64(0));
                      }));
  Partials::Slots Shared = Parts.slots(declareShared(One));
  B.emitIf(isFirst(), B.collect([&] { Parts.copy(Shared, Own); }));
  emitBarrier(B);
  Parts.copy(Own, Shared);
  emitBarrier(B);
}

void Group::wait() const {
  if (Size > Warp)
    return emitBarrier(B);
  B.evaluate(B.intrinsic(Intrinsic::Barrier, B.Types.voidType(),
                         B.integer(B.Types.i32(), Size), "warp"));
}

const Expr *Group::scanWarps(const Combining &By, const Expr *Own) const {
  const Type *Ty = Own->Ty;
  const Expr *Shared = declareShared(B.Types.array(Ty, Size / Warp)),
             *At = B.hold("at", inWarps(member())),
             *End = B.hold("end", inWarps(members()));
  auto Walk = [&](const Expr *From, const Expr *To, int64_t Step,
                  function_ref<void(const Expr *, const Expr *)> Visit) {
    const Expr *SoFar = B.hold("so_far", identityOf(B, By, Ty));
    Variable *K = B.variable("k", B.Types.i64());
    B.emitCountedLoop(K, From, To, B.i64(Step), B.collect([&] {
      const Expr *Next = B.hold("next", B.index(Shared, B.use(K)));
      Visit(B.use(K), SoFar);
      B.assign(SoFar, combined(B, By, SoFar, Next));
    }));
    return SoFar;
  };
  B.emitIf(isFirstOf(Warp),
           B.collect([&] { B.assign(B.index(Shared, At), Own); }));
  emitBarrier(B);
  // The first of each run of neighbours leaves their total, and for the others
  // what precedes them in the run.
  int64_t Step = Warp == 1 && Size > FanIn ? FanIn : 1;
  const Expr *RunStart = At;
  if (Step > 1) {
    RunStart = B.hold("run", B.binary(Op::And, At, B.i64(-Step)));
    B.emitIf(isFirstOf(Step), B.collect([&] {
      B.assign(B.index(Shared, At),
               Walk(At, smaller(B, B.binary(Op::Add, At, B.i64(Step)), End), 1,
                    [&](const Expr *K, const Expr *SoFar) {
                      B.assign(B.index(Shared, K), SoFar);
                    }));
    }));
    emitBarrier(B);
  }
  const Expr *Total =
      Walk(B.i64(0), End, Step, [&](const Expr *K, const Expr *SoFar) {
        B.assign(Own, B.select(B.binary(Op::Eq, K, RunStart), SoFar, Own));
      });
  if (Step > 1)
    B.emitIf(B.negation(isFirstOf(Step)), B.collect([&] {
      B.assign(Own, combined(B, By, Own, B.index(Shared, At)));
    }));
  emitBarrier(B);
  return Total;
}

const Expr *Group::scan(const Combining &By, Builder::Exprs Own) const {
  const Expr *Nothing = identityOf(B, By, Own[0]->Ty),
             *OfWarp = B.hold("of_warp", Nothing),
             *Lane = B.binary(Op::Rem, member(), B.i64(Warp));
  for (const Expr *Value : Own) {
    const Expr *UpTo = B.hold("up_to", Value), *Before = OfWarp;
    if (Warp > 1) {
      doubling([&](const Expr *Distance) {
        const Expr *More =
            combined(B, By, shuffled("up", UpTo, Distance), UpTo);
        B.assign(UpTo,
                 B.select(B.binary(Op::Lt, Lane, B.cast(Distance, Lane->Ty)),
                          UpTo, More));
      });
      Before =
          B.select(isFirstOf(Warp), OfWarp,
                   combined(B, By, OfWarp, shuffled("up", UpTo, B.i64(1))));
      UpTo = shuffled("from", UpTo, B.i64(Warp - 1));
    }
    B.assign(Value, Before);
    B.assign(OfWarp, combined(B, By, OfWarp, UpTo));
  }
  const Expr *Total = scanWarps(By, OfWarp);
  for (const Expr *Value : Own)
    B.assign(Value, combined(B, By, OfWarp, Value));
  return Total;
}

const Expr *Group::placeInScan(int64_t Which, int64_t Count) const {
  const Expr *Place = B.binary(
      Op::Add, B.binary(Op::Mul, inWarps(member()), B.i64(Warp * Count)),
      B.i64(Warp * Which));
  return Warp == 1 ? Place
                   : B.binary(Op::Add, Place,
                              B.binary(Op::Rem, member(), B.i64(Warp)));
}

void emitBarrier(Builder &B) {
  B.evaluate(B.intrinsic(Intrinsic::Barrier, B.Types.voidType(), {}, "group"));
}

FunctionSet functionsThatWait(const Module &M) {
  return functionsReaching(M.Roots, [](const Function &F) {
    return anyExpr(F.Body,
                   [](const Expr *E) { return E->has(IntrinsicInfo::Waits); });
  });
}

} // namespace offloadcc
