// What device code prints, as far as Clang's AST tells.

#ifndef OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_MESSAGES_H
#define OFFLOADCC_LIB_FRONTEND_FUNCTIONLOWERING_MESSAGES_H

#include "../AST/LibraryNames.h"
#include "offloadcc/IR/IR.h"
#include "clang/AST/ExprCXX.h"

namespace offloadcc {

struct Message {
  std::string Format;
  llvm::SmallVector<const Expr *> Operands;
};

/// An exception, as far as device code knows it.
struct DraftedException {
  std::string Class;
  Message Text;
  /// Its class is one of <stdexcept>, and `Text` is all of its message.
  bool IsStandard = false;
};

/// One piece for a C++ stream. The format is empty if there is none for it.
struct Insertion {
  std::string Format;
  const clang::Expr *Value = nullptr;
};
Insertion insertionOf(const clang::Expr *Value, const clang::ASTContext &C);
/// What a call inserts into its first operand, if that is a stream.
Insertion insertionBy(const clang::CallExpr *E, const clang::ASTContext &C);

/// `stdout`, `stderr`, `std::cout`, `std::cerr` or `std::clog`.
bool isStandardStream(const clang::ValueDecl *D);
/// What makes a format go to that stream.
std::string directiveOf(const clang::VarDecl *Stream);

/// A string or a view of `char`.
bool isString(clang::QualType T);
/// The name or the operator of a function of C++'s library, or else nothing.
llvm::StringRef stdName(const clang::FunctionDecl *F);
/// The object of a call if it has one, and then its arguments.
llvm::SmallVector<const clang::Expr *> operandsOf(const clang::CallExpr *E);

} // namespace offloadcc

#endif
