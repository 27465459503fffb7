#ifndef OFFLOADCC_LIB_DRIVER_SPLITIMAGES_H
#define OFFLOADCC_LIB_DRIVER_SPLITIMAGES_H

#include "ImageOptions.h"
#include "offloadcc/Link/Images.h"

namespace offloadcc {

/// Compiles entries that have passed `checkEntries` into as many images as the
/// options ask for. Entries that need different features of a device never
/// share one. `HostEntries` is the host's reading of them.
std::vector<Image> splitIntoImages(std::unique_ptr<Module> M,
                                   llvm::ArrayRef<Function *> HostEntries,
                                   const Target &T, const ImageOptions &Given,
                                   const TargetOptions &ForTargets,
                                   Report &Out);

} // namespace offloadcc

#endif
