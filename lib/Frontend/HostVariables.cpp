#include "HostVariables.h"
#include "clang/Analysis/Analyses/LiveVariables.h"
#include "clang/Analysis/AnalysisDeclContext.h"

using namespace clang;

namespace offloadcc {

HostVariables::HostVariables(const FunctionDecl *Function, const Marked &Region)
    : Function(Function), Region(Region),
      Analyses(std::make_unique<AnalysisDeclContext>(nullptr, Function)) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      scan(Init->getInit(), false);
  scan(Function->getBody(), false);
  Analyses->getCFGBuildOptions().setAllAlwaysAdd();
  Analyses->getCFGBuildOptions().AddEHEdges = true;
  Liveness = Analyses->getAnalysis<LiveVariables>();
}

HostVariables::~HostVariables() = default;

void HostVariables::scan(const clang::Stmt *S, bool Inside) {
  Inside |= S == Region.Whole;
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
  }
  for (const clang::Stmt *Child : S->children()) {
    if (!Child)
      continue;
    const auto *Ref =
        Child == Read || Child == Assigned
            ? dyn_cast<DeclRefExpr>(cast<clang::Expr>(Child)->IgnoreParens())
            : nullptr;
    if (!Ref) {
      scan(Child, Inside);
    } else if (Child == Assigned) {
      Written.insert(Ref->getDecl());
      if (Inside)
        WrittenInside.insert(Ref->getDecl());
    }
  }
  // OpenMP outlines its statements, and hides them from `children`.
  if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    scan(Captured->getCapturedStmt(), Inside);
}

bool HostVariables::isIsolated(const VarDecl *D) const {
  return D->getType()->isScalarType() && !D->getType().isVolatileQualified() &&
         !D->hasAttr<CleanupAttr>() && !Exposed.contains(D) &&
         D->getDeclContext() == Function;
}

bool HostVariables::isLiveBefore(const VarDecl *D) const {
  const auto *Marker = cast<clang::Expr>(Region.Whole->body_front());
  return !Liveness || Liveness->isLive(Marker->IgnoreImplicit(), D);
}

bool HostVariables::isLiveAfter(const VarDecl *D) const {
  return !Liveness || Liveness->isLive(Region.Whole->body_back(), D);
}

} // namespace offloadcc
