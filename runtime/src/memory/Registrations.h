#ifndef OFFLOADCC_RUNTIME_MEMORY_REGISTRATIONS_H
#define OFFLOADCC_RUNTIME_MEMORY_REGISTRATIONS_H

#include "memory/Span.h"

#include <memory>

namespace offloadcc::runtime {

/// Registrations may overlap and repeat.
void registerMemory(uint64_t Begin, uint64_t Size);

/// Withdraws the latest registration that starts at `Begin`, if there is one.
void unregisterMemory(uint64_t Begin);

/// Whether any ever was. It takes no lock.
bool hasRegisteredMemory();

/// The registered memory as it is now, sorted and coalesced.
std::shared_ptr<const std::vector<Span>> registeredMemory();

} // namespace offloadcc::runtime

#endif
