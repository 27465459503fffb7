#include "Fold.h"
#include "offloadcc/IR/Constants.h"

using namespace llvm;

namespace offloadcc {

static std::optional<Position> advanced(std::optional<Position> From,
                                        std::optional<int64_t> Count,
                                        uint64_t Size) {
  if (!From || !Count || *Count > INT32_MAX || *Count < INT32_MIN)
    return std::nullopt;
  return Position{From->In, From->Offset + *Count * static_cast<int64_t>(Size)};
}

std::optional<Position> positionOf(const Expr *Place) {
  if (Place->Var)
    return Position{Place->Var, 0};
  if (Place->K != Op::Field && Place->K != Op::Index)
    return std::nullopt;
  const Expr *Whole = Place->operand(0);
  return Place->K == Op::Field
             ? advanced(positionOf(Whole), 1,
                        Whole->Ty->Fields[Place->Member].Offset)
             : advanced(positionOf(Whole), Place->operand(1)->asInt(),
                        Place->Ty->Size);
}

std::optional<Position> targetOf(const Expr *Pointer) {
  if (!Pointer->Ty->isPointer())
    return std::nullopt;
  switch (Pointer->K) {
  case Op::AddressOf:
    return positionOf(Pointer->operand(0));
  case Op::Cast:
    return targetOf(Pointer->operand(0));
  case Op::Offset:
    return advanced(targetOf(Pointer->operand(0)), Pointer->operand(1)->asInt(),
                    Pointer->Ty->Element->Size);
  default:
    return std::nullopt;
  }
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
  std::optional<Position> X = targetOf(E->operand(0)),
                          Y = targetOf(E->operand(1));
  if (X && E->operand(1)->K == Op::Zero && (E->K == Op::Eq || E->K == Op::Ne))
    return B.boolean(E->K == Op::Ne);
  if (!X || !Y || X->In != Y->In)
    return E;
  if (E->isComparison())
    return foldConstant(B, B.binary(E->K, B.i64(X->Offset), B.i64(Y->Offset)));
  auto Size = static_cast<int64_t>(E->operand(0)->Ty->Element->Size);
  return Size == 0 ? E : B.integer(E->Ty, (X->Offset - Y->Offset) / Size);
}

const Expr *fold(Builder &B, const Expr *E) {
  if (E->Operands.empty())
    return E;
  const Expr *First = E->operand(0);
  if (E->K == Op::Cast || E->K == Op::Offset)
    if (std::optional<Position> At = targetOf(E))
      if (const Expr *Part =
              partAt(B, B.use(At->In), At->Offset, E->Ty->Element))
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
  return First->Ty->isFloat() ? E : foldConstant(B, E);
}

} // namespace offloadcc
