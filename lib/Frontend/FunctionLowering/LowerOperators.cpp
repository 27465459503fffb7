#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

static Op operatorFor(clang::BinaryOperatorKind Kind) {
  static const DenseMap<unsigned, Op> Table = {
      {clang::BO_Add, Op::Add}, {clang::BO_Sub, Op::Sub},
      {clang::BO_Mul, Op::Mul}, {clang::BO_Div, Op::Div},
      {clang::BO_Rem, Op::Rem}, {clang::BO_Shl, Op::Shl},
      {clang::BO_Shr, Op::Shr}, {clang::BO_And, Op::And},
      {clang::BO_Or, Op::Or},   {clang::BO_Xor, Op::Xor},
      {clang::BO_EQ, Op::Eq},   {clang::BO_NE, Op::Ne},
      {clang::BO_LT, Op::Lt},   {clang::BO_LE, Op::Le},
      {clang::BO_GT, Op::Gt},   {clang::BO_GE, Op::Ge}};
  return Table.at(Kind);
}

static bool isHalf(const Type *T) { return T->isFloat() && T->Bits == 16; }

/// Unless the processor or a flag says otherwise, Clang computes with
/// `_Float16` as with float, and does not round what one operator hands to the
/// next.
static const Expr *unrounded(const clang::ASTContext &Context,
                             const clang::Expr *Written, const Expr *Value) {
  Written = Written->IgnoreParens();
  const auto *Binary = dyn_cast<clang::BinaryOperator>(Written);
  const auto *Unary = dyn_cast<clang::UnaryOperator>(Written);
  if (Unary && Unary->getOpcode() == clang::UO_Plus)
    return unrounded(Context, Unary->getSubExpr(), Value);
  bool Computed = Binary
                      ? Binary->isAdditiveOp() || Binary->isMultiplicativeOp()
                      : Unary && Unary->getOpcode() == clang::UO_Minus;
  return Computed && isHalf(Value->Ty) && Value->K == Op::Cast &&
                 Written->getType().UseExcessPrecision(Context)
             ? Value->operand(0)
             : Value;
}

const Expr *FunctionLowering::negated(const Expr *Value) {
  return Value->K == Op::Int     ? B.integer(Value->Ty, -Value->Bits)
         : Value->K == Op::Float ? B.real(Value->Ty, -Value->asFloat())
                                 : B.make(Op::Negate, Value->Ty, Value);
}

const Expr *FunctionLowering::arithmetic(clang::BinaryOperatorKind Kind,
                                         const Expr *Left, const Expr *Right,
                                         clang::QualType Pointer) {
  Op K = operatorFor(Kind);
  if (Left->Ty->Complex || Right->Ty->Complex)
    return complexArithmetic(K, Left, Right);
  // The only other records with built-in operators are pointers to methods.
  if (Left->Ty->Fields.size() == 2)
    return K == Op::Eq ? sameMethod(Left, Right)
                       : B.negation(sameMethod(Left, Right));
  if (isHalf(Left->Ty))
    Left = B.cast(Left, Types.floatType(32));
  // An enumeration whose type is bool is not promoted.
  if (Left->Ty->isBool() && !Right->Ty->isPointer())
    Left = B.cast(Left, Types.i32());
  if (K == Op::Add && Right->Ty->isPointer())
    std::swap(Left, Right);
  if (!Left->Ty->isPointer() || (K != Op::Add && K != Op::Sub))
    return B.binary(K, Left, B.cast(Right, Left->Ty));

  // GNU C counts in bytes behind a pointer to void.
  const Type *Ty = Left->Ty;
  const Type *Counted = Types.pointer(
      Ty->Element->isVoid() ? Types.byte() : type(Pointer->getPointeeType()));
  Left = B.cast(Left, Counted);
  const Expr *Scale = extent(Pointer->getPointeeType());
  bool Scaled = Scale->asInt() != 1;
  if (Right->Ty->isPointer()) {
    const Expr *Distance =
        B.make(Op::Difference, Types.i64(), {Left, B.cast(Right, Counted)});
    return Scaled ? B.binary(Op::Div, Distance, Scale) : Distance;
  }
  if (Scaled || K == Op::Sub || Right->Ty->isBool() || Right->Ty->Bits > 64)
    Right = B.binary(Op::Mul, B.cast(Right, Types.i64()), Scale);
  if (K == Op::Sub)
    Right = negated(Right);
  return B.cast(B.offset(Left, Right), Ty);
}

