// Integer operations whose values fit 16 bits are done in that width. Each is
// widened again for the next, and the C compiler drops those conversions.

#include "Widener.h"

using namespace llvm;

namespace offloadcc {

const Type *Widener::narrowType(Builder::Exprs Values) {
  for (bool Signed : {false, true})
    if (all_of(Values, [&](const Expr *E) {
          return E->Ty->isInt() && E->Ty->Bits == 32 &&
                 Now->Values->fits16Bits(E, Signed);
        }))
      return vectorOf(Types.intType(16, Signed));
  return nullptr;
}

/// Whether narrowing a value takes no work.
bool Widener::startsNarrow(const Expr *E) {
  if (!varies(E->Ty))
    return E->Ty->Lanes.isUniform();
  if (E->K == Op::Cast)
    return E->operand(0)->Ty->Size < 4 || startsNarrow(E->operand(0));
  if (E->isCall() || E->K == Op::Math || E->K == Op::AtomicAdd)
    return false;
  return E->Var ? Now->Narrow.contains(E->Var)
                : !E->isPlace() && narrowType(E) &&
                      all_of(drop_begin(E->Operands, E->K == Op::Select),
                             [&](const Expr *X) { return startsNarrow(X); });
}

const Expr *Widener::narrowed(const Expr *E, const Type *Narrow) {
  if (E->Ty->Lanes.isUniform())
    return splat(value(E), Narrow);
  const Expr *Wide = lanes(E);
  if (Wide->K == Op::Cast && Wide->operand(0)->Ty->Element->isInt() &&
      Wide->operand(0)->Ty->Size <= Narrow->Size)
    Wide = Wide->operand(0);
  return B.cast(Wide, Narrow);
}

const Expr *Widener::inNarrowLanes(const Expr *E) {
  Builder::Exprs Inputs = ArrayRef(E->Operands).drop_front(E->K == Op::Select);
  // Low bits do not depend on high ones, except in these.
  bool NeedsValues =
      E->isComparison() || is_contained({Op::Shr, Op::Div, Op::Rem}, E->K);
  bool HasCount = is_contained({Op::Shl, Op::Shr, Op::Div, Op::Rem}, E->K);
  if (!NeedsValues &&
      !is_contained({Op::Add, Op::Sub, Op::Mul, Op::Shl, Op::And, Op::Or,
                     Op::Xor, Op::Negate, Op::Select},
                    E->K))
    return nullptr;
  if (int64_t Count = Inputs.back()->asInt().value_or(0);
      HasCount &&
      (Count <= 0 || (Count > 15 && (E->K == Op::Shl || E->K == Op::Shr))))
    return nullptr;
  const Type *Result = narrowType(NeedsValues ? Inputs : Builder::Exprs(E));
  if (!Result ||
      !all_of(Inputs, [&](const Expr *X) { return startsNarrow(X); }))
    return nullptr;
  // What does not fit wraps around, and is right again in the end.
  const Type *Narrow =
      NeedsValues ? Result : vectorOf(Types.intType(16, false));
  const Expr *Where = E->K == Op::Select ? value(E->operand(0)) : nullptr;
  SmallVector<const Expr *, 2> Operands;
  for (const Expr *Input : Inputs)
    Operands.push_back(narrowed(Input, Narrow));
  if (E->isComparison())
    return compare(E->K, Operands[0], Operands[1]);
  const Expr *Value = !Where ? B.make(E->K, Narrow, Operands)
                      : Where->Ty->isVector()
                          ? blend(Where, Operands[0], Operands[1])
                          : B.select(Where, Operands[0], Operands[1]);
  return B.cast(B.cast(Value, Result), vectorOf(E->Ty));
}

} // namespace offloadcc
