// Recognising the functions and classes of the C and C++ libraries.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_LIBRARYNAMES_H
#define OFFLOADCC_LIB_FRONTEND_AST_LIBRARYNAMES_H

#include "../ClangHeaders.h"

namespace offloadcc {

/// Whether a system header first declares it.
bool isOfSystem(const clang::Decl *D);

/// The name of a function of the C library or of the compiler, or else nothing.
llvm::StringRef libraryName(const clang::FunctionDecl *F);

bool isStdClass(const clang::CXXRecordDecl *Class,
                llvm::ArrayRef<llvm::StringRef> Names);
/// Whether it or one of its bases is such a class, or is nested in one.
bool derivesFromStandard(const clang::CXXRecordDecl *Class,
                         llvm::ArrayRef<llvm::StringRef> Names);

} // namespace offloadcc

#endif
