#include "LaneSums.h"

using namespace llvm;

namespace offloadcc {

/// In iterations, and a multiple of any number of lanes.
constexpr int64_t Stretch = 512;

LaneSums::LaneSums(Builder &B, const Function &In, Block Isolated,
                   Variable *Index, const Expr *Last, unsigned MaxLanes)
    : Body(std::move(Isolated)), Parts(B, Body, Last != nullptr),
      Start(B.variable("start", B.Types.i64())), B(B), Index(Index),
      Sums(B.variable("lanes", Parts.type(In.Name + "_lanes", MaxLanes))),
      First(B.variable("first", B.Types.i64())),
      Began(B.variable("began", B.Types.i64())) {
  const Expr *Wide = B.cast(B.use(Index), B.Types.i64());
  Partials::Slots Lane =
      Parts.slots(B.use(Sums), B.binary(Op::Sub, Wide, B.use(First)));
  Parts.lowerClauses(
      Body, Lane, B.binary(Op::Add, B.use(Start), Wide), Last,
      [&](const Fold &F, const Fold::Slots &Own) {
        F.mergeUnlessNaN(F.in(Lane), Own);
        Log &L = Logs.emplace_back(F);
        for (const Expr *Value : Own)
          L.Restarted.push_back(B.use(B.variable("restarted", Value->Ty)));
        for (const Expr *Value : drop_end(Own, F.given() ? 0 : 1)) {
          // A loop may include its end.
          Variable *Column =
              B.variable("logged", B.Types.array(Value->Ty, Stretch + 1));
          Column->Align = 64;
          L.Columns.push_back(B.use(Column));
          B.assign(
              B.index(B.use(Column), B.binary(Op::Sub, Wide, B.use(Began))),
              Value);
        }
      });
}

Fold::Slots LaneSums::inLane(const Log &L, const Expr *Lane) const {
  return L.Of.in(Parts.slots(B.use(Sums), Lane));
}

/// If a NaN came in this stretch, its log replaces all that the lanes hold.
void LaneSums::restart(const Log &L, const Expr *Count, unsigned Lanes) const {
  const Expr *State = B.hold("state", L.Of.identity().back());
  B.emitCountedLoop(0, Lanes, [&](const Expr *Lane) {
    B.assign(State, B.binary(Op::Or, State, inLane(L, Lane).back()));
  });
  B.emitIf(L.Of.hasRestarted(State), B.collect([&] {
    Variable *K = B.variable("k", Count->Ty);
    B.emitCountedLoop(K, B.i64(0), Count, B.i64(1), B.collect([&] {
      const Expr *Value = B.index(L.Columns[0], B.use(K));
      L.Of.merge(L.Restarted,
                 {Value, L.Of.given() ? B.index(L.Columns[1], B.use(K))
                                      : L.Of.stateOf(Value)},
                 /*IsNext=*/true);
    }));
    B.emitCountedLoop(0, Lanes, [&](const Expr *Lane) {
      Parts.copy(inLane(L, Lane), L.Of.identity());
    });
  }));
}

void LaneSums::inStretches(const Expr *Next, const Expr *End, unsigned Lanes,
                           function_ref<void(const Expr *)> Run) const {
  if (Logs.empty())
    return Run(End);
  B.emitLoop(B.boolean(true), B.collect([&] {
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
    for (const Log &L : Logs)
      restart(L, B.binary(Op::Sub, B.cast(Next, Began->Ty), B.use(Began)),
              Lanes);
    B.breakUnless(GoesOn);
  }));
}

void LaneSums::declare(unsigned Lanes) const {
  if (Parts.empty())
    return;
  B.declare(Sums);
  for (const Log &L : Logs) {
    for (const Expr *Column : L.Columns)
      B.declare(Column->Var);
    for (auto [Slot, Identity] : zip(L.Restarted, L.Of.identity()))
      B.declare(Slot->Var, Identity);
  }
  B.emitCountedLoop(0, Lanes, [&](const Expr *Lane) {
    Parts.reset(Parts.slots(B.use(Sums), Lane));
  });
}

SmallVector<const Expr *> LaneSums::arguments(const Expr *Call,
                                              unsigned Within) const {
  SmallVector<const Expr *> All = to_vector_of<const Expr *>(Call->Operands);
  for (const Expr *&Argument : All)
    if (Argument->Var == First)
      Argument = Within == 1
                     ? B.cast(B.use(Index), First->Ty)
                     : B.binary(Op::And, B.cast(B.use(Index), First->Ty),
                                B.i64(-int64_t{Within}));
  return All;
}

Partials::Slots LaneSums::total(unsigned Lanes) const {
  for (unsigned Half = Lanes / 2; Half != 0; Half /= 2)
    B.emitCountedLoop(0, Half, [&](const Expr *Lane) {
      Parts.merge(
          Parts.slots(B.use(Sums), Lane),
          Parts.slots(B.use(Sums), B.binary(Op::Add, Lane, B.i64(Half))));
    });
  for (const Log &L : Logs) {
    L.Of.merge(L.Restarted, inLane(L, B.i64(0)), /*IsNext=*/false);
    Parts.copy(inLane(L, B.i64(0)), L.Restarted);
  }
  return Parts.slots(B.use(Sums), B.i64(0));
}

} // namespace offloadcc
