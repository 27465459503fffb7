// What `__outer` and `__offload` have left in the AST.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_WRITTENSPACES_H
#define OFFLOADCC_LIB_FRONTEND_AST_WRITTENSPACES_H

#include "../ClangHeaders.h"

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

/// Whether F's first argument is an object.
bool hasThis(const clang::FunctionDecl *F);
/// What S calls or constructs with, if it names that.
const clang::FunctionDecl *calleeOf(const clang::Stmt *S);
/// An argument without the conversions to its parameter's type.
clang::Expr *writtenArgument(clang::Expr *Converted);

/// Whether F is marked `__offload`.
bool isDeviceOnly(const clang::FunctionDecl *F);
/// Whether F is such a function, and fits only the arguments of some spaces.
bool isChosenBySpaces(const clang::FunctionDecl *F);
llvm::SmallVector<const clang::FunctionDecl *, 0>
deviceOnlyFunctions(clang::ASTContext &Context);
/// Where such a function decides a type or a size outside every function. The
/// host, which does not see the function, would get another.
std::vector<clang::SourceLocation>
deviceOnlyInTypes(clang::ASTContext &Context);
/// The functions that a `decltype` calls outside the user's functions, as that
/// of a type trait does. No spaces are known there.
llvm::DenseSet<const clang::FunctionDecl *>
askedByTraits(clang::ASTContext &Context);
/// Of two such functions that tie, the one of the higher rank wins.
size_t rankOf(const clang::FunctionDecl *F);
/// The ordinary function of F's type and name if there is one, and else F. A
/// pointer to a function means the same on both sides.
const clang::FunctionDecl *hostsOverload(const clang::FunctionDecl *F);
/// Whether F's result may have another type in each duplicate.
bool hasVaryingResult(const clang::FunctionDecl *F);
/// Shows such a function to overload resolution, or hides it.
void setVisible(const clang::FunctionDecl *F, bool Visible);

} // namespace offloadcc

#endif
