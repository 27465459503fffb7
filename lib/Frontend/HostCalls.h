// The host's side of a file: each region becomes a call of its glue function.

#ifndef OFFLOADCC_LIB_FRONTEND_HOSTCALLS_H
#define OFFLOADCC_LIB_FRONTEND_HOSTCALLS_H

#include "HostVariables.h"
#include "ModuleLowering.h"

namespace offloadcc {

/// Rewrites the AST, which code generation must not have seen yet.
void replaceRegions(clang::ASTContext &Context, llvm::ArrayRef<Region> Regions,
                    const HostInterface &Host);

/// Gives the globals and functions that device code names the symbols that it
/// knows them by, and has the host emit those that it defines.
void nameSharedDeclarations(clang::ASTContext &Context,
                            const HostInterface &Host);

} // namespace offloadcc

#endif
