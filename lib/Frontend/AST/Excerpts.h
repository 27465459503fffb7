// Statements of an entry that can move into a function of the host.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_EXCERPTS_H
#define OFFLOADCC_LIB_FRONTEND_AST_EXCERPTS_H

#include "Regions.h"

namespace offloadcc {

struct Excerpt {
  const clang::Stmt *Code = nullptr;
  /// One use of each variable from outside that the device has a place for.
  std::vector<const clang::DeclRefExpr *> Variables;
  const clang::CXXThisExpr *This = nullptr;
  /// The jumps that leave it.
  std::vector<const clang::Stmt *> Exits;
  /// One of them returns a value.
  bool HasResult = false;
};

/// Nothing if S cannot stand alone. It lies in `Body`, which is that of `F`.
/// `IsOwn` tells the globals that the device has a copy of.
std::optional<Excerpt>
excerptOf(const clang::Stmt *S, const clang::FunctionDecl *F,
          const clang::Stmt *Body,
          llvm::function_ref<bool(const clang::ValueDecl *)> IsOwn);

/// Whether the thunk of a `throw` is given a copy of the variable, and not its
/// address. Lanes then keep it in a register.
bool isThrownByValue(const clang::DeclRefExpr *Use);

/// Whether the declaration of V lies in S.
bool declares(const clang::Stmt *S, const clang::VarDecl *V);

/// Whether it is an OFFLOADCC_INDEPENDENT or an OFFLOADCC_SCHEDULE.
bool isSetting(const clang::Stmt *S);

/// Visits each node but those in the bodies of lambdas, inner ones first, and
/// lets `Visit` replace it.
void forEachSlot(clang::Stmt *&S,
                 llvm::function_ref<void(clang::Stmt *&)> Visit);

} // namespace offloadcc

#endif
