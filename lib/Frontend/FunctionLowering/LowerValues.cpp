#include "../AST/WrittenSpaces.h"
#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

const clang::Expr *FunctionLowering::unwrap(const clang::Expr *E) {
  for (;;) {
    E = E->IgnoreParens();
    const auto *List = dyn_cast<clang::InitListExpr>(E);
    if (const auto *Full = dyn_cast<clang::ExprWithCleanups>(E))
      E = Full->getSubExpr();
    else if (const auto *Bound = dyn_cast<clang::CXXBindTemporaryExpr>(E))
      E = Bound->getSubExpr();
    else if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(E))
      E = Default->getExpr();
    else if (const auto *Member = dyn_cast<clang::CXXDefaultInitExpr>(E))
      E = Member->getExpr();
    else if (const auto *Substituted =
                 dyn_cast<clang::SubstNonTypeTemplateParmExpr>(E))
      E = Substituted->getReplacement();
    else if (const auto *Rewritten =
                 dyn_cast<clang::CXXRewrittenBinaryOperator>(E))
      E = Rewritten->getSemanticForm();
    else if (const auto *Name = dyn_cast<clang::PredefinedExpr>(E))
      E = Name->getFunctionName();
    else if (List && List->getNumInits() == 1 &&
             (List->isTransparent() || List->isStringLiteralInit()))
      E = List->getInit(0);
    else if (isa<clang::ConstantExpr>(E) && !E->getType()->isScalarType())
      E = llvm::cast<clang::ConstantExpr>(E)->getSubExpr();
    else
      return Unit.Choices ? choose(E) : E;
  }
}

const Expr *FunctionLowering::folded(const clang::Expr *E) {
  clang::Expr::EvalResult Result;
  if (E->isValueDependent() || !E->EvaluateAsRValue(Result, Context) ||
      Result.HasSideEffects)
    return nullptr;
  return Unit.constant(Result.Val, E->getType());
}

const Expr *FunctionLowering::condition(const clang::Expr *E) {
  // A dead branch must not be reached, since a target may lack what it uses.
  if (const Expr *Constant = E->isPRValue() ? folded(E) : nullptr;
      Constant && Constant->K == Op::Int)
    return B.cast(Constant, Types.boolType());
  return convert(value(E), Types.boolType());
}

const Expr *FunctionLowering::operand(const clang::Expr *E) {
  if (E->isGLValue())
    return address(E);
  if (!isPassedInMemory(E->getType()))
    return value(E);
  // The host's callee destroys one that is marked `trivial_abi`, as its last
  // act.
  return E->getType()->getAsRecordDecl()->isParamDestroyedInCallee()
             ? B.addressOf(temporary(E, "argument", Lifetime::Call))
             : address(E);
}

const Expr *FunctionLowering::requireOuter(const Expr *Pointer) {
  return B.make(Op::Convert, Pointer->Ty, Pointer);
}

const Expr *FunctionLowering::asWritten(const Expr *Value, clang::QualType T) {
  return !T.isNull() && Value->Ty->isPointer() && pointsToOuter(T)
             ? requireOuter(Value)
             : Value;
}

void FunctionLowering::discard(const clang::Expr *E, bool EvenIfPure) {
  E = unwrap(E);
  SaveAndRestore Unused(Discarded, E);
  const auto *Cast = dyn_cast<clang::CastExpr>(E);
  const auto *Binary = dyn_cast<clang::BinaryOperator>(E);
  bool MakesObject = E->isPRValue() && isPassedInMemory(E->getType());
  if (!EvenIfPure && !MakesObject && !isa<clang::StmtExpr>(E) &&
      !E->HasSideEffects(Context))
    return;
  if (MakesObject) {
    temporary(E, "temporary");
  } else if (Cast && Cast->getCastKind() != clang::CK_Dynamic) {
    discard(Cast->getSubExpr());
  } else if (Binary && Binary->isCommaOp()) {
    discard(Binary->getLHS());
    discard(Binary->getRHS());
  } else if (Binary && Binary->isLogicalOp()) {
    const Expr *Left = condition(Binary->getLHS());
    B.branch(Binary->getOpcode() == clang::BO_LAnd ? Left : B.negation(Left),
             B.collect([&] { discard(Binary->getRHS()); }));
  } else if (isModification(E)) {
    modify(E, nullptr);
  } else if (const auto *Choice =
                 dyn_cast<clang::AbstractConditionalOperator>(E)) {
    conditional(Choice);
  } else {
    B.evaluate(E->isGLValue() ? B.addressOf(place(E)) : value(E));
  }
}

