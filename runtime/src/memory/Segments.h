#ifndef OFFLOADCC_RUNTIME_MEMORY_SEGMENTS_H
#define OFFLOADCC_RUNTIME_MEMORY_SEGMENTS_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// The readable segments of every loaded object, sorted. Those of the program,
/// and of the object that holds `Home`, are not marked `OtherLibrary`.
std::vector<Span> loadedSegments(const void *Home);

} // namespace offloadcc::runtime

#endif
