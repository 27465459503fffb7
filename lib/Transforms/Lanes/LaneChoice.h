#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_LANECHOICE_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_LANECHOICE_H

#include "../Qualifiers/Shapes.h"
#include "offloadcc/Transforms/PassOptions.h"

namespace offloadcc {

constexpr unsigned MaxRegistersPerValue = 4;

struct LaneChoice {
  /// Of most values, and of masks.
  unsigned Bits = 64, MaskBits = 64;
  unsigned RegistersPerValue = 2;
  /// The estimated speed of lanes over that of scalar code.
  double Gain = 1;
  /// It depends on the data, so the program should time both.
  bool Races = false;
  /// The iterations after the last whole group deserve one too.
  bool MasksTail = false;
  /// It is very long, and its lanes stay together. More of them then share its
  /// scalar work, and hide the latency of its divisions.
  bool IsLong = false;
  /// Why scalar code would be faster, if it would.
  std::string Objection;
};

/// Estimates how an iteration runs best. `Copies` are its shaped functions, and
/// `Sums` is the number of scalars that it reduces. `HasRows` says that it is
/// a nest, which has a tail in each row. `IsMarked` says that it is a loop
/// which its author has marked for lanes.
LaneChoice chooseLanes(Builder &B, const ShapeFacts &Facts,
                       llvm::ArrayRef<Function *> Copies, size_t Sums,
                       const VectorOptions &Options, bool MayRace, bool HasRows,
                       bool IsMarked);

} // namespace offloadcc

#endif
