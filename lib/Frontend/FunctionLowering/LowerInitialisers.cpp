// An initialiser becomes one value where it can, and otherwise statements that
// fill the object in place.

#include "../AST/WrittenSpaces.h"
#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

static bool copiesBytes(const clang::CXXConstructExpr *E) {
  const clang::CXXConstructorDecl *Constructor = E->getConstructor();
  return Constructor->isCopyOrMoveConstructor() && Constructor->isTrivial();
}

static bool fillsWithZero(ModuleLowering &Unit, const clang::InitListExpr *E) {
  const clang::Expr *Filler = E->getArrayFiller();
  if (!Filler || !isa<clang::ImplicitValueInitExpr>(Filler))
    return !Filler;
  return !holdsNullMember(Unit.zero(Filler->getType()));
}

bool FunctionLowering::mentions(const clang::Stmt *E,
                                const clang::ValueDecl *D) {
  return anyNode(E, [&](const clang::Stmt *S) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
    const auto *Member = dyn_cast<clang::MemberExpr>(S);
    return (!D && isa<clang::CXXThisExpr>(S)) || (Ref && Ref->getDecl() == D) ||
           (Member && Member->getMemberDecl() == D);
  });
}

bool FunctionLowering::needsPlace(const clang::Expr *E) {
  E = unwrap(E);
  if (E->isGLValue() || isa<clang::OpaqueValueExpr>(E) ||
      E->getType()->isVectorType())
    return false;
  if (isPassedInMemory(E->getType()) || E->getType().isDestructedType())
    return true;

  if (const auto *Cast = dyn_cast<clang::CastExpr>(E))
    return (Cast->getCastKind() == clang::CK_ConstructorConversion ||
            Cast->getCastKind() == clang::CK_NoOp) &&
           needsPlace(Cast->getSubExpr());
  if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(E))
    return !copiesBytes(Construct);
  const auto *List = dyn_cast<clang::InitListExpr>(E);
  if (!List)
    return isa<clang::LambdaExpr, clang::DesignatedInitUpdateExpr,
               clang::ArrayInitLoopExpr, clang::NoInitExpr,
               clang::CXXInheritedCtorInitExpr,
               clang::CXXStdInitializerListExpr, clang::CXXParenListInitExpr>(
        E);
  if (const clang::RecordDecl *D = E->getType()->getAsRecordDecl()) {
    const auto *Class = dyn_cast<clang::CXXRecordDecl>(D);
    const clang::FieldDecl *Chosen = List->getInitializedFieldInUnion();
    if ((Class && Class->getNumBases() != 0) ||
        (Chosen && Chosen->getFieldIndex() != 0) ||
        any_of(D->fields(), [&](const clang::FieldDecl *F) {
          return F->isBitField() || pointsToOuter(F->getType()) ||
                 !Unit.slot(D, F).Field;
        }))
      return true;
  }
  if (ReadsItself &&
      (E->getType()->isRecordType() || E->getType()->isArrayType()))
    return true;
  // An array's value cannot be held while the next one is worked out.
  if (any_of(List->inits(),
             [](auto *Part) { return Part->getType()->isArrayType(); }) &&
      List->HasSideEffects(Context))
    return true;
  return !fillsWithZero(Unit, List) ||
         any_of(List->inits(), [&](const clang::Expr *Part) {
           return isa<clang::CXXDefaultInitExpr>(Part) || needsPlace(Part);
         });
}

const Expr *FunctionLowering::initialValue(const clang::Expr *E,
                                           const Type *Ty) {
  if (const auto *Text = dyn_cast<clang::StringLiteral>(unwrap(E));
      Text && Ty->isArray())
    return Unit.characters(Text, Ty);
  return Ty->isAggregate() ? value(E) : convert(operand(E), Ty);
}

const Expr *FunctionLowering::list(const clang::InitListExpr *E) {
  const Type *Ty = type(E);
  if (E->getNumInits() == 0)
    return Unit.zero(E->getType());
  if (!Ty->isAggregate() || E->getType()->isMemberPointerType())
    return value(E->getInit(0));

  Values Members = inOrder(E->getNumInits(), /*Strictly=*/true, [&](size_t I) {
    return initialValue(E->getInit(I), Ty->member(I));
  });
  while (!Ty->Union && !Members.empty() && Members.back()->K == Op::Zero)
    Members.pop_back();
  return B.aggregate(Ty, Members);
}

const Expr *FunctionLowering::temporary(const clang::Expr *Init, StringRef Name,
                                        Lifetime Until) {
  if (!needsPlace(Init))
    return B.hold(Name, initialValue(Init, type(Init)));
  Variable *V = B.variable(Name, type(Init));
  B.declare(V);
  initialise({B.use(V)}, Init);
  B.atEndOf(Until, [&] { destroy(B.use(V), Init->getType()); });
  return B.use(V);
}

