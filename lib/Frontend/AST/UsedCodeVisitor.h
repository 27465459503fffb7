#ifndef OFFLOADCC_LIB_FRONTEND_AST_USEDCODEVISITOR_H
#define OFFLOADCC_LIB_FRONTEND_AST_USEDCODEVISITOR_H

#include "../ClangHeaders.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace offloadcc {

/// Visits instances of templates and implicit code, but not the templates and
/// unused functions of system headers, which are most of a C++ file.
struct UsedCodeVisitor : clang::DynamicRecursiveASTVisitor {
  UsedCodeVisitor() {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(clang::Decl *D) override {
    return !D || isUnusedInLibrary(D) ||
           clang::DynamicRecursiveASTVisitor::TraverseDecl(D);
  }

private:
  static bool isUnusedInLibrary(const clang::Decl *D) {
    const auto *F = llvm::dyn_cast<clang::FunctionDecl>(D);
    const auto *Class = llvm::dyn_cast<clang::CXXRecordDecl>(D);
    bool Unused =
        F ? F->isDependentContext() || !F->doesThisDeclarationHaveABody() ||
                (F->isInlined() && !F->isUsed())
          : (Class && Class->isDependentContext()) ||
                llvm::isa<clang::TypedefNameDecl, clang::StaticAssertDecl>(D);
    return Unused && D->getASTContext().getSourceManager().isInSystemHeader(
                         D->getLocation());
  }
};

} // namespace offloadcc

#endif
