#ifndef OFFLOADCC_LINK_TARGETLIBRARIES_H
#define OFFLOADCC_LINK_TARGETLIBRARIES_H

#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace offloadcc {

/// The linker's arguments that the images in these objects and archives ask
/// for, as Needs::Libraries. Any other file is passed over.
std::vector<std::string> targetLibraries(llvm::ArrayRef<std::string> Files);

} // namespace offloadcc

#endif
