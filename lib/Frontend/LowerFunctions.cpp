#include "FunctionLowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

Variable *FunctionLowering::variableFor(ModuleLowering &Unit,
                                        const clang::VarDecl *D) {
  clang::QualType T = D->getType();
  const Type *Ty = Unit.type(T);
  return Unit.M.addVariable(
      {.Name = identifier(D, "unnamed"),
       .Ty = Ty,
       .Loc = Unit.location(D->getLocation()),
       .Restrict = T.isRestrictQualified() && Ty->isPointer(),
       .Volatile = T.isVolatileQualified() && !Ty->isAggregate(),
       .ReadOnly = isa<clang::ParmVarDecl>(D) && Ty->isPointer() &&
                   !Ty->Element->isPointer() && !T->isNullPtrType() &&
                   T->getPointeeType().isConstQualified(),
       .Shared = isAnnotated(D, "offloadcc.shared") && !Ty->isPointer(),
       .Align = D->getMaxAlignment() / 8});
}

void FunctionLowering::refuse(clang::SourceLocation Loc, std::string Text) {
  if (Depth > MaxNesting && !Refusals.empty())
    return;
  Stmt &S = Refusals.emplace_back();
  S.K = Stmt::Refuse;
  S.Loc = Loc.isValid() ? Unit.location(Loc) : B.Loc;
  S.Text = std::move(Text);
}

const Expr *FunctionLowering::unsupported(const clang::Stmt *S,
                                          const Twine &What) {
  const auto *E = dyn_cast<clang::Expr>(S);
  refuse(E ? E->getExprLoc() : S->getBeginLoc(),
         message(Diag::Unsupported, What.str()));
  return B.zero(E ? type(E) : Types.voidType());
}

void FunctionLowering::finish(function_ref<void()> Body) {
  B.Loc = Target.Loc;
  if (const ParseError *Error = Unit.errorIn(Source))
    refuse(Error->Loc, Error->Text);
  else
    Target.Body = B.collect(Body);
  // Code around a refusal is built on stand-ins, and is of no further use.
  if (!Refusals.empty())
    Target.Body = std::move(Refusals);
}

void FunctionLowering::bindParameters(ArrayRef<Variable *> Parameters) {
  for (auto [D, V] : zip(Source->parameters(), Parameters)) {
    Places[D] = B.use(V);
    evaluateSizes(D->getType());
  }
}

void FunctionLowering::bindLambdaCaptures(const clang::CXXMethodDecl *Call) {
  DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Fields;
  clang::FieldDecl *OuterThis = nullptr;
  Call->getParent()->getCaptureFields(Fields, OuterThis);
  const Expr *Closure = B.deref(This);
  for (auto [D, F] : Fields) {
    const Expr *Place = member(Closure, F).Place;
    if (F->getType()->isReferenceType())
      Place = B.deref(Place);
    Places[D] = D->getType()->isReferenceType() ? B.addressOf(Place) : Place;
  }
  if (OuterThis) {
    This = member(Closure, OuterThis).Place;
    if (!OuterThis->getType()->isPointerType())
      This = B.addressOf(This);
  }
}

void FunctionLowering::initialiseMembers(
    const clang::CXXConstructorDecl *Constructor) {
  const clang::CXXRecordDecl *Class = Constructor->getParent();
  if (Class->isDynamicClass())
    refuse(Constructor->getLocation(),
           message(Diag::Unsupported,
                   "constructing a class with virtual functions or bases"));
  for (const clang::CXXCtorInitializer *Init : Constructor->inits()) {
    LValue L{B.deref(This)};
    if (Init->isBaseInitializer())
      L.Place = subobject(
          L.Place, Unit.slot(Class, Init->getBaseClass()->getAsCXXRecordDecl()),
          type(clang::QualType(Init->getBaseClass(), 0)));
    else if (Init->isMemberInitializer())
      L = member(L.Place, Init->getMember());
    else if (Init->isIndirectMemberInitializer())
      for (const clang::NamedDecl *Step : Init->getIndirectMember()->chain())
        L = member(L.Place, llvm::cast<clang::FieldDecl>(Step));
    SaveAndRestore Reading(ReadsItself,
                           Init->getAnyMember() &&
                               mentions(Init->getInit(), Init->getAnyMember()));
    initialise(L, Init->getInit());
  }
}

FunctionLowering::Values FunctionLowering::forwarded(const Expr *Object) {
  Values Arguments = {B.addressOf(Object)};
  for (const clang::ParmVarDecl *P : Source->parameters())
    Arguments.push_back(Places.at(P));
  return Arguments;
}

/// What a lambda's function pointer leads to has no body in the AST.
void FunctionLowering::invokeLambda(const clang::CXXMethodDecl *Invoker) {
  const clang::CXXRecordDecl *Closure = Invoker->getParent();
  const clang::FunctionDecl *Call = Closure->getLambdaCallOperator();
  if (Closure->isGenericLambda()) {
    void *Position = nullptr;
    Call = Call->getDescribedFunctionTemplate()->findSpecialization(
        Invoker->getTemplateSpecializationArgs()->asArray(), Position);
  }
  const Expr *Object =
      B.hold("closure", B.zero(type(Context.getCanonicalTagType(Closure))));
  giveBack(callFunction(Call, forwarded(Object), Target.Result,
                        Invoker->getLocation()));
}

void FunctionLowering::giveBack(const Expr *Result) {
  if (Target.Result->isVoid())
    B.evaluate(Result);
  else
    B.emit(Stmt::Return, Result);
}

void FunctionLowering::lowerFunction() {
  finish([&] {
    ArrayRef<Variable *> Parameters = Target.Parameters;
    const auto *Method = dyn_cast<clang::CXXMethodDecl>(Source);
    if (Method && Method->isImplicitObjectMemberFunction()) {
      This = B.use(Parameters.consume_front());
      if (Method->getParent()->isLambda())
        bindLambdaCaptures(Method);
    }
    bindParameters(Parameters);
    if (const auto *Constructor = dyn_cast<clang::CXXConstructorDecl>(Source))
      initialiseMembers(Constructor);
    if (Method && Method->isLambdaStaticInvoker())
      invokeLambda(Method);
    else
      B.emit(block(Source->getBody()));
  });
  // C lets a function run off its end if nobody uses the result. CUDA does not.
  if (!Target.Result->isVoid() &&
      (Target.Body.empty() || Target.Body.back().K != Stmt::Return))
    append_range(Target.Body, B.collect([&] {
      B.emit(Stmt::Return, B.zero(Target.Result));
    }));
}

Function *FunctionLowering::lowerCallee(ModuleLowering &Unit,
                                        const clang::FunctionDecl *F) {
  const clang::FunctionDecl *Definition = nullptr;
  if (F->hasBody(Definition) && !isKernel(F))
    return Unit.function(Definition);

  Builder B(Unit.M);
  B.Loc = Unit.location(F->getLocation());
  Function *Thunk =
      B.function("call_" + identifier(F, ""), Unit.type(F->getReturnType()));
  Thunk->Description = F->getNameAsString();
  Values Arguments;
  for (const clang::ParmVarDecl *P : F->parameters()) {
    Thunk->Parameters.push_back(variableFor(Unit, P));
    Arguments.push_back(B.use(Thunk->Parameters.back()));
  }
  FunctionLowering Lowering(Unit, *Thunk, F);
  Lowering.finish([&] {
    Lowering.giveBack(
        Lowering.callFunction(F, Arguments, Thunk->Result, F->getLocation()));
  });
  return Thunk;
}

} // namespace offloadcc
