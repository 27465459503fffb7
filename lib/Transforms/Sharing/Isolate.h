#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_ISOLATE_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_ISOLATE_H

#include "Sharing.h"
#include "Trace.h"

namespace offloadcc {

/// Redirects the accesses that a trace has found to written cells, in the
/// iteration and in its copies of callees, to a variable of the iteration.
/// Fills in `Scalars` and `Isolated`, or else `Obstacle`.
void isolate(Builder &B, Trace &Run, Sharing &Result);

} // namespace offloadcc

#endif
