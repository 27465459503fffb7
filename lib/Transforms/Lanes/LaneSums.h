#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_LANESUMS_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_LANESUMS_H

#include "../Sharing/Partials.h"

namespace offloadcc {

/// A partial result for each SIMD lane. They lie in arrays that an iteration
/// indexes by its distance from the first of its group. Once that is inlined
/// the distance is a constant, and the C compiler keeps the arrays in
/// registers.
class LaneSums {
public:
  /// `Last` is the position of the last iteration, or null if it is not known.
  LaneSums(Builder &B, const Function &In, Block Isolated, Variable *Index,
           const Expr *Last, unsigned MaxLanes);

  /// The isolated iteration, which ends by adding to its lane.
  Block Body;
  Partials Parts;
  /// The position of index zero. Whoever runs Body declares it.
  Variable *Start;

  void declare(unsigned Lanes) const;
  /// The arguments of a call of the outlined Body, for a group or by itself.
  llvm::SmallVector<const Expr *> arguments(const Expr *Call) const;
  /// Merges the lanes, and returns their total.
  Partials::Slots total(unsigned Lanes) const;

private:
  Builder &B;
  Variable *Index, *Sums, *First;
};

} // namespace offloadcc

#endif
