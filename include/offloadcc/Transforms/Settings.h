#ifndef OFFLOADCC_TRANSFORMS_SETTINGS_H
#define OFFLOADCC_TRANSFORMS_SETTINGS_H

#include "offloadcc/Analysis/Report.h"

namespace offloadcc {

/// Moves each OFFLOADCC_SCHEDULE into the text of its map, and rules out the
/// entries in which one has no map. A perfect nest runs as one map, so its
/// levels share their settings. Needs direct calls.
void takeSettings(Module &M, Report &Out);

} // namespace offloadcc

#endif