bool FunctionLowering::isModification(const clang::Expr *E) {
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E))
    return Unary->isIncrementDecrementOp();
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  return Binary && Binary->isAssignmentOp();
}

FunctionLowering::LValue FunctionLowering::modify(const clang::Expr *E,
                                                  const Expr **Result) {
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
  const auto *Compound = dyn_cast<clang::CompoundAssignOperator>(E);
  const clang::Expr *Object = Binary ? Binary->getLHS() : Unary->getSubExpr();
  clang::QualType T = Object->getType();
  if (!Unit.isSupported(T) || (Unary && T->isVectorType()))
    refuseOnDevice(E->getExprLoc(),
                   message(Diag::UnsupportedType, T.getAsString()));
  else if (T->isAtomicType()) {
    const Expr *Value = modifyAtomic(E, Object);
    return {Result ? *Result = Value : Value};
  }
  const Type *Ty = type(T);

  // The right side comes first, as C++ demands.
  const Expr *New = Binary ? value(Binary->getRHS()) : nullptr;
  if (Compound)
    New = unrounded(Context, Compound->getRHS(), New);
  LValue L{nullptr};
  Block Effects = B.collect([&] {
    L = lvalue(Object);
    if (Discarded != E || !Binary || Compound)
      L = stable(L, Discarded != E && (L.BitFieldType || E->isGLValue()));
  });
  bool ReadsFirst = Compound || (Unit.M.Cxx && !isFixedPlace(L.Place));
  if (New)
    New = (hasEffects(New) && ReadsFirst) ||
                  (hasEffects(L.Place) && !New->isLiteral())
              ? heldOperand(New)
              : holdBefore(New, Effects);
  B.emit(std::move(Effects));

  if (Compound && T->isVectorType()) {
    New = vectorArithmetic(Compound, load(L), New);
  } else if (Compound) {
    const Type *Computed = type(Compound->getComputationLHSType());
    New = contracted(
        E, arithmetic(clang::BinaryOperator::getOpForCompoundAssignment(
                          Compound->getOpcode()),
                      convert(load(L), Computed), New, T));
  } else if (Unary) {
    const Expr *Old = load(L);
    if (Result && Unary->isPostfix())
      *std::exchange(Result, nullptr) = Old = B.hold("old", Old);
    const Type *Computed = Ty->Size < 4 && !isHalf(Ty) ? Types.i32() : Ty;
    const Expr *One = B.integer(Types.i32(), 1);
    New = arithmetic(Unary->isIncrementOp() ? clang::BO_Add : clang::BO_Sub,
                     B.cast(Old, Computed),
                     Ty->isPointer() ? One : convert(One, Computed), T);
  }
  New = convert(New, Ty);
  if (Binary && !Compound)
    New = asWritten(New, T);
  if (Result && !L.BitFieldType && !New->isLiteral())
    New = B.hold("assigned", New);
  store(L, New);
  if (Result)
    *Result = L.BitFieldType ? B.hold("assigned", load(L)) : New;
  return L;
}

