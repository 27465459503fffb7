// GNU vectors, which are records of one array, and are computed element by
// element. So a map that uses them can still have lanes of its own.

#include "FunctionLowering.h"

using namespace llvm;

namespace offloadcc {

const Expr *FunctionLowering::elementOf(const Expr *Vector, const Expr *Index) {
  if (Vector->root()->K != Op::Deref)
    return B.index(B.field(Vector, 0), Index);
  // The memory seldom holds such a record, nor is it always aligned for one.
  Target.AliasesAnyType = true;
  const Type *Element = Vector->Ty->member(0)->Element;
  while (Vector->K == Op::Field &&
         Vector->operand(0)->Ty->Fields[Vector->Member].Offset == 0)
    Vector = Vector->operand(0);
  return B.deref(
      B.offset(B.cast(B.addressOf(Vector), Types.pointer(Element)), Index));
}

FunctionLowering::Values FunctionLowering::elementsOf(const Expr *Vector) {
  bool IsList = Vector->K == Op::Zero ||
                (Vector->K == Op::Aggregate && !hasEffects(Vector));
  if (!IsList)
    Vector = B.share("vector", Vector);
  const Expr *Array = B.member(Vector, 0);
  Values Elements;
  for (uint64_t I = 0; I < Array->Ty->Count; ++I)
    Elements.push_back(B.member(Array, I));
  return Elements;
}

FunctionLowering::Values FunctionLowering::heldElements(const Expr *Vector) {
  return elementsOf(B.share("vector", Vector));
}

const Expr *
FunctionLowering::vectorOf(const Type *Ty,
                           function_ref<const Expr *(unsigned)> Element) {
  const Type *Array = Ty->member(0);
  Values Elements;
  for (unsigned I = 0; I < Array->Count; ++I)
    Elements.push_back(B.cast(Element(I), Array->Element));
  return B.aggregate(Ty, B.aggregate(Array, Elements));
}

const Expr *FunctionLowering::loadVector(const Expr *Place) {
  if (Place->root()->K != Op::Deref)
    return Place;
  Place = stable({Place}).Place;
  return vectorOf(Place->Ty,
                  [&](unsigned I) { return elementOf(Place, B.i64(I)); });
}

void FunctionLowering::storeVector(const Expr *Place, const Expr *Value) {
  if (Place->root()->K != Op::Deref)
    return B.assign(Place, Value);
  Values Elements = heldElements(Value);
  // A store must not change the address of the next.
  const Expr *First = B.share("to", B.addressOf(elementOf(Place, B.i64(0))));
  for (auto [I, Element] : enumerate(Elements))
    B.assign(B.deref(B.offset(First, B.i64(static_cast<int64_t>(I)))), Element);
}

const Expr *FunctionLowering::bitsAs(const Expr *Number, const Type *To) {
  if (Number->Ty->isFloat() == To->isFloat())
    return B.cast(Number, To);
  if (Number->K == Op::Float)
    return B.integer(To, Number->Bits);
  if (Number->K == Op::Bitcast && !Number->operand(0)->Ty->isAggregate())
    return B.cast(Number->operand(0), To);
  return B.make(Op::Bitcast, To, Number);
}

const Expr *FunctionLowering::reinterpreted(const Expr *Value, const Type *To) {
  auto ElementType = [&](const Type *T) {
    return Unit.isVector(T) ? T->member(0)->Element : T;
  };
  if (Value->Ty == To)
    return Value;
  const Type *Part = ElementType(To);
  unsigned Old = ElementType(Value->Ty)->Bits, New = Part->Bits;
  const Type *OldBits = Types.intType(Old, false),
             *NewBits = Types.intType(New, false),
             *Wide = Types.intType(std::max({Old, New, 32U}), false);
  if (Old > New)
    Value = B.share("vector", Value);
  Values From = Unit.isVector(Value->Ty) ? elementsOf(Value) : Values{Value};
  auto Element = [&](unsigned I) {
    if (Old == New)
      return bitsAs(From[I], Part);
    const Expr *Bits = nullptr;
    for (unsigned Bit = I * New; Bit < (I + 1) * New; Bit += Old) {
      const Expr *Piece = B.cast(bitsAs(From[Bit / Old], OldBits), Wide);
      Piece = Old > New ? B.binary(Op::Shr, Piece, B.integer(Wide, Bit % Old))
                        : B.binary(Op::Shl, Piece, B.integer(Wide, Bit % New));
      Bits = Bits ? B.binary(Op::Or, Bits, Piece) : Piece;
    }
    return bitsAs(B.cast(Bits, NewBits), Part);
  };
  return Unit.isVector(To) ? vectorOf(To, Element) : Element(0);
}

/// C computes with nothing narrower than an `int`.
const Expr *FunctionLowering::promoted(const Expr *Element) {
  bool IsSmall = Element->Ty->isInt() && Element->Ty->Bits < 32;
  return IsSmall ? B.cast(Element, Types.intType(32, Element->Ty->Signed))
                 : Element;
}

const Expr *FunctionLowering::vectorArithmetic(const clang::BinaryOperator *E,
                                               const Expr *Left,
                                               const Expr *Right) {
  clang::BinaryOperatorKind Kind =
      E->isCompoundAssignmentOp()
          ? clang::BinaryOperator::getOpForCompoundAssignment(E->getOpcode())
          : E->getOpcode();
  const Type *Ty = type(E);
  auto Elements = [&](const Expr *Side) {
    return Unit.isVector(Side->Ty)
               ? elementsOf(Side)
               : Values(Ty->member(0)->Count, B.share("scalar", Side));
  };
  Values X = Elements(Left), Y = Elements(Right);
  return vectorOf(Ty, [&](unsigned I) {
    const Expr *A = promoted(X[I]), *C = promoted(Y[I]);
    if (E->isLogicalOp())
      return negated(B.cast(
          B.binary(Kind == clang::BO_LAnd ? Op::LogicalAnd : Op::LogicalOr,
                   B.cast(A, Types.boolType()), B.cast(C, Types.boolType())),
          Types.i32()));
    if (E->isComparisonOp())
      return negated(B.cast(arithmetic(Kind, A, C, {}), Types.i32()));
    if (A->Ty->isFloat())
      return contracted(E, arithmetic(Kind, A, C, {}));
    // The elements of a vector wrap around.
    bool MayOverflow = is_contained(
        {clang::BO_Add, clang::BO_Sub, clang::BO_Mul, clang::BO_Shl}, Kind);
    return arithmetic(
        Kind, MayOverflow ? B.cast(A, Types.intType(A->Ty->Bits, false)) : A, C,
        {});
  });
}

const Expr *FunctionLowering::vectorCast(const clang::CastExpr *E) {
  const clang::Expr *Sub = E->getSubExpr();
  switch (E->getCastKind()) {
  case clang::CK_BitCast:
    return reinterpreted(value(Sub), type(E));
  case clang::CK_NoOp:
    return value(Sub);
  case clang::CK_VectorSplat: {
    const Expr *Each = B.share("scalar", value(Sub));
    return vectorOf(type(E), [&](unsigned) { return Each; });
  }
  default:
    return nullptr;
  }
}

const Expr *FunctionLowering::vectorValue(const clang::Expr *E) {
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E))
    return E->getType()->isVectorType() ||
                   Cast->getSubExpr()->getType()->isVectorType()
               ? vectorCast(Cast)
               : nullptr;
  if (!E->getType()->isVectorType())
    return nullptr;
  const Type *Ty = type(E);
  if (const auto *List = dyn_cast<clang::InitListExpr>(E)) {
    Values Given;
    for (const Expr *Part : inOrder(List->inits(), /*Strictly=*/true))
      append_range(Given,
                   Unit.isVector(Part->Ty) ? elementsOf(Part) : Values{Part});
    return vectorOf(
        Ty, [&](unsigned I) { return I < Given.size() ? Given[I] : B.i64(0); });
  }
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E);
      Unary && Unary->isArithmeticOp() &&
      Unary->getOpcode() != clang::UO_Plus) {
    Values X = elementsOf(value(Unary->getSubExpr()));
    return vectorOf(Ty, [&](unsigned I) {
      const Expr *A = promoted(X[I]);
      if (Unary->getOpcode() == clang::UO_LNot)
        return negated(B.cast(B.binary(Op::Eq, A, B.zero(A->Ty)), Types.i32()));
      if (A->Ty->isInt())
        A = B.cast(A, Types.intType(A->Ty->Bits, false));
      return Unary->getOpcode() == clang::UO_Not
                 ? B.make(Op::Complement, A->Ty, A)
                 : negated(A);
    });
  }
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
      Binary && !Binary->isCommaOp() && !Binary->isPtrMemOp()) {
    Values Sides = inOrder({Binary->getLHS(), Binary->getRHS()});
    return vectorArithmetic(Binary, Sides[0], Sides[1]);
  }
  if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E);
      Choice && Choice->getCond()->getType()->isVectorType()) {
    Values Parts = inOrder(
        {Choice->getCond(), Choice->getTrueExpr(), Choice->getFalseExpr()});
    Values If = elementsOf(Parts[0]), Then = elementsOf(Parts[1]),
           Else = elementsOf(Parts[2]);
    return vectorOf(Ty, [&](unsigned I) {
      // OpenCL's kind of vector chooses by the sign.
      const Expr *A = promoted(If[I]);
      return B.select(
          Choice->getCond()->getType()->isExtVectorType()
              ? B.binary(Op::Lt, B.cast(A, Types.intType(A->Ty->Bits, true)),
                         B.zero(Types.intType(A->Ty->Bits, true)))
              : B.cast(A, Types.boolType()),
          Then[I], Else[I]);
    });
  }
  if (const auto *Converted = dyn_cast<clang::ConvertVectorExpr>(E)) {
    Values X = elementsOf(value(Converted->getSrcExpr()));
    return vectorOf(Ty, [&](unsigned I) { return X[I]; });
  }
  const auto *Shuffle = dyn_cast<clang::ShuffleVectorExpr>(E);
  if (!Shuffle || Shuffle->getNumSubExprs() == 2)
    return nullptr;
  Values Sides = inOrder(2, /*Strictly=*/false,
                         [&](size_t I) { return value(Shuffle->getExpr(I)); });
  Values Both = heldElements(Sides[0]);
  append_range(Both, heldElements(Sides[1]));
  return vectorOf(Ty, [&](unsigned I) {
    // An index of -1 leaves the element open.
    return Both[std::max<int64_t>(Shuffle->getShuffleMaskIdx(I).getSExtValue(),
                                  0)];
  });
}

