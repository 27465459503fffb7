#include "LeftOnHost.h"
#include "Constructs.h"

using namespace clang;

namespace offloadcc {

static Location presumed(const ASTContext &Context, SourceLocation Loc) {
  const SourceManager &Sources = Context.getSourceManager();
  PresumedLoc At = Sources.getPresumedLoc(Sources.getFileLoc(Loc));
  return At.isValid() ? Location{At.getFilename(), At.getLine(), At.getColumn()}
                      : Location();
}

static void
forEachUsersNode(ASTContext &Context,
                 llvm::function_ref<void(const clang::Stmt *)> Visit) {
  forEachFunction(Context, [&](const FunctionDecl *F) {
    if (!Context.getSourceManager().isInSystemHeader(F->getLocation()))
      forEachNode(F->getBody(), Visit);
  });
}

Diagnostics remarksOn(const ASTContext &Context, ArrayRef<LeftConstruct> Left) {
  Diagnostics Found;
  for (const LeftConstruct &Each : Left) {
    SourceLocation Loc = Each.Directive->getBeginLoc();
    if (Context.getSourceManager().isInSystemHeader(Loc))
      continue;
    Found.emplace_back(Diag::Left, presumed(Context, Loc),
                       nameOf(Each.Directive), Each.Why);
    if (Each.Cause.isValid() && Each.Cause != Loc)
      Found.back().note(Diag::LeftOutBecause, presumed(Context, Each.Cause),
                        "the cause is here");
  }
  return Found;
}

Diagnostics remarksOnLeftAlgorithms(ASTContext &Context) {
  Diagnostics Found;
  forEachUsersNode(Context, [&](const clang::Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *F =
        Call && Call->getNumArgs() > 1 ? Call->getDirectCallee() : nullptr;
    // Our own overloads win by that attribute.
    if (!F || !F->isInStdNamespace() || F->hasAttr<EnableIfAttr>())
      return;
    const CXXRecordDecl *Policy =
        Call->getArg(0)->getType()->getAsCXXRecordDecl();
    if (Policy &&
        llvm::is_contained({"parallel_policy", "parallel_unsequenced_policy"},
                           Policy->getName()))
      Found.emplace_back(
          Diag::Left, presumed(Context, S->getBeginLoc()),
          "'std::" + F->getNameAsString() + "'",
          "only the library has it for these iterators and elements");
  });
  return Found;
}

Diagnostics warningsOnTargets(ASTContext &Context) {
  Diagnostics Found;
  forEachUsersNode(Context, [&](const clang::Stmt *S) {
    if (const auto *D = dyn_cast<OMPExecutableDirective>(S);
        D && isOpenMPTargetExecutionDirective(D->getDirectiveKind()))
      Found.emplace_back(Diag::TargetIgnored,
                         presumed(Context, D->getBeginLoc()));
  });
  return Found;
}

} // namespace offloadcc
