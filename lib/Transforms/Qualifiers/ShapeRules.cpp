#include "ShapeRules.h"
#include "Shapes.h"

using namespace llvm;

namespace offloadcc {

/// A larger stride could overflow a 32-bit value within one group of lanes.
constexpr int64_t MaxStride = 1 << 20;

Shape linear(int64_t Stride) {
  return std::abs(Stride) > MaxStride ? Varying
         : Stride == 0                ? Uniform
                                      : Shape{Shape::Linear, Stride};
}

Shape mix(Shape A, Shape B) {
  return A.isUniform() && B.isUniform() ? std::max({A, B, Invariant}) : Varying;
}

Shape sum(Shape A, Shape B, int64_t Factor) {
  if (A == Varying || B == Varying || (A.isUniform() && B.isUniform()))
    return mix(A, B);
  if (B.Stride != 0 && (Factor > MaxStride || Factor < -MaxStride))
    return Varying;
  return linear(A.Stride + (B.Stride == 0 ? 0 : Factor * B.Stride));
}

Shape operatorShape(const Expr *E, Builder::Exprs Operands) {
  Shape A = Operands[0]->Ty->Lanes, Last = Operands.back()->Ty->Lanes;
  std::optional<int64_t> Left = Operands[0]->asInt(),
                         Right = Operands.back()->asInt();
  if (E->Ty->isInt()) {
    if (E->K == Op::Add || E->K == Op::Sub)
      return sum(A, Last, E->K == Op::Add ? 1 : -1);
    if (E->K == Op::Negate)
      return sum(Invariant, A, -1);
    if (E->K == Op::Mul && (Left || Right))
      return Right ? sum(Invariant, A, *Right) : sum(Invariant, Last, *Left);
    if (E->K == Op::Shl && (E->Ty->Bits == 64 || !E->Ty->Signed) && Right &&
        *Right >= 0 && *Right < 32)
      return sum(Invariant, A, int64_t{1} << *Right);
  }
  Shape S = Invariant;
  for (const Expr *Operand : Operands)
    S = mix(S, Operand->Ty->Lanes);
  return S;
}

bool holdsUnion(const Type *T) {
  return T->Union || (T->isArray() && holdsUnion(T->Element)) ||
         any_of(T->Fields, [](const Field &F) { return holdsUnion(F.Ty); });
}

bool ShapeFacts::isByField(const Expr *Place) const {
  const Expr *Root = Place->root();
  if (Root->K == Op::Deref)
    return Root->operand(0)->Ty->In == Space::Private;
  return !Root->Object && !Spilled.contains(Root->Var);
}

bool ShapeFacts::isStrided(const Expr *E) const {
  if (!E->isPlace() || isByField(E))
    return false;
  Shape At = addressShape(E);
  return !At.isUniform() && !std::cmp_equal(At.Stride, E->Ty->Size);
}

Shape ShapeFacts::addressShape(const Expr *Place) const {
  switch (Place->K) {
  case Op::Deref:
    return std::max(Place->operand(0)->Ty->Lanes, Invariant);
  case Op::Variable:
    return sum(Invariant, linear(1),
               static_cast<int64_t>(std::max<uint64_t>(1, Place->Ty->Size)));
  case Op::Field:
    return addressShape(Place->operand(0));
  case Op::Index:
    return sum(addressShape(Place->operand(0)), Place->operand(1)->Ty->Lanes,
               static_cast<int64_t>(Place->Ty->Size));
  default:
    return Invariant;
  }
}

} // namespace offloadcc
