#include "offloadcc/IR/IR.h"

using namespace llvm;

namespace offloadcc {

const Expr *Expr::root() const {
  const Expr *E = this;
  while (E->K == Op::Field || E->K == Op::Index)
    E = E->operand(0);
  return E;
}

bool Expr::isPlace() const {
  Op Root = root()->K;
  return Root == Op::Variable || Root == Op::Global || Root == Op::Deref;
}

bool Expr::isOpaque() const {
  using enum IntrinsicInfo::Trait;
  return (has(Acts) && !has(Unseen) && !has(OfRuntime) && !has(OfHeap) &&
          !has(Waits)) ||
         has(Loads) || has(OfThread);
}

void Expr::setName(StringRef Saved) {
  Name = Saved;
  if (K == Op::Native || K == Op::NativeValue)
    Is = intrinsicSpelled(Name);
  else if (K == Op::Math)
    Math = mathFunctionNamed(Name);
}

std::optional<int64_t> Expr::asInt() const {
  if (K != Op::Int || Ty->Bits > 64)
    return std::nullopt;
  return Ty->Signed ? Bits.getSExtValue()
                    : static_cast<int64_t>(Bits.getZExtValue());
}

const fltSemantics &semanticsOf(const Type *Float) {
  if (Float->Bits == 16)
    return APFloat::IEEEhalf();
  if (Float->Bits == 32)
    return APFloat::IEEEsingle();
  return Float->Bits == 64 ? APFloat::IEEEdouble()
                           : APFloat::x87DoubleExtended();
}

APFloat Expr::asFloat() const { return {semanticsOf(Ty), Bits}; }

} // namespace offloadcc
