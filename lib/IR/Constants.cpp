#include "offloadcc/IR/Constants.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <cmath>

using namespace llvm;

namespace offloadcc {

template <typename Number>
static std::optional<bool> compare(Op K, const Number &X, const Number &Y) {
  switch (K) {
  case Op::Eq:
    return X == Y;
  case Op::Ne:
    return X != Y;
  case Op::Lt:
    return X < Y;
  case Op::Le:
    return X <= Y;
  case Op::Gt:
    return X > Y;
  case Op::Ge:
    return X >= Y;
  default:
    return std::nullopt;
  }
}

static std::optional<APInt> foldIntegers(Op K, const Type *Result,
                                         ArrayRef<APSInt> Operands) {
  const APSInt &X = Operands.front(), &Y = Operands.back();
  if (hasTrait(K, NodeInfo::Compares))
    return APInt(Result->Bits, *compare(K, APSInt::compareValues(X, Y), 0));
  auto If = [](bool Defined, auto Compute) -> std::optional<APInt> {
    return Defined ? std::optional<APInt>(Compute()) : std::nullopt;
  };
  bool Divides = Y.isStrictlyPositive(), Shifts = Y.ult(X.getBitWidth());
  switch (K) {
  case Op::Cast:
    return Result->isBool() ? APInt(Result->Bits, !X.isZero())
                            : APInt(X.extOrTrunc(Result->Bits));
  case Op::Not:
    return APInt(Result->Bits, X.isZero());
  case Op::Negate:
    return -X;
  case Op::Complement:
    return ~X;
  case Op::Add:
    return X + Y;
  case Op::Sub:
    return X - Y;
  case Op::Mul:
    return X * Y;
  case Op::Div:
    return If(Divides, [&] { return X / Y; });
  case Op::Rem:
    return If(Divides, [&] { return X % Y; });
  case Op::Shl:
    return If(Shifts, [&] { return X << Y.getZExtValue(); });
  case Op::Shr:
    return If(Shifts, [&] { return X >> Y.getZExtValue(); });
  case Op::And:
    return X & Y;
  case Op::Or:
    return X | Y;
  case Op::Xor:
    return X ^ Y;
  default:
    return std::nullopt;
  }
}

std::optional<int64_t> foldNumbers(const Expr *E,
                                   ArrayRef<KnownNumber> Operands) {
  SmallVector<APSInt, 2> Numbers;
  for (auto [Value, Ty] : Operands) {
    if (!Value || Ty->Bits > 64)
      return std::nullopt;
    Numbers.emplace_back(APInt(64, *Value, true).trunc(Ty->Bits),
                         !Ty->Signed && !Ty->isPointer());
  }
  if (Numbers.empty() || !(E->Ty->isInt() || E->Ty->isBool()) ||
      E->Ty->Bits > 64)
    return std::nullopt;
  if (E->K == Op::Difference)
    return (*Operands[0].Value - *Operands[1].Value) /
           std::max<int64_t>(1, Operands[0].Ty->Element->Size);
  std::optional<APInt> Value = foldIntegers(E->K, E->Ty, Numbers);
  if (!Value)
    return std::nullopt;
  return E->Ty->Signed ? Value->getSExtValue() : Value->getZExtValue();
}

template <typename Real> static Real hostValue(const APFloat &X) {
  Real Value = 0;
  APInt Bits = X.bitcastToAPInt();
  StoreIntToMemory(Bits, reinterpret_cast<uint8_t *>(&Value),
                   Bits.getBitWidth() / 8);
  return Value;
}

template <typename Real>
static APFloat fromHost(Real Value, const fltSemantics &Format) {
  APInt Bits(APFloat::getSizeInBits(Format), 0);
  LoadIntFromMemory(Bits, reinterpret_cast<uint8_t *>(&Value),
                    Bits.getBitWidth() / 8);
  return {Format, Bits};
}

/// Calls a function of the C library that takes and gives only `Real`.
template <typename Real, typename Result, typename... Parameters>
static std::optional<APFloat> callHost(Result (*Function)(Parameters...),
                                       ArrayRef<APFloat> Arguments) {
  if constexpr ((std::is_same_v<Real, Result> && ... &&
                 std::is_same_v<Real, Parameters>))
    if (Arguments.size() == sizeof...(Parameters) &&
        all_of(Arguments, [](const APFloat &X) {
          return APFloat::semanticsPrecision(X.getSemantics()) ==
                 std::numeric_limits<Real>::digits;
        }))
      return [&]<size_t... I>(std::index_sequence<I...>) {
        return fromHost(Function(hostValue<Real>(Arguments[I])...),
                        Arguments[0].getSemantics());
      }(std::index_sequence_for<Parameters...>());
  return std::nullopt;
}

/// As LLVM does, this takes the value from the host's own math library.
static std::optional<APFloat> foldMath(const Expr *E,
                                       ArrayRef<APFloat> Arguments) {
#define MATH(Function, Flags)                                                  \
  if (E->Math == MathFunction::Function)                                       \
    return E->Ty->Bits == 32 ? callHost<float>(::Function##f, Arguments)       \
           : E->Ty->Bits == 64                                                 \
               ? callHost<double>(::Function, Arguments)                       \
               : callHost<long double>(::Function##l, Arguments);
#include "offloadcc/IR/Math.def"
  return std::nullopt;
}

static std::optional<APFloat> foldReals(const Expr *E,
                                        ArrayRef<APFloat> Operands) {
  const APFloat &X = Operands.front(), &Y = Operands.back();
  switch (E->K) {
  case Op::Negate:
    return -X;
  case Op::Add:
    return X + Y;
  case Op::Sub:
    return X - Y;
  case Op::Mul:
    return X * Y;
  case Op::Div:
    return X / Y;
  case Op::Math:
    return E->Ty->isFloat() ? foldMath(E, Operands) : std::nullopt;
  default:
    return std::nullopt;
  }
}

const Expr *foldConstant(Builder &B, const Expr *E) {
  auto AllAre = [&](Op K) {
    return !E->Operands.empty() &&
           all_of(E->Operands, [&](const Expr *X) { return X->K == K; });
  };
  if (AllAre(Op::Int) && (E->Ty->isInt() || E->Ty->isBool())) {
    std::optional<APInt> Value =
        foldIntegers(E->K, E->Ty, map_to_vector(E->Operands, [](const Expr *X) {
                       return APSInt(X->Bits, !X->Ty->Signed);
                     }));
    return Value ? B.integer(E->Ty, *Value) : E;
  }
  if (E->K == Op::Cast && E->Ty->isFloat() && AllAre(Op::Int)) {
    APFloat Real(semanticsOf(E->Ty));
    Real.convertFromAPInt(E->operand(0)->Bits, E->operand(0)->Ty->Signed,
                          APFloat::rmNearestTiesToEven);
    return B.real(E->Ty, Real);
  }
  if (!AllAre(Op::Float))
    return E;
  auto Reals =
      map_to_vector(E->Operands, [](const Expr *X) { return X->asFloat(); });
  if (E->isComparison())
    return B.boolean(*compare(E->K, Reals[0], Reals[1]));
  if (E->K == Op::Cast && E->Ty->isFloat())
    return B.real(E->Ty, Reals[0]);
  if (E->K == Op::Cast && E->Ty->isInt()) {
    APSInt Whole(E->Ty->Bits, !E->Ty->Signed);
    bool Exact = false;
    return Reals[0].convertToInteger(Whole, APFloat::rmTowardZero, &Exact) ==
                   APFloat::opInvalidOp
               ? E
               : B.integer(E->Ty, Whole);
  }
  std::optional<APFloat> Value = foldReals(E, Reals);
  return Value && Value->isFinite() ? B.real(E->Ty, *Value) : E;
}

} // namespace offloadcc
