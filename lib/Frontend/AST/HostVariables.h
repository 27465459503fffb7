#ifndef OFFLOADCC_LIB_FRONTEND_AST_HOSTVARIABLES_H
#define OFFLOADCC_LIB_FRONTEND_AST_HOSTVARIABLES_H

#include "Regions.h"

namespace clang {
class AnalysisDeclContext;
class LiveVariables;
} // namespace clang

namespace offloadcc {

/// Visits the automatic variables of a function and of those around it.
void forEachHostVariable(
    const clang::FunctionDecl *F, const clang::Stmt *Body,
    llvm::function_ref<void(const clang::VarDecl *)> Visit);

/// The element of an array, or what T points or refers to. Null for others.
clang::QualType innerType(clang::QualType T);

/// Visits each array of variable length in F's own variables and typedefs. Its
/// key is alike in every parse.
void forEachHostArray(const clang::FunctionDecl *F, const clang::Stmt *Body,
                      llvm::function_ref<void(const std::string &Key,
                                              const clang::VariableArrayType *)>
                          Visit);

/// For a parse that leaves device code out: by bodyKey, the statements that
/// make the lambda around it capture what it would, and in the same order.
llvm::StringMap<std::vector<std::string>>
mentionsOfCaptures(llvm::ArrayRef<Region> Regions);

/// How a function uses its variables around one block or map. A scalar that no
/// pointer can reach need not be treated as memory on the device.
class HostVariables {
public:
  HostVariables(const clang::FunctionDecl *Function, const clang::Stmt *Body,
                const Marked &Region);
  ~HostVariables();

  bool isMap() const { return Region.isMap(); }
  /// Whether it is written within the block or map.
  bool isInside(const clang::Expr *E) const;
  /// It is a scalar that is only ever read or assigned by name.
  bool isIsolated(const clang::VarDecl *D) const;
  bool isWrittenInside(const clang::VarDecl *D) const {
    return WrittenInside.contains(D);
  }
  bool neverChanges(const clang::VarDecl *D) const {
    return isIsolated(D) && !Written.contains(D);
  }
  bool isUsedOutside(const clang::VarDecl *D) const {
    return Region.isOffer() || UsedOutside.contains(D) ||
           functionAround(D) != Function || D->isInitCapture();
  }
  bool isLiveBefore(const clang::VarDecl *D) const;
  bool isLiveAfter(const clang::VarDecl *D) const;

private:
  void scan(const clang::Stmt *S, bool Inside, bool Bound = false);

  const clang::FunctionDecl *Function;
  Marked Region;
  llvm::DenseSet<const clang::Decl *> Exposed, Written, WrittenInside,
      UsedOutside;
  std::unique_ptr<clang::AnalysisDeclContext> Analyses;
  clang::LiveVariables *Liveness = nullptr;
};

} // namespace offloadcc

#endif
