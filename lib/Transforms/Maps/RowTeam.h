// One iteration of a map, as the members of a team run it together.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_ROWTEAM_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_ROWTEAM_H

#include "offloadcc/IR/Walk.h"
#include "offloadcc/Transforms/Passes.h"

namespace offloadcc {

inline bool holdsInnerMap(Statements Body) {
  return anyStmt(Body, [](const Stmt &S) { return S.Mapped; });
}

/// The body of an outlined and simplified iteration, for a team of that size.
/// Nothing if members could not keep in step, or would mostly repeat each
/// other's work.
std::optional<Block> formForTeam(Builder &B, const Function &Row, int64_t Size,
                                 const MapRules &Rules);

} // namespace offloadcc

#endif