const Expr *FunctionLowering::unary(const clang::UnaryOperator *E) {
  const clang::Expr *Sub = E->getSubExpr();
  const Type *Ty = type(E);
  switch (E->getOpcode()) {
  case clang::UO_AddrOf:
    if (E->getType()->isMemberPointerType())
      return folded(E);
    return B.cast(address(Sub), Ty);
  case clang::UO_Deref:
    return Ty->isVoid() ? B.cast(value(Sub), Ty) : load(lvalue(E));
  case clang::UO_LNot:
    return B.cast(B.negation(condition(Sub)), Ty);
  case clang::UO_Plus:
    return value(Sub);
  case clang::UO_Real:
    return convert(value(Sub), Ty);
  case clang::UO_Imag:
    if (type(Sub)->Complex)
      return B.member(B.share("z", value(Sub)), 1);
    discard(Sub);
    return B.zero(Ty);
  case clang::UO_Minus:
  case clang::UO_Not:
    break;
  default:
    return unsupported(E, "this operator");
  }
  const Expr *X = value(Sub);
  bool Minus = E->getOpcode() == clang::UO_Minus;
  if (isHalf(Ty))
    return B.cast(
        negated(B.cast(unrounded(Context, Sub, X), Types.floatType(32))), Ty);
  if (!Ty->Complex)
    return Minus ? negated(X) : B.make(Op::Complement, Ty, X);
  X = B.share("z", X);
  return B.aggregate(Ty, {Minus ? negated(B.member(X, 0)) : B.member(X, 0),
                          negated(B.member(X, 1))});
}

const Expr *FunctionLowering::logical(const clang::BinaryOperator *E) {
  bool And = E->getOpcode() == clang::BO_LAnd;
  const Expr *Left = condition(E->getLHS()), *Right = nullptr;
  if (Left->K == Op::Int)
    return (Left->asInt() != 0) == And ? condition(E->getRHS()) : Left;
  Block Effects = B.collect([&] { Right = condition(E->getRHS()); });
  if (Effects.empty())
    return B.binary(And ? Op::LogicalAnd : Op::LogicalOr, Left, Right);
  const Expr *Result = B.hold("holds", Left);
  append_range(Effects, B.collect([&] { B.assign(Result, Right); }));
  B.branch(And ? Result : B.negation(Result), std::move(Effects));
  return Result;
}

const Expr *FunctionLowering::threeWay(const clang::BinaryOperator *E) {
  Values Sides = inOrder({E->getLHS(), E->getRHS()});
  const Expr *Left = B.share("left", Sides[0]),
             *Right = B.share("right", Sides[1]);
  const clang::ComparisonCategoryInfo &Category =
      Context.CompCategories.getInfoForType(E->getType());
  auto Number = [&](const clang::ComparisonCategoryInfo::ValueInfo *Value) {
    return B.integer(type(E)->member(0), Value->getIntValue());
  };
  auto Holds = [&](clang::BinaryOperatorKind Kind) {
    return arithmetic(Kind, Left, Right, E->getLHS()->getType());
  };
  const Expr *Other = Number(Category.getGreater());
  if (Category.isPartial())
    Other =
        B.select(Holds(clang::BO_GT), Other, Number(Category.getUnordered()));
  return B.aggregate(
      type(E), B.select(Holds(clang::BO_LT), Number(Category.getLess()),
                        B.select(Holds(clang::BO_EQ),
                                 Number(Category.getEqualOrEquiv()), Other)));
}

const Expr *FunctionLowering::binary(const clang::BinaryOperator *E) {
  const clang::Expr *Left = E->getLHS(), *Right = E->getRHS();
  if (E->isCommaOp()) {
    discard(Left);
    return value(Right);
  }
  if (E->isLogicalOp())
    return B.cast(logical(E), type(E));
  if (E->isPtrMemOp())
    return dataMember(E);
  if (E->getOpcode() == clang::BO_Cmp)
    return threeWay(E);
  if (const Expr *Mode = flushingMode(E))
    return Mode;
  Values Sides = inOrder({Left, Right}, E->isShiftOp());
  // A constant test must fold, so that its dead branch is never lowered.
  if (all_of(Sides, [](const Expr *Side) { return Side->K == Op::Int; }))
    if (const Expr *Constant = folded(E))
      return Constant;
  if (!E->isComparisonOp())
    Sides = {unrounded(Context, Left, Sides[0]),
             unrounded(Context, Right, Sides[1])};
  clang::QualType Pointer =
      (Sides[0]->Ty->isPointer() ? Left : Right)->getType();
  return convert(
      contracted(E, arithmetic(E->getOpcode(), Sides[0], Sides[1], Pointer)),
      type(E));
}

} // namespace offloadcc
