// Which OpenMP constructs mean the same in a team of one thread. Those are
// lowered as blocks and maps.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_CONSTRUCTS_H
#define OFFLOADCC_LIB_FRONTEND_AST_CONSTRUCTS_H

#include "../ClangHeaders.h"
#include "clang/AST/StmtOpenMP.h"

namespace offloadcc {

/// What a construct holds, with all that it calls in its file.
struct ConstructFacts {
  /// Why it needs its threads, and where. Empty if it does not.
  std::string Obstacle;
  clang::SourceLocation At;
  std::vector<const clang::FunctionDecl *> Callees;
  /// One for each name.
  std::vector<const clang::OMPCriticalDirective *> Criticals;
};
ConstructFacts factsOf(const clang::OMPExecutableDirective *D,
                       const clang::ASTContext &Context);

/// `for (Counter = First; Counter < Bound; Counter += Step)` and its relatives,
/// with an integer or a pointer.
struct CanonicalLoop {
  const clang::ForStmt *Written = nullptr;
  const clang::VarDecl *Counter = nullptr;
  const clang::Expr *First = nullptr, *Bound = nullptr;
  /// Null for a step of one.
  const clang::Expr *Step = nullptr;
  bool Subtracts = false;
  /// With the counter on its left.
  clang::BinaryOperatorKind Test = clang::BO_LT;

  /// S is a loop of a directive, so Clang has checked its form.
  static std::optional<CanonicalLoop> match(const clang::Stmt *S);
};

/// Null unless S only names a variable.
const clang::VarDecl *variableNamedBy(const clang::Stmt *S);

/// As in "'omp parallel for'".
std::string nameOf(const clang::OMPExecutableDirective *D);

/// Whether it only says where data is to be, which changes no result.
bool isDataDirective(const clang::OMPExecutableDirective *D);
/// Whether threads or teams divide the iterations of its loop.
bool sharesOutLoop(const clang::OMPExecutableDirective *D);
/// Whether it needs no other construct around it.
bool standsAlone(const clang::OMPExecutableDirective *D);

/// The value of a clause as it was written, before Clang has moved it into a
/// variable.
const clang::Expr *writtenValue(const clang::Expr *E);

} // namespace offloadcc

#endif
