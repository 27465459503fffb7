// The steps of check-maps.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_VERDICTS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_VERDICTS_H

#include "offloadcc/IR/Builder.h"
#include "offloadcc/Transforms/Passes.h"

namespace offloadcc {

/// The map with that many levels given a verdict, and with its new body.
Stmt withVerdict(Builder &B, Stmt Map, size_t Depth, Verdict Runs,
                 Block Isolated = {});

/// Makes one parallel map of neighbours that can run as one. If that takes a
/// test, they stay behind it as they were, with no verdict yet.
void fuseMaps(Builder &B, Function &F, const MapRules &Rules,
              Diagnostics &Found);

} // namespace offloadcc

#endif
