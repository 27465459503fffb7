// Names that are the same in every parse of a file.

#ifndef OFFLOADCC_LIB_FRONTEND_STABLENAMES_H
#define OFFLOADCC_LIB_FRONTEND_STABLENAMES_H

#include "ClangHeaders.h"

namespace offloadcc {

/// A declaration's name as an identifier of C.
std::string identifier(const clang::NamedDecl *D, llvm::StringRef IfUnnamed);

std::string declarationKey(const clang::NamedDecl *D);

/// Clang numbers a file's own lambdas in the order in which it mangles them.
/// This numbers those in `Root` by their place. With `All`, it does the same
/// for those of inline functions, where one parse may see more than another.
void numberLambdas(clang::Decl *Root, bool All);

} // namespace offloadcc

#endif
