#include "Scales.h"
#include "../Maps/Nests.h"

using namespace llvm;

namespace offloadcc {

bool hasScale(Combiner By, const Type *Ty) {
  return (By == Combiner::Mul || By == Combiner::RealOfProduct) &&
         Ty->isFloat() && (Ty->Bits == 32 || Ty->Bits == 64);
}

const Expr *isFarFromOne(Builder &B, Builder::Exprs Values) {
  // The middle quarter of all exponents, moved to zero, lacks the top two bits.
  const Type *Word = B.Types.intType(Values[0]->Ty->Bits, false);
  auto Eighths = [&](uint64_t Count) {
    return B.integer(Word, APInt(Word->Bits, Count) << (Word->Bits - 4));
  };
  const Expr *Any = nullptr;
  for (const Expr *Value : Values) {
    const Expr *Moved =
        B.binary(Op::Sub, B.make(Op::Bitcast, Word, Value), Eighths(3));
    Any = Any ? B.binary(Op::Or, Any, Moved) : Moved;
  }
  return B.cast(B.binary(Op::And, Any, Eighths(6)), B.Types.boolType());
}

void rescale(Builder &B, Builder::Exprs Parts, const Expr *Scale) {
  const Type *Ty = Parts[0]->Ty, *Word = B.Types.intType(Ty->Bits, false),
             *Int = B.Types.intType(Ty->Bits, true);
  int64_t Bias = APFloat::semanticsMaxExponent(semanticsOf(Ty));
  const Expr *Digits =
      B.integer(Word, APFloat::semanticsPrecision(semanticsOf(Ty)) - 1);
  const Expr *Exponent = nullptr;
  for (const Expr *Part : Parts) {
    const Expr *High =
        B.binary(Op::Shr, B.make(Op::Bitcast, Word, Part), Digits);
    const Expr *Own =
        B.hold("exponent", B.binary(Op::And, B.cast(High, Int),
                                    B.integer(Int, 2 * Bias + 1)));
    Exponent = Exponent ? B.hold("exponent", larger(B, Exponent, Own)) : Own;
  }
  // The factor is then a normal number, which leaves zero, infinity and NaN as
  // they are.
  Exponent =
      B.hold("exponent", smaller(B, Exponent, B.integer(Int, 2 * Bias - 1)));
  const Expr *Opposite = B.binary(Op::Sub, B.integer(Int, 2 * Bias), Exponent);
  const Expr *Factor = B.hold(
      "factor", B.make(Op::Bitcast, Ty,
                       B.binary(Op::Shl, B.cast(Opposite, Word), Digits)));
  for (const Expr *Part : Parts)
    B.assign(Part, B.binary(Op::Mul, Part, Factor));
  const Expr *Moved = B.binary(Op::Sub, Exponent, B.integer(Int, Bias));
  B.assign(Scale, B.binary(Op::Add, Scale, B.cast(Moved, Scale->Ty)));
}

const Expr *unscaled(Builder &B, const Expr *Part, const Expr *Scale) {
  // More would change nothing, and might not fit an int.
  constexpr int64_t MaxScale = 4096;
  Scale = B.hold("scale", smaller(B, Scale, B.i64(MaxScale)));
  return B.named(
      Op::Math, "ldexp", Part->Ty,
      {Part, B.cast(larger(B, Scale, B.i64(-MaxScale)), B.Types.i32())});
}

} // namespace offloadcc
