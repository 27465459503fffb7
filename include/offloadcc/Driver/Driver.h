#ifndef OFFLOADCC_DRIVER_DRIVER_H
#define OFFLOADCC_DRIVER_DRIVER_H

#include "llvm/ADT/ArrayRef.h"

namespace offloadcc {

/// Runs `offloadcc` with a whole command line, and returns its exit status.
int runDriver(llvm::ArrayRef<const char *> CommandLine);

} // namespace offloadcc

#endif