bool FunctionLowering::isFixedPlace(const Expr *Place) const {
  if (Place->K == Op::Deref)
    return Place->operand(0) == This;
  return Place->Operands.empty() ||
         ((Place->K == Op::Field ||
           (Place->K == Op::Index && Place->operand(1)->isLiteral())) &&
          isFixedPlace(Place->operand(0)));
}

const Expr *FunctionLowering::holdBefore(const Expr *Value, Statements Later) {
  bool Fixed = Value->isLiteral() || Value->Ty->isArray() || Value == This ||
               (Value->K == Op::AddressOf && isFixedPlace(Value->operand(0)));
  bool Harmless = !hasEffects(Value) && all_of(Later, [](const Stmt &S) {
    return S.K == Stmt::Declare && none_of(S.Operands, hasEffects);
  });
  return Later.empty() || Fixed || Harmless ? Value : heldOperand(Value);
}

FunctionLowering::Values
FunctionLowering::inOrder(size_t Count, bool Strictly,
                          function_ref<const Expr *(size_t)> Lower) {
  Values Done;
  // The operands that a statement could still change.
  SmallVector<size_t> Open;
  while (Done.size() < Count) {
    const Expr *Next = nullptr;
    bool IsHeld = false;
    Block Effects = B.collect([&] {
      Next = Lower(Done.size());
      // In C++ the first call must also come before what the others read.
      bool Competes = !Done.empty() || (Unit.M.Cxx && Count > 1);
      IsHeld = Strictly && Competes && hasEffects(Next) && !Next->Ty->isArray();
      if (IsHeld)
        Next = B.hold("operand", Next);
    });
    if (!Effects.empty())
      llvm::erase_if(Open, [&](size_t I) {
        const Expr *Earlier = Done[I];
        Done[I] = holdBefore(Earlier, Effects);
        return Done[I] != Earlier;
      });
    B.emit(std::move(Effects));
    if (!Next->isLiteral() && !IsHeld)
      Open.push_back(Done.size());
    Done.push_back(Next);
  }
  return Done;
}

FunctionLowering::Values
FunctionLowering::inOrder(ArrayRef<const clang::Expr *> List, bool Strictly) {
  return inOrder(List.size(), Strictly,
                 [&](size_t I) { return operand(List[I]); });
}

const Expr *
FunctionLowering::conditional(const clang::AbstractConditionalOperator *E,
                              const Expr *Into, bool Read) {
  bool Unused = Into || Discarded == E || E->getType()->isVoidType();
  if (const auto *Short = dyn_cast<clang::BinaryConditionalOperator>(E)) {
    const clang::Expr *Common = Short->getCommon();
    const Expr *Held =
        (Common->isGLValue() && !Read) || isPassedInMemory(Common->getType())
            ? stable(lvalue(Common), true).Place
            : B.hold("tested", value(Common));
    OpaqueValues[Short->getOpaqueValue()] = Held;
  }
  const Type *Ty = E->isGLValue() && !Read ? Types.pointer(type(E)) : type(E);
  auto Arm = [&](const clang::Expr *Chosen) -> const Expr * {
    if (!Unused && !Chosen->getType()->isVoidType())
      return B.cast(Read ? value(Chosen) : operand(Chosen), Ty);
    if (Into && !Chosen->getType()->isVoidType())
      initialise({Into}, Chosen);
    else
      discard(Chosen);
    return B.zero(Ty);
  };
  const Expr *Condition = condition(E->getCond());
  if (Condition->K == Op::Int)
    return Arm(Condition->asInt() == 0 ? E->getFalseExpr() : E->getTrueExpr());

  const Expr *IfTrue = nullptr, *IfFalse = nullptr;
  Block Then = B.collect([&] { IfTrue = Arm(E->getTrueExpr()); });
  Block Else = B.collect([&] { IfFalse = Arm(E->getFalseExpr()); });
  if (Unused) {
    B.branch(Condition, std::move(Then), std::move(Else));
    return B.zero(Ty);
  }
  if (Then.empty() && Else.empty())
    return B.select(Condition, IfTrue, IfFalse);

  Variable *Result = B.variable("chosen", Ty);
  B.declare(Result);
  append_range(Then, B.collect([&] { B.assign(B.use(Result), IfTrue); }));
  append_range(Else, B.collect([&] { B.assign(B.use(Result), IfFalse); }));
  B.branch(Condition, std::move(Then), std::move(Else));
  return B.use(Result);
}

