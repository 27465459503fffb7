#ifndef OFFLOADCC_RUNTIME_REGION_OCCUPANTS_H
#define OFFLOADCC_RUNTIME_REGION_OCCUPANTS_H

#include "arena/Layout.h"
#include "device/Device.h"
#include "memory/Reachability.h"

namespace offloadcc::runtime {

/// Tells a queue where the variables of a call lie. Those that overlap are one
/// occupant. `Shared` is all of the call's data, named or not.
void announceOccupants(Queue &To, const RangeTable &Ranges,
                       const std::vector<Root> &Roots,
                       std::vector<Span> Shared);

} // namespace offloadcc::runtime

#endif
