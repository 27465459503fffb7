#ifndef OFFLOADCC_RUNTIME_ARENA_OUTPUT_H
#define OFFLOADCC_RUNTIME_ARENA_OUTPUT_H

#include <cstdint>
#include <cstdio>
#include <span>

namespace offloadcc::runtime {

/// Prints the output records that a device left in an arena, in order, and then
/// the last words of the thread that `Failure` names. Throws if they do not fit
/// their formats, as after a stray write on the device.
void printOutput(std::span<const uint64_t> Words,
                 std::span<const char *const> Formats, std::FILE *Stream,
                 uint32_t Failure = 0);

} // namespace offloadcc::runtime

#endif
