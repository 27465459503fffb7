#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_THREADEDMAP_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_THREADEDMAP_H

#include "../Lanes/LanePlan.h"
#include "Nests.h"

namespace offloadcc {

/// Emits the code that runs a map, or a nest, on the threads of a CPU. Threads
/// take whole groups of lanes, and a group stays within a row. `Last` is to
/// hold the position of the last iteration. `Retry` is what `prepareRetry`
/// gave.
void emitThreadedMap(Builder &B, const Function &In, const Rows &Nest,
                     const LanePlan &Plan, Variable *Last, Variable *Retry);

} // namespace offloadcc

#endif
