#include "Abstractions.h"
#include "offloadcc/IR/Constants.h"

using namespace llvm;

namespace offloadcc {

Position positionOf(const Expr *Place) {
  if (std::optional<Step> S = Place->isPlace() ? stepTo(Place) : std::nullopt)
    return positionOf(S->From).advanced(S->times(), S->Bytes);
  return {Place->Var, 0};
}

Position targetOf(const Expr *Pointer) {
  if (Pointer->K == Op::AddressOf)
    return positionOf(Pointer->operand(0));
  if (Pointer->K == Op::Cast && Pointer->Ty->isPointer())
    return targetOf(Pointer->operand(0));
  if (Pointer->K != Op::Offset)
    return {};
  Step S = *stepTo(Pointer);
  return targetOf(S.From).advanced(S.times(), S.Bytes);
}

/// The part of `Whole` that has this type and offset, if there is one.
static const Expr *partAt(Builder &B, const Expr *Whole, int64_t Offset,
                          const Type *Wanted) {
  const Type *Ty = Whole->Ty;
  if (Ty == Wanted && Offset == 0)
    return Whole;
  if (Offset < 0 || Offset + Wanted->Size > Ty->Size || Ty->Size == 0)
    return nullptr;
  if (Ty->isArray()) {
    auto Size = static_cast<int64_t>(Ty->Element->Size);
    return partAt(B, B.member(Whole, Offset / Size), Offset % Size, Wanted);
  }
  for (auto [I, F] : enumerate(Ty->Fields))
    if (int64_t Inside = Offset - static_cast<int64_t>(F.Offset); Inside >= 0)
      if (const Expr *Part = partAt(B, B.field(Whole, I), Inside, Wanted))
        return Part;
  return nullptr;
}

static const Expr *foldPointers(Builder &B, const Expr *E) {
  Position X = targetOf(E->operand(0)), Y = targetOf(E->operand(1));
  if (X.isExact() && E->operand(1)->K == Op::Zero &&
      (E->K == Op::Eq || E->K == Op::Ne))
    return B.boolean(E->K == Op::Ne);
  // `p + k - q` shows its `k` as `(p - q) + k`.
  if (const Expr *Moved = E->operand(0); E->K == Op::Difference &&
                                         Moved->K == Op::Offset &&
                                         !Moved->operand(1)->isLiteral())
    return B.binary(
        Op::Add,
        fold(B, B.remake(E, E->Ty, {Moved->operand(0), E->operand(1)})),
        B.cast(Moved->operand(1), E->Ty));
  if (!X.isExact() || !Y.isExact() || X.Base != Y.Base)
    return E;
  const Type *Ty = E->operand(0)->Ty;
  return B.integer(E->Ty, *foldNumbers(E, {{X.Offset, Ty}, {Y.Offset, Ty}}));
}

const Expr *fold(Builder &B, const Expr *E) {
  if (E->Operands.empty())
    return E;
  const Expr *First = E->operand(0);
  if (E->K == Op::Cast || E->K == Op::Offset)
    if (Position At = targetOf(E); At.isExact())
      if (const Expr *Part =
              partAt(B, B.use(At.Base), *At.Offset, E->Ty->Element))
        return B.addressOf(Part);
  switch (E->K) {
  case Op::Deref:
    return E->Volatile ? E : B.deref(First);
  case Op::Offset:
    return B.offset(First, E->operand(1));
  case Op::Cast:
    return First->isLiteral() || First->Ty->isPointer() ? B.cast(First, E->Ty)
                                                        : E;
  case Op::Not:
    return B.negation(First);
  case Op::Select:
    return First->K == Op::Int ? B.select(First, E->operand(1), E->operand(2))
                               : E;
  case Op::LogicalAnd:
  case Op::LogicalOr:
    if (First->K != Op::Int)
      return E;
    return First->Bits.isZero() == (E->K == Op::LogicalAnd) ? First
                                                            : E->operand(1);
  default:
    break;
  }
  if ((E->isComparison() || E->K == Op::Difference) && First->Ty->isPointer())
    return foldPointers(B, E);
  // The frontend has folded those reals that the rounding mode allows.
  return First->Ty->isFloat() || E->Ty->isFloat() ? E : foldConstant(B, E);
}

} // namespace offloadcc
