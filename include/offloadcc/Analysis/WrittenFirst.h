#ifndef OFFLOADCC_ANALYSIS_WRITTENFIRST_H
#define OFFLOADCC_ANALYSIS_WRITTENFIRST_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Whether Body writes V, provably reads no byte of it that it has not written,
/// and leaves no pointer to it behind. This sees through calls, pointer
/// variables and loops with constant bounds, which liveness does not.
bool isWrittenFirst(Statements Body, const Variable *V);

} // namespace offloadcc

#endif
