#ifndef OFFLOADCC_RUNTIME_CAPTURE_COMPARISON_H
#define OFFLOADCC_RUNTIME_CAPTURE_COMPARISON_H

#include <cstdint>
#include <string_view>

namespace offloadcc::runtime {

/// How two copies of the memory at an address differ. A capture has no types,
/// so an aligned word passes if it is within the tolerance as a double, or each
/// half is as a float.
struct Comparison {
  Comparison(uint64_t Address, std::string_view Expected,
             std::string_view Actual, double Tolerance);

  uint64_t Different = 0, Tolerated = 0;
  /// The offset of the first byte that is different.
  uint64_t First = 0;
};

} // namespace offloadcc::runtime

#endif
