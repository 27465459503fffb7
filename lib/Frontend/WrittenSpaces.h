// What `__outer` and `__offload` have left in the AST.

#ifndef OFFLOADCC_LIB_FRONTEND_WRITTENSPACES_H
#define OFFLOADCC_LIB_FRONTEND_WRITTENSPACES_H

#include "ClangHeaders.h"

namespace offloadcc {

/// Whether T is written with `__outer`. What a type is deduced from, or
/// substituted by, does not count.
bool isWrittenOuter(clang::QualType T);
/// What a pointer or reference points to, as it is written. Null for others.
clang::QualType writtenPointee(clang::QualType T);
bool pointsToOuter(clang::QualType T);
/// `Trailing` holds the locations of `__outer` after member functions.
bool hasOuterThis(const clang::FunctionDecl *F,
                  llvm::ArrayRef<clang::SourceLocation> Trailing);

/// Whether F is marked `__offload`.
bool isDeviceOnly(const clang::FunctionDecl *F);
/// Shows such a function to overload resolution, or hides it.
void setVisible(const clang::FunctionDecl *F, bool Visible);

} // namespace offloadcc

#endif
