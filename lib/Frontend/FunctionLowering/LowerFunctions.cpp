#include "../AST/WrittenSpaces.h"
#include "FunctionLowering.h"
#include "clang/AST/ASTLambda.h"

using namespace llvm;

namespace offloadcc {

Variable *FunctionLowering::variableFor(ModuleLowering &Unit,
                                        const clang::VarDecl *D) {
  clang::QualType T = D->getType();
  const Type *Ty = Unit.type(T);
  if (isa<clang::ParmVarDecl>(D) && isPassedInMemory(T))
    Ty = Unit.M.Types.pointer(Ty);
  return Unit.M.addVariable(
      {.Name = identifier(D),
       .Ty = Ty,
       .Loc = Unit.location(D->getLocation()),
       .Restrict = T.isRestrictQualified() && Ty->isPointer(),
       .Volatile = T.isVolatileQualified() && !Ty->isAggregate(),
       .ReadOnly = isa<clang::ParmVarDecl>(D) && Ty->isPointer() &&
                   !Ty->Element->isPointer() && T->isPointerOrReferenceType() &&
                   T->getPointeeType().isConstQualified(),
       .Shared = isAnnotated(D, "offloadcc.shared") && !Ty->isPointer(),
       .Align = D->getMaxAlignment() / 8});
}

void FunctionLowering::refuse(clang::SourceLocation Loc, std::string Text) {
  ++FirmRefusals;
  refuseOnDevice(Loc, std::move(Text));
}

void FunctionLowering::refuseOnDevice(clang::SourceLocation Loc,
                                      std::string Text) {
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
  unsupported(E ? E->getExprLoc() : S->getBeginLoc(), What);
  return B.zero(E ? type(E) : Types.voidType());
}

void FunctionLowering::finish(clang::SourceRange Range,
                              const clang::Stmt *Whole,
                              function_ref<void()> Body) {
  B.Loc = Target.Loc;
  startFloatRules();
  const ParseError *Error = Parsed.errorIn(Range);
  if (Error && !(isProbing() && Parsed.Body))
    refuse(Error->Loc, Error->Text);
  else if (!Parsed.Body && ModuleLowering::definitionOf(Lowered.Source))
    unsupported(Source->getLocation(), "code with an error");
  else
    Target.Body = B.collect([&] {
      B.emit(B.scope(Body));
      if (!isProbing() || !Whole)
        return;
      if (!Target.InLibrary)
        probeUnreached(Whole, /*IsHostCode=*/false);
      emitProbes();
    });
  if (!Refusals.empty() && FirmRefusals == 0 && !Interface && Unit.callsHost())
    Unit.leaveToHost(
        &Target, {.Callee = Source,
                  .IsCallable = hasThunk(Lowered) && !Source->isVariadic()});
  // Code around a refusal is built on stand-ins, and is of no further use,
  // unless the cause may be a type that a later round puts right.
  if (!Refusals.empty() && !(isProbing() && !Target.Body.empty()))
    Target.Body = std::move(Refusals);
  dropFoldedReals();
}

void FunctionLowering::bindParameters(ArrayRef<Variable *> Parameters) {
  for (auto [D, V] : zip(Source->parameters(), Parameters)) {
    Places[D] = isPassedInMemory(D->getType()) && V->Ty->isPointer()
                    ? B.deref(B.use(V))
                    : B.use(V);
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
      Place = B.deref(
          B.cast(Place, Types.pointer(type(F->getType()->getPointeeType()))));
    Places[D] = D->getType()->isReferenceType() ? B.addressOf(Place) : Place;
  }
  if (OuterThis) {
    This = member(Closure, OuterThis).Place;
    if (!OuterThis->getType()->isPointerType())
      This = B.addressOf(This);
  }
}

FunctionLowering::Values FunctionLowering::forwarded(const Expr *Object) {
  Values Arguments;
  if (Object)
    Arguments.push_back(B.addressOf(Object));
  for (const clang::ParmVarDecl *P : Source->parameters())
    Arguments.push_back(isPassedInMemory(P->getType())
                            ? B.addressOf(Places.at(P))
                            : Places.at(P));
  return Arguments;
}

void FunctionLowering::forward(const clang::FunctionDecl *Callee,
                               const Expr *Object) {
  clang::QualType Given = Callee->getReturnType();
  const Expr *Result = callFunction(
      Callee, forwarded(Object), ResultObject ? Target.Result : type(Given),
      Source->getLocation(), {.Into = ResultObject});
  if (Lowered.Overridden)
    Result = basePointer(Result, classOf(Given),
                         classOf(Lowered.Overridden->getReturnType()));
  if (Target.Result->isVoid())
    B.evaluate(Result);
  else
    B.emit(Stmt::Return, Result);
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
  forward(Call,
          hasThis(Call) ? B.hold("closure", B.zero(type(Closure))) : nullptr);
}

void FunctionLowering::lowerFunction() {
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(Source);
  // An indirect call can lead to what has no body, such as `sin`.
  bool Forwards =
      Lowered.Overridden || isKernel(Source) ||
      !(Lowered.Weak || ModuleLowering::definitionOf(Lowered.Source));
  finish(Source->getSourceRange(), Forwards ? nullptr : Parsed.Body, [&] {
    ArrayRef<Variable *> Parameters = Target.Parameters;
    if (hasThis(Source))
      This = B.use(Parameters.consume_front());
    if (isPassedInMemory(Parsed.Result))
      ResultObject = B.deref(B.use(Parameters.consume_front()));
    bindParameters(Parameters);
    if (Forwards)
      return forward(Source, This ? B.deref(This) : nullptr);
    if (Method && Method->isLambdaStaticInvoker())
      return invokeLambda(Method);
    if (This && Method->getParent()->isLambda() &&
        clang::isLambdaCallOperator(Method))
      bindLambdaCaptures(Method);
    if (isa<clang::CXXConstructorDecl>(Source))
      initialiseMembers(Parsed.Initialisers);
    if (isa<clang::CXXDestructorDecl>(Source))
      destroyMembersAtEnd();
    B.emit(block(Parsed.Body));
  });
  // C lets a function run off its end if nobody uses the result. CUDA does not.
  if (!Target.Result->isVoid() &&
      (Target.Body.empty() || Target.Body.back().K != Stmt::Return))
    append_range(Target.Body, B.collect([&] {
      B.emit(Stmt::Return, B.zero(Target.Result));
    }));
}

} // namespace offloadcc
