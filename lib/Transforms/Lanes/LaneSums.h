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
  /// It takes the lanes that it would have in a group of `Within`.
  llvm::SmallVector<const Expr *> arguments(const Expr *Call,
                                            unsigned Within) const;
  /// Has `Run` advance `Next` to `End`, in as many stretches as an ordered fold
  /// needs. It is given the end of each.
  void inStretches(const Expr *Next, const Expr *End, unsigned Lanes,
                   llvm::function_ref<void(const Expr *)> Run) const;
  /// Merges the lanes, and returns their total.
  Partials::Slots total(unsigned Lanes) const;

private:
  /// Lanes take turns, so they cannot tell which values came after a NaN.
  struct Log {
    Fold Of;
    /// What the iterations of one stretch gave: values, and perhaps sides.
    Fold::Slots Columns;
    /// The result up to the end of the last stretch that had a NaN.
    Fold::Slots Restarted;
  };
  Fold::Slots inLane(const Log &L, const Expr *Lane) const;
  void restart(const Log &L, const Expr *Count, unsigned Lanes) const;

  Builder &B;
  Variable *Index, *Sums, *First;
  /// The index at which the stretch began.
  Variable *Began;
  std::vector<Log> Logs;
};

} // namespace offloadcc

#endif