const Expr *FunctionLowering::vectorBuiltin(const clang::CallExpr *E,
                                            StringRef Name) {
  if (Name == "nondeterministic_value" || Name.starts_with("ia32_undef"))
    return B.zero(type(E));
  if (Name.consume_front("ia32_"))
    return x86Builtin(E, Name);
  if (!Name.consume_front("elementwise_"))
    return nullptr;
  const Type *Ty = type(E);
  bool IsVector = Unit.isVector(Ty);
  const Type *Part = IsVector ? Ty->member(0)->Element : Ty;
  bool IsExtreme = Name == "min" || Name == "max";
  std::string Math = ((IsExtreme || Name == "abs" ? "f" : "") + Name).str();
  if (Part->isFloat() ? !isMathFunction(Math) || Part->Bits == 16
                      : !IsExtreme && Name != "abs")
    return nullptr;
  SmallVector<Values, 3> Arguments;
  for (const Expr *Given : inOrder(ArrayRef(E->getArgs(), E->getNumArgs())))
    Arguments.push_back(IsVector ? heldElements(Given)
                                 : Values{B.share("x", Given)});
  auto Element = [&](unsigned I) {
    Values X;
    for (const Values &Each : Arguments)
      X.push_back(promoted(Each[I]));
    if (Part->isFloat())
      return B.named(Op::Math, Math, Part, X);
    const Type *Wide = X[0]->Ty;
    if (IsExtreme)
      return B.select(B.binary(Name == "min" ? Op::Lt : Op::Gt, X[0], X[1]),
                      X[0], X[1]);
    const Expr *Negated =
        negated(B.cast(X[0], Types.intType(Wide->Bits, false)));
    return B.select(B.binary(Op::Lt, X[0], B.zero(Wide)), B.cast(Negated, Wide),
                    X[0]);
  };
  return IsVector ? vectorOf(Ty, Element) : B.cast(Element(0), Ty);
}

} // namespace offloadcc
