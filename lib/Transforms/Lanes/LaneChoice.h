#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_LANECHOICE_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_LANECHOICE_H

#include "../Qualifiers/Shapes.h"

namespace offloadcc {

constexpr unsigned MaxRegistersPerValue = 4;

struct LaneChoice {
  /// Of most values, and so of masks.
  unsigned Bits = 64;
  unsigned RegistersPerValue = 2;
  /// Why scalar code would be faster, if it would.
  std::string Objection;
};

/// Estimates how an iteration runs best. `Copies` are its shaped functions, and
/// `Sums` is the number of scalars that it reduces.
LaneChoice chooseLanes(const ShapeFacts &Facts,
                       llvm::ArrayRef<Function *> Copies, size_t Sums,
                       unsigned RegisterBytes);

} // namespace offloadcc

#endif
