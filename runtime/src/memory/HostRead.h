#ifndef OFFLOADCC_RUNTIME_MEMORY_HOSTREAD_H
#define OFFLOADCC_RUNTIME_MEMORY_HOSTREAD_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// Copies the program's memory. It goes unseen by sanitizers, since an extent
/// has red zones and other threads' data in it. Pages of a `MayFault` span that
/// cannot be read give zeros.
void readHost(Span From, void *Into);

} // namespace offloadcc::runtime

#endif
