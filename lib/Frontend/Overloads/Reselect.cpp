#include "../AST/WrittenSpaces.h"
#include "Reanalysis.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/EnterExpressionEvaluationContext.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Overload.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace offloadcc {
namespace {

using Arguments = SmallVector<clang::Expr *>;

/// Builds one call anew from what was written.
class CallRebuilder {
public:
  CallRebuilder(Sema &S, SourceLocation Loc) : S(S), Loc(Loc) {}

  ExprResult rebuild(clang::Expr *E) {
    if (auto *Construct = dyn_cast<CXXConstructExpr>(E))
      return construction(Construct);
    auto *Call = cast<CallExpr>(E);
    Arguments Given = written({Call->getArgs(), Call->getNumArgs()});
    if (auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call))
      return operation(Operator, Given);
    ExprResult Callee = callee(Call);
    if (!Callee.isUsable())
      return ExprError();
    return S.BuildCallExpr(nullptr, Callee.get(), Loc, Given,
                           Call->getRParenLoc());
  }

private:
  static Arguments written(ArrayRef<clang::Expr *> Converted) {
    Arguments Given;
    for (clang::Expr *Argument : Converted)
      if (!Argument->isDefaultArgument())
        Given.push_back(writtenArgument(Argument));
    return Given;
  }

  /// What the name finds from the caller's scope and from the callee's.
  UnresolvedSet<8> lookUp(const FunctionDecl *Callee, bool FromCaller) {
    UnresolvedSet<8> Found;
    auto LookIn = [&](const DeclContext *Scope) {
      LookupResult R(S, Callee->getDeclName(), Loc, Sema::LookupOrdinaryName);
      R.suppressDiagnostics();
      S.LookupQualifiedName(R, const_cast<DeclContext *>(Scope));
      for (NamedDecl *D : R)
        if (D->getUnderlyingDecl()->getAsFunction())
          Found.addDecl(D, AS_public);
      return !R.empty();
    };
    LookIn(Callee->getDeclContext()->getRedeclContext());
    for (const DeclContext *Scope = S.CurContext; Scope && FromCaller;
         Scope = Scope->getParent())
      if (Scope->isFileContext() && LookIn(Scope))
        break;
    return Found;
  }

  ExprResult callee(CallExpr *Call) {
    FunctionDecl *F = Call->getDirectCallee();
    clang::Expr *Named = Call->getCallee()->IgnoreParenImpCasts();
    TemplateArgumentListInfo Explicit;
    CXXScopeSpec Qualifier;
    if (auto *Member = dyn_cast<MemberExpr>(Named)) {
      Member->copyTemplateArgumentsInto(Explicit);
      Qualifier.Adopt(Member->getQualifierLoc());
      clang::Expr *Base = Member->getBase()->IgnoreImpCasts();
      if (Member->isArrow())
        Base = S.DefaultFunctionArrayLvalueConversion(Base).get();
      return S.BuildMemberReferenceExpr(
          Base, Base->getType(), Loc, Member->isArrow(), Qualifier, {}, nullptr,
          {F->getDeclName(), Member->getMemberLoc()},
          Member->hasExplicitTemplateArgs() ? &Explicit : nullptr, nullptr);
    }
    auto *Ref = cast<DeclRefExpr>(Named);
    Ref->copyTemplateArgumentsInto(Explicit);
    bool Free = !Ref->hasQualifier() && !isa<CXXMethodDecl>(F);
    UnresolvedSet<8> Found = lookUp(F, Free);
    return UnresolvedLookupExpr::Create(
        S.Context, dyn_cast<CXXRecordDecl>(F->getDeclContext()),
        Ref->getQualifierLoc(), {}, Ref->getNameInfo(), /*RequiresADL=*/Free,
        Ref->hasExplicitTemplateArgs() ? &Explicit : nullptr, Found.begin(),
        Found.end(), /*KnownDependent=*/false,
        /*KnownInstantiationDependent=*/false);
  }

  ExprResult operation(CXXOperatorCallExpr *Call, Arguments &Given) {
    OverloadedOperatorKind Kind = Call->getOperator();
    MultiExprArg Rest = MultiExprArg(Given).drop_front();
    if (Kind == OO_Call)
      return S.BuildCallExpr(nullptr, Given[0], Loc, Rest,
                             Call->getRParenLoc());
    if (Kind == OO_Subscript)
      return S.CreateOverloadedArraySubscriptExpr(Loc, Call->getRParenLoc(),
                                                  Given[0], Rest);
    if (Kind == OO_Arrow)
      return S.BuildOverloadedArrowExpr(nullptr, Given[0], Loc);
    UnresolvedSet<8> Free;
    for (NamedDecl *D : lookUp(Call->getDirectCallee(), /*FromCaller=*/true))
      if (!D->isCXXClassMember())
        Free.addDecl(D);
    bool Postfix =
        (Kind == OO_PlusPlus || Kind == OO_MinusMinus) && !Rest.empty();
    if (Rest.empty() || Postfix)
      return S.CreateOverloadedUnaryOp(
          Loc, UnaryOperator::getOverloadedOpcode(Kind, Postfix), Free,
          Given[0]);
    return S.CreateOverloadedBinOp(Loc,
                                   BinaryOperator::getOverloadedOpcode(Kind),
                                   Free, Given[0], Given[1]);
  }

