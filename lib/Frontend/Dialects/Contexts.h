// The contexts in which a file is read, and the macros that tell them apart.

#ifndef OFFLOADCC_LIB_FRONTEND_DIALECTS_CONTEXTS_H
#define OFFLOADCC_LIB_FRONTEND_DIALECTS_CONTEXTS_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace offloadcc {

constexpr llvm::StringLiteral ContextPrefix = "XO_CONTEXT_";

bool isContext(llvm::StringRef Name);
/// A macro that this context defines, and no other.
llvm::StringRef ownMacroOf(llvm::StringRef Context);
/// Sets the macros and language options of a context.
void enterContext(clang::CompilerInvocation &Invocation,
                  llvm::StringRef Context);

} // namespace offloadcc

#endif
