#include "LaneSums.h"

using namespace llvm;

namespace offloadcc {

/// In iterations, and a multiple of any number of lanes.
constexpr int64_t Stretch = 256;

LaneSums::LaneSums(Builder &B, const Function &In, Block Isolated,
                   Variable *Index, const Expr *Last, unsigned MaxLanes)
    : Body(std::move(Isolated)), Parts(B, Body, Last != nullptr),
      Start(B.variable("start", B.Types.i64())), B(B), Index(Index),
      Sums(B.variable("lanes", Parts.type(In.Name + "_lanes", MaxLanes))),
      First(B.variable("first", B.Types.i64())),
      Began(B.variable("began", B.Types.i64())) {
  const Expr *Wide = B.cast(B.use(Index), B.Types.i64());
  Parts.lowerClauses(
      Body, Parts.slots(B.use(Sums), B.binary(Op::Sub, Wide, B.use(First))),
      B.binary(Op::Add, B.use(Start), Wide), Last,
      [&](const Fold &F, const Fold::Slots &Own) {
        if (F.Has != Fold::Side::Restart)
          return;
        // A loop may include its end.
        const Type *Column = B.Types.array(Own[0]->Ty, Stretch + 1);
        Logs[F.Clauses.front().target()] =
            B.variable("log", B.Types.array(Column, Own.size()));
        Parts.copy(logged(F, B.binary(Op::Sub, Wide, B.use(Began))), Own);
      });
}

Fold::Slots LaneSums::logged(const Fold &F, const Expr *I) const {
  const Expr *Log = B.use(Logs.lookup(F.Clauses.front().target()));
  return {B.index(B.member(Log, 0), I), B.index(B.member(Log, 1), I)};
}

/// If a NaN came in this stretch, its log replaces all that the lanes hold.
void LaneSums::restart(const Fold &F, const Expr *Count, unsigned Lanes) const {
  auto In = [&](const Expr *Lane) {
    return F.in(Parts.slots(B.use(Sums), Lane));
  };
  const Type *Ty = F.identity().back()->Ty;
  const Expr *Seen = B.hold("seen", B.integer(B.Types.i32(), 0));
  B.emitCountedLoop(0, Lanes, [&](const Expr *Lane) {
    B.assign(Seen,
             B.binary(Op::Or, Seen,
                      B.cast(B.binary(Op::Gt, In(Lane).back(), B.zero(Ty)),
                             Seen->Ty)));
  });
  B.emitIf(B.cast(Seen, B.Types.boolType()), B.collect([&] {
    Fold::Slots Total = F.identity();
    for (const Expr *&Slot : Total)
      Slot = B.hold("since", Slot);
    Variable *K = B.variable("k", Count->Ty);
    B.emitCountedLoop(K, B.i64(0), Count, B.i64(1), B.collect([&] {
      F.merge(Total, logged(F, B.use(K)), /*IsNext=*/false);
    }));
    B.emitCountedLoop(0, Lanes, [&](const Expr *Lane) {
      Parts.copy(In(Lane), F.identity());
    });
    // Its sign tells this restart from one of the next stretch.
    Parts.copy(In(B.i64(0)), {Total[0], B.cast(B.i64(-1), Ty)});
  }));
}

void LaneSums::inStretches(const Expr *Next, const Expr *End, unsigned Lanes,
                           function_ref<void(const Expr *)> Run) const {
  if (Logs.empty())
    return Run(End);
  B.emitLoop(B.boolean(true), B.collect([&] {
    for (Variable *Log : make_second_range(Logs))
      B.declare(Log);
    B.declare(Began, B.cast(Next, Began->Ty));
    const Type *Distance = B.Types.u64();
    const Expr *From = B.cast(Next, End->Ty);
    const Expr *Left =
        B.binary(Op::Sub, B.cast(End, Distance), B.cast(From, Distance));
    const Expr *GoesOn =
        B.hold("goes_on",
               B.binary(Op::LogicalAnd, B.binary(Op::Lt, From, End),
                        B.binary(Op::Gt, Left, B.integer(Distance, Stretch))));
    Run(B.hold("stretch_end",
               B.select(GoesOn,
                        B.binary(Op::Add, From, B.integer(End->Ty, Stretch)),
                        End)));
    for (const Fold &F : Parts.folds())
      if (F.Has == Fold::Side::Restart)
        restart(F, B.binary(Op::Sub, B.cast(Next, Began->Ty), B.use(Began)),
                Lanes);
    B.breakUnless(GoesOn);
  }));
}

void LaneSums::declare(unsigned Lanes) const {
  if (Parts.empty())
    return;
  B.declare(Sums);
  B.emitCountedLoop(0, Lanes, [&](const Expr *Lane) {
    Parts.reset(Parts.slots(B.use(Sums), Lane));
  });
}

SmallVector<const Expr *> LaneSums::arguments(const Expr *Call) const {
  SmallVector<const Expr *> All = to_vector_of<const Expr *>(Call->Operands);
  for (const Expr *&Argument : All)
    if (Argument->Var == First)
      Argument = B.cast(B.use(Index), First->Ty);
  return All;
}

Partials::Slots LaneSums::total(unsigned Lanes) const {
  for (unsigned Half = Lanes / 2; Half != 0; Half /= 2)
    B.emitCountedLoop(0, Half, [&](const Expr *Lane) {
      Parts.merge(
          Parts.slots(B.use(Sums), Lane),
          Parts.slots(B.use(Sums), B.binary(Op::Add, Lane, B.i64(Half))));
    });
  return Parts.slots(B.use(Sums), B.i64(0));
}

} // namespace offloadcc
