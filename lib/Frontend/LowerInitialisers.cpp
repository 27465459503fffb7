// An initialiser becomes one value where it can, and otherwise statements that
// fill the object in place.

#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

static bool copiesBytes(const clang::CXXConstructExpr *E) {
  const clang::CXXConstructorDecl *Constructor = E->getConstructor();
  return Constructor->isCopyOrMoveConstructor() && Constructor->isTrivial();
}

static bool fillsWithZero(const clang::InitListExpr *E) {
  return !E->hasArrayFiller() ||
         isa<clang::ImplicitValueInitExpr>(E->getArrayFiller());
}

bool FunctionLowering::mentions(const clang::Expr *E,
                                const clang::ValueDecl *D) {
  bool Found = false;
  forEachNode(E, [&](const clang::Stmt *S) {
    const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
    const auto *Member = dyn_cast<clang::MemberExpr>(S);
    Found |= (Ref && Ref->getDecl() == D) ||
             (Member && Member->getMemberDecl() == D);
  });
  return Found;
}

bool FunctionLowering::needsPlace(const clang::Expr *E) {
  E = unwrap(E);
  if (E->isGLValue())
    return false;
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
               clang::CXXStdInitializerListExpr>(E);
  if (const clang::RecordDecl *D = E->getType()->getAsRecordDecl()) {
    const auto *Class = dyn_cast<clang::CXXRecordDecl>(D);
    const clang::FieldDecl *Chosen = List->getInitializedFieldInUnion();
    if ((Class && Class->getNumBases() != 0) ||
        (Chosen && Chosen->getFieldIndex() != 0) ||
        any_of(D->fields(), [&](const clang::FieldDecl *F) {
          return F->isBitField() || !Unit.slot(D, F).Field;
        }))
      return true;
  }
  if (ReadsItself &&
      (E->getType()->isRecordType() || E->getType()->isArrayType()))
    return true;
  return !fillsWithZero(List) ||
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
    return B.zero(Ty);
  if (!Ty->isAggregate())
    return value(E->getInit(0));

  Values Members = inOrder(E->getNumInits(), /*Strictly=*/true, [&](size_t I) {
    return initialValue(E->getInit(I), Ty->member(I));
  });
  while (!Ty->Union && !Members.empty() && Members.back()->K == Op::Zero)
    Members.pop_back();
  return B.aggregate(Ty, Members);
}

const Expr *FunctionLowering::temporary(const clang::Expr *Init,
                                        StringRef Name) {
  if (!needsPlace(Init))
    return B.hold(Name, initialValue(Init, type(Init)));
  Variable *V = B.variable(Name, type(Init));
  B.declare(V);
  initialise({B.use(V)}, Init);
  return B.use(V);
}

void FunctionLowering::initialiseList(const Expr *Place,
                                      const clang::InitListExpr *E) {
  ArrayRef<const clang::Expr *> Parts = E->inits();
  if (Place->Ty->isArray()) {
    for (auto [I, Part] : enumerate(Parts))
      initialise({B.member(Place, I)}, Part);
    if (E->hasArrayFiller())
      B.emitCountedLoop(Parts.size(), Place->Ty->Count, [&](const Expr *I) {
        initialise({B.index(Place, I)}, E->getArrayFiller());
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
    for (const clang::CXXBaseSpecifier &Base : Class->bases())
      initialise(
          {subobject(Place, Unit.slot(D, Base.getType()->getAsCXXRecordDecl()),
                     type(Base.getType()))},
          Parts.consume_front());
  for (const clang::FieldDecl *F : D->fields()) {
    if (Parts.empty() || F->isUnnamedBitField() ||
        (D->isUnion() && F != E->getInitializedFieldInUnion()))
      continue;
    const clang::Expr *Part = Parts.consume_front();
    SaveAndRestore Object(Initialising, isa<clang::CXXDefaultInitExpr>(Part)
                                            ? Place
                                            : Initialising);
    if (!F->getType()->isIncompleteArrayType())
      initialise(member(Place, F), Part);
  }
}

void FunctionLowering::construct(const Expr *Place,
                                 const clang::CXXConstructExpr *E) {
  if (Place->Ty->isArray()) {
    B.emitCountedLoop(0, Place->Ty->Count,
                      [&](const Expr *I) { construct(B.index(Place, I), E); });
    return;
  }
  const clang::CXXConstructorDecl *Constructor = E->getConstructor();
  if (E->requiresZeroInitialization() && !Constructor->getParent()->isEmpty())
    B.assign(Place, B.zero(Place->Ty));
  if (Constructor->isTrivial())
    return;
  Values Arguments = inOrder(ArrayRef(E->getArgs(), E->getNumArgs()),
                             E->isListInitialization());
  Arguments.insert(Arguments.begin(), B.addressOf(Place));
  B.evaluate(
      callFunction(Constructor, Arguments, Types.voidType(), E->getExprLoc()));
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

void FunctionLowering::initialise(LValue L, const clang::Expr *E) {
  E = unwrap(E);
  const Expr *Place = L.Place;
  if (!needsPlace(E)) {
    const Expr *Value =
        initialValue(E, L.BitFieldType ? L.BitFieldType : Place->Ty);
    const clang::CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
    if (Class && !E->isGLValue())
      assignObject(Place, Value, Class);
    else
      store(L, Value);
  } else if (const auto *Cast = dyn_cast<clang::CastExpr>(E)) {
    initialise(L, Cast->getSubExpr());
  } else if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(E)) {
    construct(Place, Construct);
  } else if (const auto *Inherited =
                 dyn_cast<clang::CXXInheritedCtorInitExpr>(E)) {
    B.evaluate(callFunction(Inherited->getConstructor(), forwarded(Place),
                            Types.voidType(), E->getExprLoc()));
  } else if (const auto *List = dyn_cast<clang::InitListExpr>(E)) {
    initialiseList(Place, List);
  } else if (const auto *Update =
                 dyn_cast<clang::DesignatedInitUpdateExpr>(E)) {
    initialise(L, Update->getBase());
    initialiseList(Place, Update->getUpdater());
  } else if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(E)) {
    for (auto [F, Init] :
         zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Init)
        initialise(member(Place, F), Init);
      else
        unsupported(E, "capturing an array of variable length");
  } else if (const auto *Loop = dyn_cast<clang::ArrayInitLoopExpr>(E)) {
    if (!E->getType().isTriviallyCopyableType(Context))
      unsupported(E, "copying this array");
    B.assign(Place,
             stable(lvalue(Loop->getCommonExpr()->getSourceExpr())).Place);
  } else if (const auto *Braces =
                 dyn_cast<clang::CXXStdInitializerListExpr>(E)) {
    const Expr *Array = place(Braces->getSubExpr());
    B.assign(Place,
             B.aggregate(Place->Ty,
                         {B.addressOf(B.member(Array, 0)),
                          B.integer(Place->Ty->member(1),
                                    static_cast<int64_t>(Array->Ty->Count))}));
  }
}

} // namespace offloadcc
