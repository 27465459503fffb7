// What other compilers make of an image's OpenCL C.

#ifndef OFFLOADCC_LIB_DRIVER_COMPILEOPENCL_H
#define OFFLOADCC_LIB_DRIVER_COMPILEOPENCL_H

#include "offloadcc/Link/Images.h"

namespace offloadcc {

llvm::Expected<CompiledForm> compileToSpirv(const Image &I);

/// Refuses code that needs AMD's device libraries, if Clang cannot find them.
llvm::Expected<CompiledForm>
compileToAmdhsa(const Image &I, const std::string &Architecture,
                llvm::ArrayRef<std::string> RocmFlags,
                const TargetOptions &ForTargets);

/// `Device` is written as in OFFLOADCC_TARGET.
llvm::Expected<CompiledForm> compileWithDriver(const Image &I,
                                               const std::string &Device);

} // namespace offloadcc

#endif
