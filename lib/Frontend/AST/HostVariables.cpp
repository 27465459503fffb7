#include "HostVariables.h"
#include "../Dialects/Dialects.h"
#include "Constructs.h"
#include "StableNames.h"
#include "WrittenSpaces.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Analysis/Analyses/LiveVariables.h"
#include "clang/Analysis/AnalysisDeclContext.h"

using namespace clang;

namespace offloadcc {

void forEachHostVariable(const FunctionDecl *F, const clang::Stmt *Body,
                         llvm::function_ref<void(const VarDecl *)> Visit) {
  for (; F; F = functionAround(F)) {
    llvm::for_each(F->parameters(), Visit);
    const clang::Stmt *Own = Body ? std::exchange(Body, nullptr) : F->getBody();
    if (!Own)
      continue;
    forEachNode(Own, [&](const clang::Stmt *S) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        for (const LambdaCapture &Capture : Lambda->captures())
          if (Lambda->isInitCapture(&Capture))
            Visit(cast<VarDecl>(Capture.getCapturedVar()));
      if (const auto *Catch = dyn_cast<CXXCatchStmt>(S);
          Catch && Catch->getExceptionDecl())
        Visit(Catch->getExceptionDecl());
      if (const auto *Declarations = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declarations->decls()) {
          if (const auto *V = dyn_cast<VarDecl>(D))
            Visit(V);
          if (const auto *Whole = dyn_cast<DecompositionDecl>(D))
            for (const BindingDecl *Binding : Whole->bindings())
              if (Binding->getHoldingVar())
                Visit(Binding->getHoldingVar());
        }
    });
  }
}

QualType innerType(QualType T) {
  return T->isArrayType() ? T->getAsArrayTypeUnsafe()->getElementType()
                          : T->getPointeeType();
}

void forEachHostArray(
    const FunctionDecl *F, const clang::Stmt *Body,
    llvm::function_ref<void(const std::string &, const VariableArrayType *)>
        Visit) {
  ASTContext &Context = F->getASTContext();
  auto VisitOwn = [&](const Decl *D) {
    const auto *V = dyn_cast<VarDecl>(D);
    const auto *Alias = dyn_cast<TypedefNameDecl>(D);
    QualType T = V       ? V->getType()
                 : Alias ? Alias->getUnderlyingType()
                         : QualType();
    if (T.isNull() || !T->isVariablyModifiedType() || functionAround(D) != F)
      return;
    std::string Key = declarationKey(cast<NamedDecl>(D));
    for (; !T.isNull() && T->isVariablyModifiedType(); T = innerType(T)) {
      Key += "[]";
      if (const VariableArrayType *Array = Context.getAsVariableArrayType(T))
        Visit(Key, Array);
    }
  };
  llvm::for_each(F->parameters(), VisitOwn);
  forEachNode(Body ? Body : F->getBody(), [&](const clang::Stmt *S) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S))
      llvm::for_each(Declarations->decls(), VisitOwn);
  });
}

bool HostVariables::isInside(const clang::Expr *E) const {
  // A directive's own range ends with its line.
  const clang::Stmt *Last = Region.Whole;
  while (isa<OMPExecutableDirective>(Last) && !Last->children().empty())
    Last = cast<OMPExecutableDirective>(Last)->getRawStmt();
  return Function->getASTContext().getSourceManager().isPointWithin(
      E->getBeginLoc(), Region.Whole->getBeginLoc(), Last->getEndLoc());
}

static bool isExpandedPack(const ValueDecl *D) {
  const auto *F = dyn_cast<FunctionDecl>(D->getDeclContext());
  const FunctionDecl *Pattern =
      F ? F->getTemplateInstantiationPattern() : nullptr;
  return Pattern && llvm::any_of(Pattern->parameters(), [&](const auto *P) {
           return P->isParameterPack() && P->getLocation() == D->getLocation();
         });
}

llvm::StringMap<std::vector<std::string>>
mentionsOfCaptures(ArrayRef<Region> Regions) {
  llvm::StringMap<std::vector<std::string>> Mentions;
  for (const Region &R : Regions) {
    if (!R.Statement || R.Slot || !isLambdaCallOperator(R.Function))
      continue;
    const SourceManager &Sources =
        R.Function->getASTContext().getSourceManager();
    const clang::Stmt *Body = R.Statement->Body;
    std::vector<std::string> &List =
        Mentions[bodyKey(Sources, Body->getBeginLoc())];
    for (const LambdaCapture &Capture :
         cast<CXXMethodDecl>(R.Function)->getParent()->captures()) {
      if (Capture.capturesVLAType() ||
          !Sources.isPointWithin(Capture.getLocation(), Body->getBeginLoc(),
                                 Body->getEndLoc()))
        continue;
      std::string Text = "( void ) this";
      if (Capture.capturesVariable()) {
        const ValueDecl *D = Capture.getCapturedVar();
        Text = ("( void ) __builtin_addressof ( " + D->getName() + " )").str();
        if (isExpandedPack(D))
          Text = "( " + Text + " , ... )";
      }
      if (!llvm::is_contained(List, Text + " ;"))
        List.push_back(Text + " ;");
    }
  }
  return Mentions;
}

