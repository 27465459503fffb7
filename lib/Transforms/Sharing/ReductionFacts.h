// What a trace knows of reductions beyond the form of each cell.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_REDUCTIONFACTS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_REDUCTIONFACTS_H

#include "Selections.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

namespace offloadcc {

struct Activation;

struct ReductionFacts {
  std::vector<Selection> Selections;
  /// Reals that are not only updated in place, one step at a time. A copy of
  /// such a cell does not show all that happens to its running value.
  llvm::DenseSet<const Cell *> Indirect;
  /// Those that one iteration may assign more than once.
  llvm::DenseSet<const Cell *> Repeated;
  /// The comparisons of reals that depend on a cell.
  llvm::SetVector<std::tuple<const Activation *, const Expr *, const Cell *>>
      Comparisons;
  /// The iteration prints, or may change more than its cells and variables.
  bool WritesElsewhere = false;

  const Selection *selectionOf(const Cell &C) const;
};

/// Whether a written cell is reduced as by `m = m > x ? m : x`.
bool takesNaN(const Cell &C);

} // namespace offloadcc

#endif
