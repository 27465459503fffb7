#ifndef OFFLOADCC_RUNTIME_CAPTURE_COMPARISON_H
#define OFFLOADCC_RUNTIME_CAPTURE_COMPARISON_H

#include <cstdint>
#include <string_view>

namespace offloadcc::runtime {

/// A capture has no types, so the user says which of the two its numbers have.
struct Leeway {
  double Relative = 0;
  bool Floats = false;
};

/// How two copies of the memory at an address differ.
struct Comparison {
  Comparison(uint64_t Address, std::string_view Expected,
             std::string_view Actual, Leeway Tolerance);

  uint64_t Different = 0, Tolerated = 0;
  /// The offset of the first byte that is different.
  uint64_t First = 0;
};

} // namespace offloadcc::runtime

#endif
