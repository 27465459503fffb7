#ifndef OFFLOADCC_LIB_FRONTEND_AST_VISITORS_H
#define OFFLOADCC_LIB_FRONTEND_AST_VISITORS_H

#include "../ClangHeaders.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace offloadcc {

/// Visits instances of templates and implicit code too.
struct AllCodeVisitor : clang::DynamicRecursiveASTVisitor {
  AllCodeVisitor() {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
  }
};

/// Leaves out the templates and unused functions of system headers, which are
/// most of a C++ file.
struct UsedCodeVisitor : AllCodeVisitor {
  UsedCodeVisitor() { ShouldWalkTypesOfTypeLocs = false; }

  bool TraverseDecl(clang::Decl *D) override {
    return !D || isUnusedInLibrary(D) || AllCodeVisitor::TraverseDecl(D);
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

/// The wanted declarations of one kind that a visitor meets, each once.
template <typename Kind, typename Visitor = AllCodeVisitor>
llvm::SetVector<Kind *>
findDecls(clang::Decl *Root, llvm::function_ref<bool(const Kind *)> IsWanted) {
  struct Finder : Visitor {
    bool VisitDecl(clang::Decl *D) override {
      if (auto *Candidate = llvm::dyn_cast<Kind>(D);
          Candidate && Test(Candidate))
        Found.insert(Candidate);
      return true;
    }
    llvm::function_ref<bool(const Kind *)> Test;
    llvm::SetVector<Kind *> Found;
  } V;
  V.Test = IsWanted;
  V.TraverseDecl(Root);
  return std::move(V.Found);
}

} // namespace offloadcc

#endif
