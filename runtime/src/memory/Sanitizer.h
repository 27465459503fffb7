#ifndef OFFLOADCC_RUNTIME_MEMORY_SANITIZER_H
#define OFFLOADCC_RUNTIME_MEMORY_SANITIZER_H

#include "memory/Span.h"

namespace offloadcc::runtime {

/// Whether the program has AddressSanitizer, whose allocator hides ours. The
/// other functions need it.
bool hasSanitizer();

/// Whether the address is in its shadow, its heap or a stack.
bool isSanitizersOwn(uint64_t Address);

/// The heap block or stack variable that contains `Address` or ends there. It
/// may have been freed.
std::optional<Span> findSanitizedObject(uint64_t Address);

/// The same for an instrumented variable in `Segment`.
std::optional<Span> findSanitizedGlobal(uint64_t Address, Span Segment);

} // namespace offloadcc::runtime

#endif
