#include "Groups.h"
#include "Nests.h"

using namespace llvm;

namespace offloadcc {

/// Half of what OpenCL promises a group.
constexpr uint64_t MaxMergedBytes = 16 << 10;
/// How many neighbours one member merges, where there are no shuffles.
constexpr int64_t FanIn = 16;

static bool canShuffle(const Field &F) {
  return F.Ty->isFloat() ? F.Ty->Bits == 32 || F.Ty->Bits == 64
                         : (F.Ty->isInt() || F.Ty->isBool()) && F.Ty->Size <= 8;
}

Group::Group(Builder &B, const GroupSizes &Sizes, int64_t Wanted,
             const Type *One)
    : Size(static_cast<int64_t>(
          bit_floor<uint64_t>(std::min(Wanted, Sizes.Largest)))),
      B(B), One(One),
      Warp(One && all_of(One->Fields, canShuffle) ? std::min(Size, Sizes.Warp)
                                                  : 1) {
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

void Group::emitMap(const Stmt &Like, StringRef Index, const Expr *Count,
                    function_ref<void(const Expr *)> Body) const {
  Variable *I = B.variable(Index, B.Types.i64());
  Block Each = B.collect([&] { Body(B.use(I)); });
  Stmt &Map = B.emit(Stmt::Map, Count);
  if (Size > 1)
    Map.Operands.push_back(B.i64(Size));
  Map.Var = I;
  Map.Text = Like.Text;
  Map.Runs = Verdict::Parallel;
  Map.Bodies.push_back(std::move(Each));
}

/// Only the first lane's result counts, and all that it takes is in range.
void Group::mergeWarp(const Partials &Parts, const Partials::Slots &Own) const {
  const Type *Int = B.Types.i32();
  const Expr *Distance = B.hold("distance", B.integer(Int, 1));
  B.emitLoop(B.binary(Op::Lt, Distance, B.integer(Int, Warp)), B.collect([&] {
    Partials::Slots Later;
    for (const Expr *Slot : Own) {
      const Type *Word = Slot->Ty->Size < 4 ? Int : Slot->Ty;
      Later.push_back(
          B.cast(B.hold("later", B.intrinsic(Intrinsic::Shuffle, Word,
                                             {B.cast(Slot, Word), Distance,
                                              B.integer(Int, Warp)},
                                             "down")),
                 Slot->Ty));
    }
    Parts.merge(Own, Later);
  }),
             B.collect([&] {
               B.assign(Distance,
                        B.binary(Op::Mul, Distance, B.integer(Int, 2)));
             }));
}

void Group::merge(const Partials &Parts, const Partials::Slots &Own) const {
  if (Warp > 1)
    B.emitScope(B.collect([&] { mergeWarp(Parts, Own); }));
  if (Size == Warp)
    return;
  Variable *Shared = B.variable(
      "of_members", Parts.type(One->Name + "_in_group", Size / Warp));
  Shared->Shared = true;
  B.emit({.K = Stmt::Declare, .Helps = true, .Loc = B.Loc, .Var = Shared});
  auto PerWarp = [&](StringRef Name, const Expr *E) {
    return B.hold(Name, Warp == 1 ? E : B.binary(Op::Div, E, B.i64(Warp)));
  };
  const Expr *At = PerWarp("at", member()), *End = PerWarp("end", members());
  auto Publish = [&](int64_t Every, Block First) {
    append_range(First, B.collect([&] {
      Parts.copy(Parts.slots(B.use(Shared), At), Own);
    }));
    B.emitIf(Every == 1
                 ? B.boolean(true)
                 : B.binary(Op::Eq, B.binary(Op::Rem, member(), B.i64(Every)),
                            B.i64(0)),
             std::move(First));
    emitBarrier(B);
  };
  auto Gather = [&](const Expr *To, int64_t Step) {
    return B.collect([&] {
      Variable *K = B.variable("k", B.Types.i64());
      B.emitCountedLoop(K, B.binary(Op::Add, At, B.i64(Step)), To, B.i64(Step),
                        B.collect([&] {
                          Parts.merge(Own,
                                      Parts.slots(B.use(Shared), B.use(K)));
                        }));
    });
  };
  Publish(Warp, {});
  int64_t Step = Warp == 1 && Size > FanIn ? FanIn : 1;
  if (Step > 1)
    Publish(Step,
            Gather(smaller(B, B.binary(Op::Add, At, B.i64(Step)), End), 1));
  B.emitIf(isFirst(), Gather(End, Step));
}

void emitBarrier(Builder &B) {
  B.evaluate(B.intrinsic(Intrinsic::Barrier, B.Types.voidType()));
}

FunctionSet functionsThatWait(const Module &M) {
  return functionsReaching(M.Roots, [](const Function &F) {
    return anyExpr(F.Body,
                   [](const Expr *E) { return E->has(IntrinsicInfo::Waits); });
  });
}

} // namespace offloadcc
