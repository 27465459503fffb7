#include "../Printer/Contents.h"
#include "../TargetPasses.h"

using namespace llvm;

namespace offloadcc {

static bool isHalfValue(const Expr *E) {
  return E->Ty->isFloat() && E->Ty->Bits == 16;
}

static const Expr *fromHalf(Builder &B, const Expr *E) {
  const Type *Float = B.Types.floatType(32);
  return !isHalfValue(E)  ? E
         : E->isLiteral() ? B.cast(E, Float)
                          : B.intrinsic(Intrinsic::Half, Float, E, "to_float");
}

/// An integer that a float cannot hold is too large for a half anyway.
static const Expr *toHalf(Builder &B, const Expr *E) {
  bool IsDouble = E->Ty->isFloat() && E->Ty->Bits == 64;
  return B.intrinsic(Intrinsic::Half, B.Types.floatType(16),
                     IsDouble ? E : B.cast(E, B.Types.floatType(32)),
                     IsDouble ? "of_double" : "of_float");
}

static bool roundsLongDouble(const Expr *E) {
  return E->K == Op::Cast && E->operand(0)->Ty->Bits == 80;
}

static const Expr *withoutHalves(Builder &B, const Expr *E) {
  if (roundsLongDouble(E))
    return B.intrinsic(Intrinsic::LongDouble, E->Ty, E->Operands,
                       shortName(E->Ty));
  if (E->K == Op::Cast && isHalfValue(E))
    return toHalf(B, fromHalf(B, E->operand(0)));
  if (none_of(E->Operands, isHalfValue))
    return E;
  if (E->K == Op::Cast)
    return B.cast(fromHalf(B, E->operand(0)), E->Ty);
  if (!E->isComparison() && !hasTrait(E->K, NodeInfo::Updates) &&
      E->K != Op::Negate && E->K != Op::Math)
    return E;
  const Expr *Wide =
      B.remake(E, isHalfValue(E) ? B.Types.floatType(32) : E->Ty,
               mapOperands(E, [&](const Expr *X) { return fromHalf(B, X); }));
  return isHalfValue(E) ? toHalf(B, Wide) : Wide;
}

void lowerHalves(Module &M) {
  Builder B(M);
  for (Function *F : kernelCode(M))
    if (anyExpr(F->Body, isHalfValue) || anyExpr(F->Body, roundsLongDouble))
      rewrite(B, F->Body, [&](const Expr *E) { return withoutHalves(B, E); });
}

} // namespace offloadcc
