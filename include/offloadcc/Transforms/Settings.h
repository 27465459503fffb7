#ifndef OFFLOADCC_TRANSFORMS_SETTINGS_H
#define OFFLOADCC_TRANSFORMS_SETTINGS_H

#include "offloadcc/Analysis/Report.h"

namespace offloadcc {

/// Moves each OFFLOADCC_SCHEDULE into the text of its map, and each
/// OFFLOADCC_INDEPENDENT into a flag of its map or independent loop. Rules out
/// the entries in which one stands elsewhere. A perfect nest runs as one map,
/// so its levels share their settings. Needs direct calls.
///
/// Unless the target `SeesLoops`, an independent loop may have reached it as a
/// plain loop or block, so a stray OFFLOADCC_INDEPENDENT is only dropped.
void takeSettings(Module &M, bool SeesLoops, Report &Out);

} // namespace offloadcc

#endif
