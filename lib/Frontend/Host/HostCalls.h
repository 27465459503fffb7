// The host's side of a file: each region becomes a call of its glue function.

#ifndef OFFLOADCC_LIB_FRONTEND_HOST_HOSTCALLS_H
#define OFFLOADCC_LIB_FRONTEND_HOST_HOSTCALLS_H

#include "../AST/HostVariables.h"
#include "../HostInterface.h"

namespace offloadcc {

/// Rewrites the AST, which code generation must not have seen yet.
void replaceRegions(clang::ASTContext &Context, llvm::ArrayRef<Region> Regions,
                    const HostInterface &Host);

/// Reports a variable whose type the device has read otherwise. `Types` is by
/// declarationKey.
void checkType(const clang::ValueDecl *D,
               const llvm::StringMap<std::string> &Types);

} // namespace offloadcc

#endif
