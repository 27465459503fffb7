#ifndef OFFLOADCC_RUNTIME_MEMORY_HOSTREAD_H
#define OFFLOADCC_RUNTIME_MEMORY_HOSTREAD_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// Copies the program's memory. It goes unseen by sanitizers, since an extent
/// has red zones and other threads' data in it. Returns, sorted, the parts of a
/// `MayFault` span that the CPU cannot read; their copies are zeros.
std::vector<Span> readHost(Span From, void *Into);

} // namespace offloadcc::runtime

#endif