const Expr *FunctionLowering::statementExpression(const clang::StmtExpr *E,
                                                  const Expr *Into) {
  const clang::CompoundStmt *Body = E->getSubStmt();
  if (!Into && (E->getType()->isVoidType() || Discarded == E)) {
    statement(Body);
    return B.zero(type(E));
  }
  if (!Into) {
    Into = B.use(B.variable("value", type(E)));
    B.declare(Into->Var);
  }
  B.emitScope(B.scope([&] {
    for (const clang::Stmt *S : drop_end(Body->body()))
      statement(S);
    if (const auto *Last = dyn_cast<clang::Expr>(Body->body_back()))
      B.fullExpression([&] {
        if (needsPlace(Last))
          initialise({Into}, Last);
        else
          B.assign(Into, value(Last));
      });
    else
      unsupported(Body->body_back(), "a label on the value of a statement");
  }));
  return Into;
}

const Expr *FunctionLowering::cast(const clang::CastExpr *E) {
  const clang::Expr *Sub = E->getSubExpr();
  if (const auto *Written = dyn_cast<clang::ExplicitCastExpr>(E))
    evaluateSizes(Written->getTypeAsWritten());
  const Type *Ty = type(E);
  switch (E->getCastKind()) {
  case clang::CK_LValueToRValue:
    if (Sub->getType()->isAtomicType() && Unit.isSupported(Sub->getType()))
      return atomicValue(Sub);
    if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(unwrap(Sub)))
      // C's `const int n = 8` is a count that lanes need to know.
      if (Context.getLangOpts().CPlusPlus
              ? Ref->isNonOdrUse() && !Places.contains(Ref->getDecl())
              : Ty->isInt())
        if (const Expr *Constant = folded(E))
          return Constant;
    return value(Sub);
  case clang::CK_AtomicToNonAtomic:
  case clang::CK_NonAtomicToAtomic:
  case clang::CK_ConstructorConversion:
  case clang::CK_UserDefinedConversion:
    return value(Sub);
  case clang::CK_ToVoid:
  case clang::CK_NullToPointer:
  case clang::CK_NullToMemberPointer:
    discard(Sub);
    return Unit.zero(E->getType());
  case clang::CK_MemberPointerToBoolean:
  case clang::CK_BaseToDerivedMemberPointer:
  case clang::CK_DerivedToBaseMemberPointer:
    return memberPointerCast(E);
  case clang::CK_FunctionToPointerDecay:
    return address(Sub);
  case clang::CK_ArrayToPointerDecay: {
    const Expr *Array = inMemory(place(Sub));
    bool Indexable = Array->Ty->isArray() && Array->Ty->Element == Ty->Element;
    return B.cast(B.addressOf(Indexable ? B.member(Array, 0) : Array), Ty);
  }
  case clang::CK_LValueToRValueBitCast:
    return B.make(Op::Bitcast, Ty, value(Sub));
  case clang::CK_ToUnion: {
    const clang::FieldDecl *F = E->getTargetUnionField();
    const Expr *Union = B.hold("temporary", B.zero(Ty));
    store(member(Union, F), value(Sub));
    return Union;
  }
  case clang::CK_UncheckedDerivedToBase:
  case clang::CK_DerivedToBase:
  case clang::CK_BaseToDerived: {
    if (!Ty->isPointer())
      return base(place(Sub), E);
    auto Convert = [&](const Expr *From) {
      return E->getCastKind() == clang::CK_BaseToDerived
                 ? derived(From, E)
                 : B.addressOf(base(B.deref(From), E));
    };
    return E->getCastKind() == clang::CK_UncheckedDerivedToBase
               ? Convert(value(Sub))
               : unlessNull(value(Sub), Convert);
  }
  case clang::CK_Dynamic:
    return dynamicCast(E);
  default:
    return conversion(E);
  }
}

