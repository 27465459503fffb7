// What code needs of the device that it meets at run time.

#ifndef OFFLOADCC_ANALYSIS_FEATURES_H
#define OFFLOADCC_ANALYSIS_FEATURES_H

#include "offloadcc/IR/IR.h"
#include <map>

namespace offloadcc {

/// For each of "fp64" and "atomic64" that is used, where the user's
/// code uses it. Callers come before what they call.
using FeatureUses = std::map<llvm::StringRef, std::vector<Location>>;

/// Gathers them from all that a root reaches. Of a host function, only what it
/// launches counts.
FeatureUses featuresOf(Function *Root);

} // namespace offloadcc

#endif
