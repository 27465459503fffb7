// Names that are the same in every parse of a file.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_STABLENAMES_H
#define OFFLOADCC_LIB_FRONTEND_AST_STABLENAMES_H

#include "../ClangHeaders.h"

namespace offloadcc {

/// A declaration's name as an identifier of C.
std::string identifier(const clang::NamedDecl *D,
                       llvm::StringRef IfUnnamed = "unnamed");

std::string declarationKey(const clang::NamedDecl *D);

/// By a lambda's place, the number in its symbols.
using LambdaNumbers = llvm::StringMap<unsigned>;

/// Clang numbers a file's own lambdas in the order in which it mangles them, so
/// those in `Root` are numbered by their place instead. Those of inline
/// functions get the number that they had in the first parse, which may have
/// seen more.
void numberLambdas(clang::Decl *Root, LambdaNumbers &First);

} // namespace offloadcc

#endif