HostVariables::HostVariables(const FunctionDecl *Function,
                             const clang::Stmt *Body, const Marked &Region)
    : Function(Function), Region(Region),
      Analyses(std::make_unique<AnalysisDeclContext>(nullptr, Function)) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      scan(Init->getInit(), false);
  scan(Body, false);
  // A body that was read again is not the one that Clang would analyse. The
  // host may run an offer itself, with all its variables as they were.
  if (Body != Function->getBody() || Function->isInvalidDecl() ||
      Region.isOffer())
    return;
  Analyses->getCFGBuildOptions().setAllAlwaysAdd();
  Analyses->getCFGBuildOptions().AddEHEdges = true;
  Liveness = Analyses->getAnalysis<LiveVariables>();
}

HostVariables::~HostVariables() = default;

static bool hasReferenceOverload(const FunctionDecl *F) {
  return llvm::any_of(
      F->getDeclContext()->getRedeclContext()->lookup(F->getDeclName()),
      [](const NamedDecl *D) {
        const FunctionDecl *Other = D->getUnderlyingDecl()->getAsFunction();
        return Other && llvm::any_of(Other->parameters(), [](const auto *P) {
                 return P->getType()->isReferenceType();
               });
      });
}

/// Whether S may take an lvalue child for more than its value.
static bool mayBind(const clang::Stmt *S, const clang::Stmt *Child,
                    bool Bound) {
  const auto *Comma = dyn_cast<BinaryOperator>(S);
  if (Comma && Comma->isCommaOp())
    return Bound && Child == Comma->getRHS();
  if (isa<ParenExpr, FullExpr>(S))
    return Bound;
  return isa<clang::Expr, DeclStmt, ReturnStmt>(S);
}

void HostVariables::scan(const clang::Stmt *S, bool Inside, bool Bound) {
  Inside |= S == Region.Whole;
  // OpenMP takes the address of what it shares, but only its statement uses
  // that.
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    return scan(Captured->getCapturedStmt(), Inside);
  if (const auto *D = dyn_cast<OMPExecutableDirective>(S))
    for (const OMPClause *C : D->clauses())
      if (isa<OMPLinearClause, OMPReductionClause>(C))
        for (const clang::Stmt *Item : C->children())
          if (const VarDecl *V = variableNamedBy(Item)) {
            Written.insert(V);
            if (Inside)
              WrittenInside.insert(V);
          }
  const clang::Expr *Read = nullptr, *Assigned = nullptr;
  if (const auto *Cast = dyn_cast<CastExpr>(S)) {
    if (Cast->getCastKind() == CK_LValueToRValue ||
        Cast->getCastKind() == CK_ToVoid)
      Read = Cast->getSubExpr();
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    Assigned = Binary->isAssignmentOp() ? Binary->getLHS() : nullptr;
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
    Assigned = Unary->isIncrementDecrementOp() ? Unary->getSubExpr() : nullptr;
  } else if (const auto *Ref = dyn_cast<DeclRefExpr>(S)) {
    if (!Ref->isNonOdrUse())
      Exposed.insert(Ref->getDecl());
    if (!Inside)
      UsedOutside.insert(Ref->getDecl());
  }
  // Another overload may take by reference what this one takes by value.
  if (const FunctionDecl *F = calleeOf(S); F && isDeviceOnly(F))
    for (const clang::Stmt *Child : S->children())
      if (const auto *Ref = dyn_cast<DeclRefExpr>(
              writtenArgument(
                  cast<clang::Expr>(const_cast<clang::Stmt *>(Child)))
                  ->IgnoreParens());
          Ref && hasReferenceOverload(F))
        Exposed.insert(Ref->getDecl());
  for (const clang::Stmt *Child : S->children()) {
    if (!Child)
      continue;
    const auto *Ref =
        Child == Read || Child == Assigned
            ? dyn_cast<DeclRefExpr>(cast<clang::Expr>(Child)->IgnoreParens())
            : nullptr;
    if (Ref && !Inside)
      UsedOutside.insert(Ref->getDecl());
    if (!Ref) {
      scan(Child, Inside, Child != Read && mayBind(S, Child, Bound));
    } else if (Child == Assigned) {
      // In C++ an assignment gives the variable itself.
      if (Bound && cast<clang::Expr>(S)->isGLValue())
        Exposed.insert(Ref->getDecl());
      Written.insert(Ref->getDecl());
      if (Inside)
        WrittenInside.insert(Ref->getDecl());
    }
  }
}

bool HostVariables::isIsolated(const VarDecl *D) const {
  return D->getType()->isScalarType() && !D->getType().isVolatileQualified() &&
         !D->hasAttr<CleanupAttr>() && !Exposed.contains(D) &&
         functionAround(D) == Function && !D->isInitCapture();
}

bool HostVariables::isLiveBefore(const VarDecl *D) const {
  return !Liveness ||
         Liveness->isLive(
             cast<clang::Expr>(*Region.Whole->child_begin())->IgnoreImplicit(),
             D);
}

bool HostVariables::isLiveAfter(const VarDecl *D) const {
  return !Liveness ||
         Liveness->isLive(cast<CompoundStmt>(Region.Whole)->body_back(), D);
}

} // namespace offloadcc
