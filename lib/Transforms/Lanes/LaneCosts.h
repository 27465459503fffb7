#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_LANECOSTS_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_LANECOSTS_H

#include "Widener.h"

namespace offloadcc {

/// An estimate of the cycles that one iteration takes in either form.
struct LaneCosts {
  double Scalar = 0, InLanes = 0;
  /// The part of `InLanes` that is spent lane by lane, on lanes that wait for
  /// others, or on transposing.
  double Uneven = 0;
  /// The part of `InLanes` in inner loops that the C compiler would vectorise,
  /// and one of those.
  double AlongLoops = 0;
  /// The part of `InLanes` that lanes spend waiting for others.
  double Waiting = 0;
  const Stmt *ContiguousLoop = nullptr;
  /// The most places that one loop keeps in registers.
  unsigned Accumulators = 0;
  bool WalksRows = false, LosesLanes = false;

  double gain() const { return Scalar / InLanes; }
  /// If the lanes of each group take the same way.
  double gainTogether() const { return Scalar / (InLanes - Waiting); }
  void add(const LaneCosts &Part, double Times = 1);
};

/// Whether lanes may leave a loop at different times.
bool diverges(const Stmt &Loop);

/// `Copies` are the shaped functions of the iteration, callees first.
LaneCosts estimateCosts(Builder &B, const ShapeFacts &Facts,
                        const WidenedForms &Forms,
                        llvm::ArrayRef<Function *> Copies,
                        unsigned RegisterBytes);

/// Whether Body surely prints or stops, and so is taken not to run.
bool isErrorPath(Statements Body, unsigned Depth = 0);

} // namespace offloadcc

#endif
