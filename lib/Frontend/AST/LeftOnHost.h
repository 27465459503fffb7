// What the user is told of parallel code that becomes no offer.

#ifndef OFFLOADCC_LIB_FRONTEND_AST_LEFTONHOST_H
#define OFFLOADCC_LIB_FRONTEND_AST_LEFTONHOST_H

#include "Regions.h"
#include "offloadcc/IR/Diagnostics.h"

namespace offloadcc {

Diagnostics remarksOn(const clang::ASTContext &Context,
                      llvm::ArrayRef<LeftConstruct> Left);
/// One for each call under a parallel policy that goes to the library's own
/// code.
Diagnostics remarksOnLeftAlgorithms(clang::ASTContext &Context);
/// One for each `omp target`, for a build that offloads none.
Diagnostics warningsOnTargets(clang::ASTContext &Context);

} // namespace offloadcc

#endif