void FunctionLowering::initialiseList(const Expr *Place, const clang::Expr *E,
                                      ArrayRef<const clang::Expr *> Parts,
                                      const clang::Expr *Filler,
                                      const clang::FieldDecl *InUnion) {
  if (Place->Ty->isArray()) {
    for (auto [I, Part] : enumerate(Parts))
      initialise({B.member(Place, I)}, Part);
    if (Filler)
      B.emitCountedLoop(Parts.size(), Place->Ty->Count, [&](const Expr *I) {
        B.fullExpression([&] { initialise({B.index(Place, I)}, Filler); });
      });
    return;
  }
  const clang::RecordDecl *D = E->getType()->getAsRecordDecl();
  if (!D) {
    unsupported(E, "this initialiser");
    return;
  }
  // An update leaves the parts that it does not name as they are.
  if (none_of(Parts, IsaPred<clang::NoInitExpr>) &&
      (D->isUnion() ||
       any_of(D->fields(), [](auto *F) { return F->isBitField(); })))
    B.assign(Place, B.zero(Place->Ty));
  if (const auto *Class = dyn_cast<clang::CXXRecordDecl>(D))
    for (const clang::CXXBaseSpecifier &Base : Class->bases()) {
      const clang::CXXRecordDecl *Part = classOf(Base.getType());
      Stage Whole = {Class};
      SaveAndRestore In(BaseStage,
                        Whole.ofBase(Part, static_cast<int64_t>(
                                               Unit.slot(Class, Part).Offset)));
      initialise({directBase(Place, Class, Part)}, Parts.consume_front());
    }
  for (const clang::FieldDecl *F : D->fields()) {
    if (Parts.empty() || F->isUnnamedBitField() ||
        (D->isUnion() && F != InUnion))
      continue;
    const clang::Expr *Part = Parts.consume_front();
    SaveAndRestore Object(Initialising, isa<clang::CXXDefaultInitExpr>(Part)
                                            ? Place
                                            : Initialising);
    // One default serves every object, whatever the spaces of its members.
    std::optional<SaveAndRestore<decltype(Chosen)>> FreshChoices;
    if (isa<clang::CXXDefaultInitExpr>(Part) && Unit.Choices)
      FreshChoices.emplace(Chosen, decltype(Chosen)());
    if (!F->getType()->isIncompleteArrayType())
      initialise(member(Place, F), Part, F->getType());
  }
}

/// Clang counts a default constructor as trivial if any of its overloads is.
static bool partNeedsOverload(const clang::CXXRecordDecl *Class) {
  auto Needs = [](const auto &Part) {
    const clang::CXXRecordDecl *Of =
        Part.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    return Of && (partNeedsOverload(Of) || any_of(Of->ctors(), [](auto *F) {
                    return F->isDefaultConstructor() && isDeviceOnly(F);
                  }));
  };
  return any_of(Class->bases(), Needs) ||
         any_of(Class->fields(), [&](const auto *F) { return Needs(*F); });
}

void FunctionLowering::construct(const Expr *Place,
                                 const clang::CXXConstructExpr *E) {
  if (Place->Ty->isArray()) {
    B.emitCountedLoop(0, Place->Ty->Count, [&](const Expr *I) {
      B.fullExpression([&] { construct(B.index(Place, I), E); });
    });
    return;
  }
  const clang::CXXConstructorDecl *Constructor = E->getConstructor();
  const clang::CXXRecordDecl *Class = Constructor->getParent();
  if (Unit.Choices && Constructor->isTrivial() &&
      Constructor->isDefaultConstructor() && partNeedsOverload(Class))
    unsupported(E, "a trivial constructor that skips an '__offload' one");
  if (copiesBytes(E))
    return assignObject(Place, value(E->getArg(0)), Class);
  bool Complete =
      E->getConstructionKind() == clang::CXXConstructionKind::Complete;
  if (E->requiresZeroInitialization() && !Class->isEmpty()) {
    if (Complete)
      B.assign(Place, Unit.zero(Context.getCanonicalTagType(Class)));
    else
      zeroBase(Place, Class);
  }
  if (Constructor->isTrivial())
    return;
  Stage In = Complete ? Stage() : BaseStage;
  B.evaluate(B.valueBefore(Lifetime::Call, [&] {
    Values Arguments = inOrder(ArrayRef(E->getArgs(), E->getNumArgs()),
                               E->isListInitialization());
    Arguments.insert(Arguments.begin(), B.addressOf(Place));
    return callFunction(Constructor, Arguments, Types.voidType(),
                        E->getExprLoc(), {.In = In});
  }));
}