const Expr *FunctionLowering::value(const clang::Expr *E) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  // `__builtin_LINE()` in a default argument means the line of the call.
  if (isa<clang::CXXDefaultArgExpr, clang::ConstantExpr>(E) && E->isPRValue() &&
      !isPassedInMemory(E->getType()))
    if (const Expr *Constant = folded(E))
      return Constant;
  E = unwrap(E);
  if (Depth > MaxNesting || !Unit.isSupported(E->getType())) {
    if (Depth > MaxNesting)
      refuse(E->getExprLoc(), message(Diag::TooDeep, MaxNesting));
    else
      refuseOnDevice(E->getExprLoc(), message(Diag::UnsupportedType,
                                              E->getType().getAsString()));
    return B.zero(type(E));
  }
  floatOptions(E);
  if (const auto *Text = dyn_cast<clang::StringLiteral>(E))
    return Unit.characters(Text, type(E));
  if (const auto *Opaque = dyn_cast<clang::OpaqueValueExpr>(E);
      Opaque && OpaqueValues.contains(Opaque))
    return OpaqueValues[Opaque];
  if (isModification(E)) {
    const Expr *Result = nullptr;
    modify(E, &Result);
    return Result;
  }
  if (const auto *Member = dyn_cast<clang::MemberExpr>(E))
    if (const auto *Named =
            dyn_cast<clang::EnumConstantDecl>(Member->getMemberDecl())) {
      discard(Member->getBase());
      return Unit.constant(clang::APValue(Named->getInitVal()), E->getType());
    }
  // A bit-field has no address, and a packed member none that is aligned.
  if (E->isGLValue() && E->getType()->isScalarType()) {
    if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E))
      return conditional(Choice, nullptr, /*Read=*/true);
    if (const auto *Comma = dyn_cast<clang::BinaryOperator>(E);
        Comma && Comma->isCommaOp())
      return binary(Comma);
  }
  if (E->isGLValue() || isa<clang::CompoundLiteralExpr>(E) ||
      (isa<clang::MemberExpr, clang::ArraySubscriptExpr>(E) && !folded(E)))
    return load(lvalue(E));
  if (needsPlace(E))
    return temporary(E, "temporary");
  if (const Expr *Vector = vectorValue(E))
    return Vector;
  if (const auto *Explicit = dyn_cast<clang::ExplicitCastExpr>(E))
    return asWritten(cast(Explicit), Explicit->getTypeAsWritten());
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E))
    return cast(Cast);
  if (const auto *Unary = dyn_cast<clang::UnaryOperator>(E))
    return unary(Unary);
  if (const auto *Binary = dyn_cast<clang::BinaryOperator>(E))
    return binary(Binary);
  if (const auto *Choice = dyn_cast<clang::AbstractConditionalOperator>(E))
    return conditional(Choice);
  if (const auto *Call = dyn_cast<clang::CallExpr>(E))
    return call(Call);
  if (const auto *List = dyn_cast<clang::InitListExpr>(E))
    return list(List);
  if (const auto *Copy = dyn_cast<clang::CXXConstructExpr>(E))
    return value(Copy->getArg(0));
  if (const auto *Statements = dyn_cast<clang::StmtExpr>(E))
    return statementExpression(Statements);
  if (const auto *Atomic = dyn_cast<clang::AtomicExpr>(E))
    return atomicBuiltin(Atomic);
  if (const auto *Next = dyn_cast<clang::VAArgExpr>(E))
    return nextVariadic(Next->getSubExpr(), type(E));
  if (isa<clang::CXXThisExpr>(E))
    return Initialising ? B.addressOf(Initialising) : self(type(E));
  if (isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(E))
    return Unit.zero(E->getType());
  if (isa<clang::ArrayInitIndexExpr>(E))
    return B.cast(CopiedIndex ? CopiedIndex : B.i64(0), type(E));
  if (const auto *New = dyn_cast<clang::CXXNewExpr>(E))
    return newExpression(New);
  if (const auto *Delete = dyn_cast<clang::CXXDeleteExpr>(E)) {
    deleteExpression(Delete);
    return B.zero(type(E));
  }
  if (const auto *Throw = dyn_cast<clang::CXXThrowExpr>(E)) {
    throwExpression(Throw);
    return B.zero(type(E));
  }
  if (const Expr *Constant = folded(E))
    return Constant;
  if (const auto *Size = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(E))
    return sizeOf(Size);
  return unsupported(E, "this expression");
}

} // namespace offloadcc
