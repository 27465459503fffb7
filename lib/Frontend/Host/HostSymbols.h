#ifndef OFFLOADCC_LIB_FRONTEND_HOST_HOSTSYMBOLS_H
#define OFFLOADCC_LIB_FRONTEND_HOST_HOSTSYMBOLS_H

#include "../HostInterface.h"

namespace clang {
class ASTConsumer;
} // namespace clang

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace offloadcc {

/// Before code generation: has it emit what device code shares with the host,
/// under names that the glue can use. Reports a variable whose type differs.
void requestSharedSymbols(clang::ASTContext &Context, clang::ASTConsumer &Host,
                          const HostInterface &Interface);

/// After it: lets the glue see those symbols, and returns the ones that the
/// host defines.
llvm::StringSet<> exposeSharedSymbols(llvm::Module &Host,
                                      const HostInterface &Interface);

/// Gives what is private to the host's object a second name, which all of the
/// program or shared library can see.
void exposeAs(llvm::GlobalValue &Value, llvm::StringRef Symbol);

} // namespace offloadcc

#endif
