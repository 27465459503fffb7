#ifndef OFFLOADCC_LIB_DRIVER_SHAREDDEPENDENCIES_H
#define OFFLOADCC_LIB_DRIVER_SHAREDDEPENDENCIES_H

#include "offloadcc/Link/LinkerInputs.h"

namespace offloadcc {

/// What the shared libraries of a link bring with them, at any depth.
struct SharedDependencies {
  /// As `DT_NEEDED` spells them.
  llvm::StringSet<> Names;
  /// One of them calls `dlopen`, or cannot be found.
  bool MayLoadMore = false;
};

/// Looks at the inputs before the argument `End`.
SharedDependencies findSharedDependencies(const LinkerInputs &Inputs,
                                          size_t End);

} // namespace offloadcc

#endif
