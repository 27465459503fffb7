#include "LaneSums.h"

using namespace llvm;

namespace offloadcc {

LaneSums::LaneSums(Builder &B, const Function &In, Block Isolated,
                   Variable *Index, const Expr *Last, unsigned MaxLanes)
    : Body(std::move(Isolated)), Parts(B, Body, Last != nullptr),
      Start(B.variable("start", B.Types.i64())), B(B), Index(Index),
      Sums(B.variable("lanes", Parts.type(In.Name + "_lanes", MaxLanes))),
      First(B.variable("first", B.Types.i64())) {
  const Expr *Wide = B.cast(B.use(Index), B.Types.i64());
  Parts.lowerClauses(
      Body, Parts.slots(B.use(Sums), B.binary(Op::Sub, Wide, B.use(First))),
      B.binary(Op::Add, B.use(Start), Wide), Last);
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
