// Bases, and what constructing and destroying do besides running the bodies.

#include "FunctionLowering.h"
#include "clang/AST/CXXInheritance.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using clang::CXXRecordDecl;

namespace offloadcc {

const CXXRecordDecl *classOf(clang::QualType T) {
  return (T->isPointerOrReferenceType() ? T->getPointeeType() : T)
      ->getAsCXXRecordDecl();
}

const Expr *FunctionLowering::directBase(const Expr *Object,
                                         const CXXRecordDecl *Class,
                                         const CXXRecordDecl *Base) {
  return subobject(Object, Unit.slot(Class, Base), type(Base));
}

const Expr *
FunctionLowering::base(const Expr *Object, const CXXRecordDecl *Class,
                       ArrayRef<const clang::CXXBaseSpecifier *> Path) {
  for (const clang::CXXBaseSpecifier *Step : Path) {
    const CXXRecordDecl *Base = classOf(Step->getType());
    if (Step->isVirtual()) {
      Object = stable({inMemory(Object)}).Place;
      Object = B.deref(B.offsetBytes(B.addressOf(Object),
                                     virtualBaseOffset(Object, Class, Base),
                                     type(Base)));
    } else {
      Object = directBase(Object, Class, Base);
    }
    Class = Base;
  }
  return Object;
}

const Expr *FunctionLowering::base(const Expr *Object,
                                   const clang::CastExpr *Cast) {
  return base(Object, classOf(Cast->getSubExpr()->getType()),
              {Cast->path_begin(), Cast->path_end()});
}

const Expr *FunctionLowering::basePointer(const Expr *Pointer,
                                          const CXXRecordDecl *Class,
                                          const CXXRecordDecl *Base) {
  clang::CXXBasePaths Paths;
  SmallVector<const clang::CXXBaseSpecifier *> Path;
  if (Class->isDerivedFrom(Base, Paths))
    for (const clang::CXXBasePathElement &Step : Paths.front())
      Path.push_back(Step.Base);
  return unlessNull(Pointer, [&](const Expr *From) {
    return B.addressOf(base(B.deref(From), Class, Path));
  });
}

const Expr *
FunctionLowering::unlessNull(const Expr *Pointer,
                             function_ref<const Expr *(const Expr *)> F) {
  if (Pointer->K == Op::AddressOf || Pointer == This)
    return F(Pointer);
  Pointer = B.share("object", Pointer);
  const Expr *Test = B.cast(Pointer, Types.boolType()), *Result = nullptr;
  Block Effects = B.collect([&] { Result = F(Pointer); });
  if (Effects.empty())
    return B.select(Test, Result, B.zero(Result->Ty));
  const Expr *Converted = B.hold("converted", B.zero(Result->Ty));
  append_range(Effects, B.collect([&] { B.assign(Converted, Result); }));
  B.emitIf(Test, std::move(Effects));
  return Converted;
}

int64_t FunctionLowering::baseOffset(const CXXRecordDecl *Class,
                                     const clang::CastExpr *Cast) {
  int64_t Offset = 0;
  for (const clang::CXXBaseSpecifier *Step : Cast->path()) {
    const CXXRecordDecl *Base = classOf(Step->getType());
    Offset += static_cast<int64_t>(Unit.slot(Class, Base).Offset);
    Class = Base;
  }
  return Offset;
}

const Expr *FunctionLowering::derived(const Expr *Pointer,
                                      const clang::CastExpr *Cast) {
  const CXXRecordDecl *Class = classOf(Cast->getType());
  return B.offsetBytes(Pointer, B.i64(-baseOffset(Class, Cast)), type(Class));
}

std::pair<const Expr *, Stage>
FunctionLowering::ownBase(const CXXRecordDecl *Base, bool Virtual) {
  const Stage &In = Lowered.In;
  assert(This && In.Class && "only in a constructor or destructor");
  if (!Virtual) {
    auto Offset = static_cast<int64_t>(Unit.slot(In.Class, Base).Offset);
    return {directBase(B.deref(This), In.Class, Base),
            In.ofBase(Base, In.Offset + Offset)};
  }
  int64_t Offset = In.virtualBaseOffset(Base);
  return {B.deref(B.offsetBytes(This, B.i64(Offset - In.Offset), type(Base))),
          In.ofBase(Base, Offset)};
}

void FunctionLowering::setTables() {
  const Stage &In = Lowered.In;
  auto Set = [&](auto &Self, const Expr *Object, const CXXRecordDecl *Class,
                 int64_t Offset, bool HasOwn) -> void {
    if (!Class->isDynamicClass())
      return;
    if (HasOwn)
      B.assign(tableOf(Object, Class),
               Unit.tables().table(In, Class, Offset).Address);
    const clang::ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
    for (const clang::CXXBaseSpecifier &Specifier : Class->bases())
      if (const CXXRecordDecl *Base = classOf(Specifier.getType());
          !Specifier.isVirtual())
        Self(Self, directBase(Object, Class, Base), Base,
             Offset + Layout.getBaseClassOffset(Base).getQuantity(),
             Base != Layout.getPrimaryBase());
  };
  Set(Set, B.deref(This), In.Class, In.Offset, true);
  for (const clang::CXXBaseSpecifier &Specifier : In.Class->vbases()) {
    const CXXRecordDecl *Base = classOf(Specifier.getType());
    Set(Set, ownBase(Base, /*Virtual=*/true).first, Base,
        In.virtualBaseOffset(Base), true);
  }
}

void FunctionLowering::zeroBase(const Expr *Object,
                                const CXXRecordDecl *Class) {
  for (const clang::CXXBaseSpecifier &Specifier : Class->bases())
    if (const CXXRecordDecl *Base = classOf(Specifier.getType());
        !Specifier.isVirtual())
      zeroBase(directBase(Object, Class, Base), Base);
  for (const clang::FieldDecl *F : Class->fields())
    if (!F->isZeroSize(Context) && !F->isUnnamedBitField())
      store(member(Object, F), Unit.zero(F->getType()));
}

void FunctionLowering::initialiseMembers(
    ArrayRef<clang::CXXCtorInitializer *> Initialisers) {
  const Stage &In = Lowered.In;
  bool HasTables = false;
  for (const clang::CXXCtorInitializer *Init : Initialisers) {
    LValue L{B.deref(This)};
    SaveAndRestore Part(BaseStage, In);
    if (Init->isDelegatingInitializer()) {
      HasTables = true;
    } else if (Init->isBaseInitializer()) {
      // The whole object's constructor has seen to its virtual bases.
      if (Init->isBaseVirtual() && In.Class != In.Whole)
        continue;
      if (In.Class->getNumVBases() != 0 && mentions(Init->getInit(), nullptr))
        setTables();
      std::tie(L.Place, BaseStage) = ownBase(
          Init->getBaseClass()->getAsCXXRecordDecl(), Init->isBaseVirtual());
    } else {
      if (!std::exchange(HasTables, true))
        setTables();
      if (Init->isMemberInitializer())
        L = member(L.Place, Init->getMember());
      else
        for (const clang::NamedDecl *Step : Init->getIndirectMember()->chain())
          L = member(L.Place, llvm::cast<clang::FieldDecl>(Step));
    }
    const clang::FieldDecl *F = Init->getAnyMember();
    SaveAndRestore Reading(ReadsItself, F && mentions(Init->getInit(), F));
    SaveAndRestore At(Here, Init->getSourceLocation().isValid()
                                ? Init->getSourceLocation()
                                : Here);
    B.fullExpression([&] {
      initialise(L, Init->getInit(), F ? F->getType() : clang::QualType());
    });
  }
  if (!HasTables)
    setTables();
}

void FunctionLowering::destroy(const Expr *Place, clang::QualType T, Stage In) {
  if (!T.isDestructedType())
    return;
  if (const clang::ArrayType *Array = Context.getAsArrayType(T)) {
    if (!Place->Ty->isArray())
      return;
    const Expr *Last = B.i64(static_cast<int64_t>(Place->Ty->Count) - 1);
    B.emitCountedLoop(0, Place->Ty->Count, [&](const Expr *I) {
      destroy(B.index(Place, B.binary(Op::Sub, Last, I)),
              Array->getElementType());
    });
    return;
  }
  B.evaluate(callFunction(T->getAsCXXRecordDecl()->getDestructor(),
                          {B.addressOf(Place)}, Types.voidType(), Here,
                          {.In = In}));
}

void FunctionLowering::destroyMembersAtEnd() {
  const Stage &In = Lowered.In;
  if (In.Class->isUnion())
    return;
  auto DestroyBase = [&](const clang::CXXBaseSpecifier &Base) {
    B.atEndOf(Lifetime::Scope, [&] {
      auto [Place, Part] = ownBase(classOf(Base.getType()), Base.isVirtual());
      destroy(Place, Base.getType(), Part);
    });
  };
  if (In.Class == In.Whole)
    for_each(In.Class->vbases(), DestroyBase);
  for (const clang::CXXBaseSpecifier &Base : In.Class->bases())
    if (!Base.isVirtual())
      DestroyBase(Base);
  for (const clang::FieldDecl *F : In.Class->fields())
    if (!F->isAnonymousStructOrUnion() || !F->getType()->isUnionType())
      B.atEndOf(Lifetime::Scope,
                [&] { destroy(member(B.deref(This), F).Place, F->getType()); });
  setTables();
}

} // namespace offloadcc
