// The steps of check-maps.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_VERDICTS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_VERDICTS_H

#include "../Sharing/Sharing.h"
#include "offloadcc/Transforms/Passes.h"

namespace offloadcc {

/// What a nest of maps in F asks of findSharing. `Body` is the innermost's.
/// `Count` holds the outermost count, unless iterations must be shown to leave
/// that alone.
Iteration iterationOf(Builder &B, const Function &F,
                      llvm::ArrayRef<Stmt *> Levels, const Block &Body,
                      const Expr *Count, const MapRules &Rules);

/// The map with that many levels given a verdict, and with its new body.
Stmt withVerdict(Builder &B, Stmt Map, size_t Depth, Verdict Runs,
                 Block Isolated = {});

/// Makes one parallel map of neighbours that can run as one. If that takes a
/// test, they stay behind it as they were, with no verdict yet.
void fuseMaps(Builder &B, Function &F, const MapRules &Rules,
              Diagnostics &Found);

/// Puts `if (test) map else loop` in the place of each plain loop that a block
/// reaches outside its maps, if a map gives the same result and may gain by it.
/// Those maps have their verdict.
void mapPlainLoops(Module &M, const MapRules &Rules, Diagnostics &Remarks);

} // namespace offloadcc

#endif