void FunctionLowering::assignObject(const Expr *Place, const Expr *Value,
                                    const clang::CXXRecordDecl *Class) {
  const clang::ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
  if (Class->isEmpty()) {
    B.evaluate(Value);
  } else if (Class->isUnion() || Layout.getDataSize() == Layout.getSize()) {
    B.assign(Place, Value);
  } else {
    Value = B.hold("copied", Value);
    for (size_t I = 0; I < Place->Ty->Fields.size(); ++I)
      B.assign(B.field(Place, I), B.field(Value, I));
  }
}

void FunctionLowering::initialise(LValue L, const clang::Expr *E,
                                  clang::QualType Declared) {
  SaveAndRestore Object(Constructed, L.Place);
  E = unwrap(E);
  if (needsPlace(E))
    return initialiseInPlace(L.Place, E);
  Constructed = nullptr;
  const Expr *Value =
      initialValue(E, L.BitFieldType ? L.BitFieldType : L.Place->Ty);
  const clang::CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
  if (Class && !E->isGLValue())
    assignObject(L.Place, Value, Class);
  else
    store(L, asWritten(Value, Declared));
}

void FunctionLowering::initialiseInPlace(const Expr *Place,
                                         const clang::Expr *E) {
  const auto *Comma = dyn_cast<clang::BinaryOperator>(E);
  if (const auto *Cast = dyn_cast<clang::CastExpr>(E)) {
    initialise({Place}, Cast->getSubExpr());
  } else if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(E)) {
    construct(Place, Construct);
  } else if (const auto *Call = dyn_cast<clang::CallExpr>(E)) {
    B.evaluate(call(Call, Place));
  } else if (const auto *Choice =
                 dyn_cast<clang::AbstractConditionalOperator>(E)) {
    conditional(Choice, Place);
  } else if (const auto *Statements = dyn_cast<clang::StmtExpr>(E)) {
    statementExpression(Statements, Place);
  } else if (Comma && Comma->isCommaOp()) {
    discard(Comma->getLHS());
    initialise({Place}, Comma->getRHS());
  } else if (isa<clang::ImplicitValueInitExpr>(E)) {
    B.assign(Place, Unit.zero(E->getType()));
  } else if (const auto *Inherited =
                 dyn_cast<clang::CXXInheritedCtorInitExpr>(E)) {
    B.evaluate(callFunction(Inherited->getConstructor(), forwarded(Place),
                            Types.voidType(), E->getExprLoc(),
                            {.In = BaseStage}));
  } else if (const auto *List = dyn_cast<clang::InitListExpr>(E)) {
    initialiseList(Place, List, List->inits(), List->getArrayFiller(),
                   List->getInitializedFieldInUnion());
  } else if (const auto *Parentheses =
                 dyn_cast<clang::CXXParenListInitExpr>(E)) {
    initialiseList(Place, E, Parentheses->getInitExprs(),
                   Parentheses->getArrayFiller(),
                   Parentheses->getInitializedFieldInUnion());
  } else if (const auto *Update =
                 dyn_cast<clang::DesignatedInitUpdateExpr>(E)) {
    initialise({Place}, Update->getBase());
    initialiseInPlace(Place, Update->getUpdater());
  } else if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(E)) {
    for (auto [F, Init] :
         zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Init)
        initialise(member(Place, F), Init);
      else
        unsupported(E, "capturing an array of variable length");
  } else if (const auto *Loop = dyn_cast<clang::ArrayInitLoopExpr>(E)) {
    const Expr *From =
        stable(lvalue(Loop->getCommonExpr()->getSourceExpr())).Place;
    OpaqueValues[Loop->getCommonExpr()] = From;
    B.emitCountedLoop(0, Place->Ty->Count, [&](const Expr *I) {
      SaveAndRestore Element(CopiedIndex, I);
      B.fullExpression(
          [&] { initialise({B.index(Place, I)}, Loop->getSubExpr()); });
    });
  } else if (const auto *Braces =
                 dyn_cast<clang::CXXStdInitializerListExpr>(E)) {
    const Expr *Array = place(Braces->getSubExpr());
    B.assign(Place,
             B.aggregate(Place->Ty,
                         {B.addressOf(B.member(Array, 0)),
                          B.integer(Place->Ty->member(1),
                                    static_cast<int64_t>(Array->Ty->Count))}));
  } else if (!isa<clang::NoInitExpr>(E)) {
    unsupported(E, "this initialiser");
  }
}

} // namespace offloadcc
