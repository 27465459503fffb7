// Complex numbers, which are records of two reals.

#include "FunctionLowering.h"
#include "offloadcc/IR/Math.h"

using namespace llvm;

namespace offloadcc {

bool FunctionLowering::isComplex(const Type *T) {
  // No other record takes part in arithmetic.
  return T->Fields.size() == 2 && T->member(0)->isFloat();
}

const Expr *FunctionLowering::convert(const Expr *Value, const Type *To) {
  if (Value->Ty == To)
    return Value;
  if (isComplex(Value->Ty)) {
    Value = B.share("z", Value);
    const Type *Part = isComplex(To) ? To->member(0) : To;
    const Expr *Real = B.cast(B.member(Value, 0), Part);
    const Expr *Imaginary = B.cast(B.member(Value, 1), Part);
    return isComplex(To)  ? B.aggregate(To, {Real, Imaginary})
           : To->isBool() ? B.binary(Op::LogicalOr, Real, Imaginary)
                          : Real;
  }
  if (isComplex(To))
    return B.aggregate(To, B.cast(Value, To->member(0)));
  return B.cast(Value, To);
}

const Expr *FunctionLowering::complexArithmetic(Op K, const Expr *Left,
                                                const Expr *Right) {
  const Type *Ty = isComplex(Left->Ty) ? Left->Ty : Right->Ty;
  const Type *Part = Ty->member(0);
  if (isComplex(Right->Ty) &&
      (K == Op::Div || (K == Op::Mul && isComplex(Left->Ty))))
    return B.call(Unit.function({Unit.libraryFunction(
                      mathNameInC(K == Op::Div ? "cdiv" : "cmul", Part))}),
                  {convert(Left, Ty), Right});
  // A real operand has no imaginary part, which is not the same as a zero one.
  auto Split = [&](const Expr *Z) {
    Z = B.share("z", Z);
    return isComplex(Z->Ty) ? std::pair(B.member(Z, 0), B.member(Z, 1))
                            : std::pair(Z, static_cast<const Expr *>(nullptr));
  };
  auto [A, AI] = Split(Left);
  auto [C, CI] = Split(Right);
  if (K == Op::Eq || K == Op::Ne)
    return B.binary(
        K == Op::Eq ? Op::LogicalAnd : Op::LogicalOr, B.binary(K, A, C),
        B.binary(K, AI ? AI : B.zero(Part), CI ? CI : B.zero(Part)));
  const Expr *Real = B.binary(K, A, C);
  if (K == Op::Add || K == Op::Sub)
    return B.aggregate(Ty,
                       {Real, AI && CI       ? B.binary(K, AI, CI)
                              : AI           ? AI
                              : K == Op::Add ? CI
                                             : B.make(Op::Negate, Part, CI)});
  return B.aggregate(Ty, {Real, B.binary(K, AI ? AI : A, CI ? CI : C)});
}

} // namespace offloadcc
