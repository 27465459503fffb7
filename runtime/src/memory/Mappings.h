#ifndef OFFLOADCC_RUNTIME_MEMORY_MAPPINGS_H
#define OFFLOADCC_RUNTIME_MEMORY_MAPPINGS_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// Notes a readable mapping that the program made. Like `forgetMapping`, it
/// takes no lock and does not allocate, since allocators call mmap.
void recordMapping(uint64_t Begin, uint64_t End);
void forgetMapping(uint64_t Begin, uint64_t End);

/// The recorded mappings, sorted.
std::vector<Span> recordedMappings();

/// Every readable mapping of the process, sorted. The kernel merges neighbours,
/// so one may be far larger than the object that is looked for.
std::vector<Span> processMappings();

} // namespace offloadcc::runtime

#endif
