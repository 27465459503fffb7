#ifndef OFFLOADCC_LINK_GLUE_H
#define OFFLOADCC_LINK_GLUE_H

#include "offloadcc/Link/Images.h"

namespace offloadcc {

/// The C that joins a file's host code to its device code: the images, the host
/// functions that launch them, and for each of `Host`'s entries the function
/// that has the runtime pick a target. It defines the globals that device code
/// uses and `HostSymbols` lacks. Each of the `Targets` that has no image of an
/// optional entry declines it.
std::string printGlue(Module &Host, llvm::ArrayRef<Image> Images,
                      llvm::ArrayRef<const Target *> Targets,
                      const llvm::StringSet<> &HostSymbols,
                      const TargetOptions &Options);

} // namespace offloadcc

#endif
