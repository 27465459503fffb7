#ifndef OFFLOADCC_ANALYSIS_LIMITS_H
#define OFFLOADCC_ANALYSIS_LIMITS_H

#include "offloadcc/Analysis/Report.h"

namespace offloadcc {

/// Rules out the entries whose calls, loops or types are nested more deeply
/// than later passes can afford. Takes linear time.
void checkLimits(Module &M, Report &Out);

} // namespace offloadcc

#endif
