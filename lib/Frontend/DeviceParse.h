#ifndef OFFLOADCC_LIB_FRONTEND_DEVICEPARSE_H
#define OFFLOADCC_LIB_FRONTEND_DEVICEPARSE_H

#include "ModuleLowering/ModuleLowering.h"

namespace offloadcc {

/// Parses a file only for the device code of one context, and lowers that.
/// Prints nothing. `OnParsed` sees the regions before they are lowered.
DeviceCode parseForDevice(
    const clang::CompilerInvocation &Invocation, const FrontendOptions &Options,
    Reading &How, HostInterface &Host,
    llvm::function_ref<void(clang::ASTContext &, llvm::ArrayRef<Region>)>
        OnParsed);

} // namespace offloadcc

#endif