  ExprResult construction(CXXConstructExpr *E) {
    Arguments Given = written({E->getArgs(), E->getNumArgs()}), Converted;
    OverloadCandidateSet Candidates(Loc, OverloadCandidateSet::CSK_Normal);
    for (NamedDecl *D :
         S.LookupConstructors(E->getConstructor()->getParent())) {
      ConstructorInfo Info = getConstructorInfo(D);
      if (Info.ConstructorTmpl)
        S.AddTemplateOverloadCandidate(Info.ConstructorTmpl, Info.FoundDecl,
                                       nullptr, Given, Candidates);
      else if (Info)
        S.AddOverloadCandidate(Info.Constructor, Info.FoundDecl, Given,
                               Candidates);
    }
    OverloadCandidateSet::iterator Best = nullptr;
    if (Candidates.BestViableFunction(S, Loc, Best) != OR_Success)
      return ExprError();
    auto *Chosen = cast<CXXConstructorDecl>(Best->Function);
    QualType Class = S.Context.getBaseElementType(E->getType());
    if (S.CompleteConstructorCall(Chosen, Class, Given, Loc, Converted))
      return ExprError();
    return S.BuildCXXConstructExpr(
        Loc, E->getType(), Best->FoundDecl, Chosen, Converted,
        /*HadMultipleCandidates=*/true, E->isListInitialization(),
        E->isStdInitListInitialization(), E->requiresZeroInitialization(),
        E->getConstructionKind(), E->getParenOrBraceRange());
  }

  Sema &S;
  SourceLocation Loc;
};

/// The declarations outside classes that S names, and that come after `End`.
llvm::SetVector<NamedDecl *> declaredAfter(const clang::Stmt *S,
                                           SourceLocation End) {
  struct Visitor : DynamicRecursiveASTVisitor {
    bool VisitDeclRefExpr(DeclRefExpr *Ref) override {
      return note(Ref->getFoundDecl());
    }
    bool VisitUnresolvedLookupExpr(UnresolvedLookupExpr *Lookup) override {
      return llvm::all_of(Lookup->decls(), [&](auto *D) { return note(D); });
    }
    bool note(NamedDecl *D) {
      if (auto *F = dyn_cast<FunctionDecl>(D); F && F->getPrimaryTemplate())
        D = F->getPrimaryTemplate();
      SourceLocation First = D->getCanonicalDecl()->getLocation();
      if (D->getLexicalDeclContext()->getRedeclContext()->isFileContext() &&
          !D->isImplicit() && First.isValid() &&
          D->getASTContext().getSourceManager().isBeforeInTranslationUnit(
              End, First))
        Found.insert(D->getMostRecentDecl());
      return true;
    }
    SourceLocation End;
    llvm::SetVector<NamedDecl *> Found;
  } V;
  V.End = End;
  V.TraverseStmt(const_cast<clang::Stmt *>(S));
  return std::move(V.Found);
}

} // namespace

const clang::Stmt *
Reanalysis::asOf(SourceLocation End,
                 llvm::function_ref<const clang::Stmt *()> Build) {
  llvm::SetVector<NamedDecl *> Hidden;
  auto IsInScope = [](const NamedDecl *D) {
    return D->getLexicalDeclContext()->getRedeclContext()->isTranslationUnit();
  };
  size_t Known = Errors.size();
  const clang::Stmt *Result = nullptr;
  for (bool Again = true; Again;) {
    Errors.resize(Known);
    Result = Build();
    Again = false;
    for (NamedDecl *D : declaredAfter(Result, End)) {
      if (!Hidden.insert(D)) {
        Errors.push_back(
            {Result->getBeginLoc(),
             message(Diag::Unsupported,
                     "a later declaration of '" + D->getNameAsString() + "'")});
        continue;
      }
      D->getLexicalDeclContext()->removeDecl(D);
      if (IsInScope(D))
        Sema.IdResolver.RemoveDecl(D);
      Again = true;
    }
  }
  for (NamedDecl *D : Hidden) {
    D->getLexicalDeclContext()->addDecl(D);
    if (IsInScope(D))
      Sema.IdResolver.AddDecl(D);
  }
  return Result;
}

const clang::Expr *Reanalysis::reselect(const clang::Expr *Call,
                                        const FunctionDecl *In,
                                        ArrayRef<const FunctionDecl *> Hidden) {
  for (const FunctionDecl *F : Hidden)
    setVisible(F, false);
  auto Build = [&]() -> const clang::Stmt * {
    Sema::ContextRAII Inside(Sema, const_cast<FunctionDecl *>(In));
    Sema::FunctionScopeRAII Scope(Sema);
    Sema.PushFunctionScope();
    EnterExpressionEvaluationContext Evaluated(
        Sema, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
    ExprResult New = CallRebuilder(Sema, Call->getExprLoc())
                         .rebuild(const_cast<clang::Expr *>(Call));
    Sema.DiscardCleanupsInEvaluationContext();
    return New.isUsable() && !New.get()->containsErrors() ? New.get() : nullptr;
  };
  size_t Known = Errors.size();
  // A template may use what is declared after it.
  const clang::Stmt *New =
      In->isTemplateInstantiation() || In->isCXXClassMember()
          ? Build()
          : asOf(In->getEndLoc(), Build);
  bool Failed = !New || Errors.size() != Known;
  Errors.resize(Known);
  for (const FunctionDecl *F : Hidden)
    setVisible(F, true);
  finishInstances();
  return Failed ? nullptr : cast<clang::Expr>(New)->IgnoreImplicit();
}

} // namespace offloadcc
