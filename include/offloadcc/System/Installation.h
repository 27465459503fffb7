#ifndef OFFLOADCC_SYSTEM_INSTALLATION_H
#define OFFLOADCC_SYSTEM_INSTALLATION_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace offloadcc {

/// A path in the tree whose folder `bin` holds the running program.
std::string installedPath(llvm::StringRef Relative);

/// The folder of the runtime's headers.
inline std::string installedHeaders() {
  return installedPath("lib/offloadcc/include");
}

} // namespace offloadcc

#endif
