// Shapes hold for every group of lanes. Many a varying value is linear or
// uniform in nearly all groups: `i % width`, `i / width`, a clamped index, a
// test for the border, an index that might wrap. Scalar code beside the vector
// code finds out whether this group is one of those.

#include "../Qualifiers/ShapeRules.h"
#include "Widener.h"

using namespace llvm;

namespace offloadcc {

using LikelyStride = std::optional<int64_t>;

static bool canProgress(const Type *T) {
  return T->isBool() || T->isPointerTo(Space::Outer) ||
         (T->isInt() && (T->Bits == 32 || T->Bits == 64));
}

/// `A + Factor * B`, within the limit that shapes have.
static LikelyStride strideOfSum(LikelyStride A, LikelyStride B,
                                LikelyStride Factor) {
  if (!A || !B || !Factor)
    return std::nullopt;
  Shape S = sum(linear(*A), linear(*B), *Factor);
  return S == Varying ? std::nullopt : LikelyStride(S.Stride);
}

/// What a shift multiplies or divides by.
static LikelyStride factorOfShift(const Expr *E) {
  int64_t Bits = E->operand(1)->asInt().value_or(-1);
  return Bits >= 0 && Bits < 31 ? LikelyStride(int64_t{1} << Bits)
                                : std::nullopt;
}

static LikelyStride sizeOfType(const Type *T) {
  return static_cast<int64_t>(T->Size);
}

LikelyStride Widener::strideOfAddress(const Expr *Place) const {
  if (Shape S = Facts.addressShape(Place); S.K != Shape::Varying)
    return S.Stride;
  if (Place->K == Op::Variable)
    return std::nullopt;
  const Expr *Whole = Place->operand(0);
  if (Place->K == Op::Index)
    return strideOfSum(strideOfAddress(Whole), strideOf(Place->operand(1)),
                       sizeOfType(Place->Ty));
  return Place->K == Op::Deref ? strideOf(Whole) : strideOfAddress(Whole);
}

LikelyStride Widener::strideOf(const Expr *E) const {
  if (!canProgress(E->Ty) || E->isCall())
    return std::nullopt;
  if (!varies(E->Ty))
    return E->Ty->Lanes.Stride;
  if (auto It = Now->Progressions.find(E->Var); It != Now->Progressions.end())
    return It->second.Stride;
  if (E->K == Op::AddressOf)
    return strideOfAddress(E->operand(0));
  if (E->Operands.empty() || E->isPlace())
    return std::nullopt;
  const Expr *First = E->operand(0), *Last = E->Operands.back();
  LikelyStride Left = strideOf(First);
  if (!Left)
    return std::nullopt;
  LikelyStride Right = E->Operands.size() > 1 ? strideOf(Last) : Left;
  if (E->K == Op::Select) {
    LikelyStride Then = strideOf(E->operand(1));
    return Then.value_or(0) != 0 || !Right ? Then : Right;
  }
  if (!Right)
    return std::nullopt;
  int64_t Span = *Left * (Lanes - 1);
  auto StaysBelow = [&](LikelyStride Bound) {
    return *Right == 0 && Span >= 0 && Bound.value_or(INT64_MAX) > 2 * Span;
  };
  switch (E->K) {
  case Op::Convert:
  case Op::Not:
  case Op::LogicalAnd:
  case Op::LogicalOr:
    return Left;
  case Op::Cast:
    return First->Ty->isPointer() == E->Ty->isPointer() ? Left : std::nullopt;
  case Op::Negate:
    return -*Left;
  case Op::Add:
  case Op::Sub:
    return strideOfSum(Left, Right, E->K == Op::Add ? 1 : -1);
  case Op::Offset:
    return strideOfSum(Left, Right, sizeOfType(E->Ty->Element));
  case Op::Mul:
    return *Left == 0 && *Right == 0 ? 0
           : Last->asInt()           ? strideOfSum(0, Left, Last->asInt())
                                     : strideOfSum(0, Right, First->asInt());
  case Op::Shl:
    return strideOfSum(0, Left, factorOfShift(E));
  case Op::Shr:
    return factorOfShift(E) && StaysBelow(factorOfShift(E)) ? LikelyStride(0)
                                                            : std::nullopt;
  case Op::Div:
    return StaysBelow(Last->asInt()) ? LikelyStride(0) : std::nullopt;
  case Op::Rem:
  case Op::And:
    return E->Ty->isInt() && StaysBelow(Last->asInt()) ? Left : std::nullopt;
  default:
    return E->isComparison() && First->Ty->isInt() ? LikelyStride(0)
                                                   : std::nullopt;
  }
}

/// Either may be null, which stands for true.
const Expr *Widener::both(const Expr *Left, const Expr *Right) {
  if (!Left || !Right || sameExpr(Left, Right))
    return Left ? Left : Right;
  return B.binary(Op::LogicalAnd, Left, Right);
}

const Expr *Widener::word(int64_t Value) {
  return B.integer(Types.u64(), Value);
}

const Expr *Widener::inType(const Progression &P, const Type *T) {
  return B.cast(P.First, T->Plain);
}

Widener::Progression Widener::unwrapped(const Expr *E) {
  Progression P = progression(E);
  const Type *T = E->Ty->Plain;
  const Expr *First = B.share("first", inType(P, T));
  P.First = B.cast(First, Types.u64());
  if (P.Stride == 0)
    return P;
  APSInt Limit = P.Stride > 0 ? APSInt::getMaxValue(T->Bits, !T->Signed)
                              : APSInt::getMinValue(T->Bits, !T->Signed);
  APInt Span = APInt(64, P.Stride * (Lanes - 1), true).trunc(T->Bits);
  P.Holds = both(P.Holds, B.binary(P.Stride > 0 ? Op::Le : Op::Ge, First,
                                   B.integer(T, APInt(Limit) - Span)));
  return P;
}

Widener::Progression Widener::extended(const Expr *E) {
  // A signed sum does not overflow in a lane that computes it.
  if (!varies(E->Ty) || !E->Ty->Signed || B.M.Wraps ||
      (E->K != Op::Add && E->K != Op::Sub))
    return unwrapped(E);
  Progression Left = extended(E->operand(0)), Right = extended(E->operand(1));
  return {B.binary(E->K, Left.First, Right.First),
          E->K == Op::Add ? Left.Stride + Right.Stride
                          : Left.Stride - Right.Stride,
          both(Left.Holds, Right.Holds)};
}

Widener::Progression Widener::divided(const Expr *E) {
  Progression P = unwrapped(E->operand(0));
  const Type *T = E->Ty->Plain, *Unsigned = Types.intType(T->Bits, false);
  const Expr *Divisor = nullptr;
  if (E->K == Op::Shr) {
    Divisor = B.integer(T, factorOfShift(E).value_or(1));
  } else {
    Progression Right = progression(E->operand(1));
    P.Holds = both(P.Holds, Right.Holds);
    if (E->K == Op::And)
      Right.First = B.binary(Op::Add, Right.First, word(1));
    Divisor = B.share("divisor", inType(Right, T));
  }
  const Expr *Positive = B.binary(Op::Gt, Divisor, B.zero(T));
  const Expr *First = inType(P, Unsigned), *By = B.cast(Divisor, Unsigned);
  const Expr *One = B.integer(Unsigned, 1), *Rest = nullptr;
  if (E->K == Op::And) {
    const Expr *Bits = B.binary(Op::Sub, By, One);
    Rest = B.binary(Op::And, First, Bits);
    P.Holds = both(P.Holds, B.binary(Op::Eq, B.binary(Op::And, By, Bits),
                                     B.zero(Unsigned)));
  } else {
    if (Divisor->asInt().value_or(0) <= 0)
      By = B.hold("divisor", B.select(Positive, By, One));
    Rest = B.binary(Op::Rem, First, By);
    if (T->Signed)
      P.Holds = both(P.Holds, B.binary(Op::Ge, inType(P, T), B.zero(T)));
  }
  Rest = B.hold("rest", Rest);
  const Expr *Span = B.integer(Unsigned, P.Stride * (Lanes - 1));
  P.Holds = both(both(P.Holds, Positive),
                 B.binary(Op::Gt, B.binary(Op::Sub, By, Rest), Span));
  if (E->K == Op::Rem || E->K == Op::And)
    return {B.cast(Rest, Types.u64()), P.Stride, P.Holds};
  return {B.cast(B.binary(Op::Div, First, By), Types.u64()), 0, P.Holds};
}

Widener::Progression Widener::compared(const Expr *E) {
  const Type *T = E->operand(0)->Ty;
  bool Orders = E->K != Op::Eq && E->K != Op::Ne;
  auto Side = [&](unsigned I) {
    return Orders ? unwrapped(E->operand(I)) : progression(E->operand(I));
  };
  Progression Left = Side(0), Right = Side(1);
  auto At = [&](int64_t Lane) {
    auto Of = [&](const Progression &P) {
      return B.cast(B.binary(Op::Add, P.First, word(P.Stride * Lane)),
                    T->Plain);
    };
    return B.binary(E->K, Of(Left), Of(Right));
  };
  const Expr *Holds = both(Left.Holds, Right.Holds);
  if (Left.Stride == Right.Stride && (!Orders || Left.Stride == 0))
    return {At(0), 0, Holds};
  if (Orders) {
    const Expr *First = B.hold("first", At(0));
    return {First, 0, both(Holds, B.binary(Op::Eq, First, At(Lanes - 1)))};
  }
  // The side that grows faster must not catch up within the group.
  if (Left.Stride < Right.Stride)
    std::swap(Left, Right);
  const Type *Unsigned = Types.intType(T->Bits, false);
  const Expr *Lead =
      B.cast(B.binary(Op::Sub, Right.First, Left.First), Unsigned);
  const Expr *Gain =
      B.integer(Unsigned, (Left.Stride - Right.Stride) * (Lanes - 1));
  return {B.boolean(E->K == Op::Ne), 0,
          both(Holds, B.binary(Op::Gt, Lead, Gain))};
}

Widener::Progression Widener::chosen(const Expr *E, int64_t Wanted) {
  Progression Test = progression(E->operand(0)), Arms[2];
  const Expr *Then = B.share("first", Test.First);
  for (unsigned I : {0, 1})
    if (strideOf(E->operand(I + 1)) == Wanted)
      Arms[I] = progression(E->operand(I + 1));
  for (unsigned I : {0, 1})
    if (!Arms[1 - I].First)
      return {Arms[I].First, Wanted,
              both(both(Test.Holds, I == 0 ? Then : B.negation(Then)),
                   Arms[I].Holds)};
  return {B.select(Then, Arms[0].First, Arms[1].First), Wanted,
          both(Test.Holds, both(Arms[0].Holds, Arms[1].Holds))};
}

Widener::Progression Widener::progressionOfPlace(const Expr *Place) {
  if (Shape S = Facts.addressShape(Place); S.K != Shape::Varying)
    return {place(Place), S.Stride, nullptr};
  const Expr *Whole = Place->operand(0);
  Progression P =
      Place->K == Op::Deref ? progression(Whole) : progressionOfPlace(Whole);
  if (Place->K != Op::Index) {
    P.First = Place->K == Op::Deref ? B.deref(P.First)
                                    : B.field(P.First, Place->Member);
    return P;
  }
  Progression I = progression(Place->operand(1));
  return {B.index(P.First, inType(I, Place->operand(1)->Ty)),
          P.Stride + I.Stride * static_cast<int64_t>(Place->Ty->Size),
          both(P.Holds, I.Holds)};
}

Widener::Progression Widener::progression(const Expr *E) {
  const Type *Held = E->Ty->isInt() ? Types.u64() : E->Ty->Plain;
  LikelyStride Known = strideOf(E);
  if (!Known)
    reportFatalInternalError("a value with no stride has no progression");
  int64_t Step = *Known;
  if (!varies(E->Ty))
    return {B.cast(value(E), Held), Step, nullptr};
  if (E->Var)
    return Now->Progressions.at(E->Var);
  if (E->isComparison())
    return compared(E);
  const Expr *First = E->operand(0);
  switch (E->K) {
  case Op::AddressOf: {
    Progression P = progressionOfPlace(First);
    return {B.addressOf(P.First), Step, P.Holds};
  }
  case Op::Select:
    return chosen(E, Step);
  case Op::Div:
  case Op::Rem:
  case Op::Shr:
  case Op::And:
    return divided(E);
  default:
    break;
  }
  bool Widens =
      E->K == Op::Cast && First->Ty->isInt() && First->Ty->Bits < E->Ty->Bits;
  Progression Left = Widens ? extended(First) : progression(First);
  if (E->K == Op::Cast || E->K == Op::Convert)
    return {B.cast(Left.First, Held), Step, Left.Holds};
  if (E->Operands.size() == 1)
    return {B.make(E->K, Held, Left.First), Step, Left.Holds};
  const Expr *Last = E->operand(1);
  Progression Right = progression(Last);
  return {E->K == Op::Offset ? B.offset(Left.First, inType(Right, Last->Ty))
                             : B.binary(E->K, Left.First, Right.First),
          Step, both(Left.Holds, Right.Holds)};
}

void Widener::declareProgression(const Stmt &S) {
  Now->Progressions.erase(S.Var);
  if (!varies(S.Var->Ty) || S.Operands.empty() ||
      Now->Addressed.contains(S.Var) || !strideOf(S.operand(0)))
    return;
  Progression P = progression(S.operand(0));
  SmallVector<const Stmt *, 2> Later = Now->Assignments.lookup(S.Var);
  Now->Progressions[S.Var] = P;
  if (any_of(Later, [&](const Stmt *Each) {
        return Each->Masked || strideOf(Each->operand(1)) != P.Stride;
      })) {
    Now->Progressions.erase(S.Var);
    return;
  }
  P.First = B.hold(S.Var->Name + "_first", P.First);
  if (P.Holds || !Later.empty())
    P.Holds =
        B.hold(S.Var->Name + "_regular", P.Holds ? P.Holds : B.boolean(true));
  Now->Progressions[S.Var] = P;
}

Block Widener::assignProgression(const Stmt &S) {
  auto It = Now->Progressions.find(S.operand(0)->Var);
  if (It == Now->Progressions.end())
    return {};
  return B.collect([&, Old = It->second] {
    if (strideOf(S.operand(1)) != Old.Stride)
      return B.assign(Old.Holds, B.boolean(false));
    Progression New = progression(S.operand(1));
    const Expr *First = B.hold("first", New.First);
    B.assign(Old.Holds, New.Holds ? New.Holds : B.boolean(true));
    B.assign(Old.First, First);
  });
}

} // namespace offloadcc
