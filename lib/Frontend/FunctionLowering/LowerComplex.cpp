// Complex numbers, which are records of two reals.

#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

const Expr *FunctionLowering::convert(const Expr *Value, const Type *To) {
  if (Value->Ty == To)
    return Value;
  if (Value->Ty->Complex) {
    Value = B.share("z", Value);
    const Type *Part = To->Complex ? To->member(0) : To;
    const Expr *Real = B.cast(B.member(Value, 0), Part);
    const Expr *Imaginary = B.cast(B.member(Value, 1), Part);
    return To->Complex    ? B.aggregate(To, {Real, Imaginary})
           : To->isBool() ? B.binary(Op::LogicalOr, Real, Imaginary)
                          : Real;
  }
  if (To->Complex)
    return B.aggregate(To, B.cast(Value, To->member(0)));
  return B.cast(Value, To);
}

const Expr *FunctionLowering::complexArithmetic(Op K, const Expr *Left,
                                                const Expr *Right) {
  const Type *Ty = Left->Ty->Complex ? Left->Ty : Right->Ty;
  const Type *Part = Ty->member(0);
  if (Right->Ty->Complex &&
      (K == Op::Div || (K == Op::Mul && Left->Ty->Complex)))
    return B.call(Unit.function({Unit.libraryFunction(
                      mathNameInC(K == Op::Div ? "cdiv" : "cmul", Part))}),
                  {convert(Left, Ty), Right});
  // A real operand has no imaginary part, which is not the same as a zero one.
  auto Split = [&](const Expr *Z) {
    Z = B.share("z", Z);
    return Z->Ty->Complex ? std::pair(B.member(Z, 0), B.member(Z, 1))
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
