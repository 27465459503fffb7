// What a trace knows of reductions beyond the form of each cell.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_REDUCTIONFACTS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_REDUCTIONFACTS_H

#include "Selections.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace offloadcc {

struct Activation;

struct ReductionFacts {
  std::vector<Selection> Selections;
  /// Reals that are not only updated from what they hold. A copy of such a cell
  /// does not show all that happens to its running value.
  llvm::DenseSet<const Cell *> Indirect;
  /// Those that one iteration may update more than once.
  llvm::DenseSet<const Cell *> Repeated;
  /// An operand of a comparison of reals, by its number.
  using Site = std::tuple<const Activation *, const Expr *, unsigned>;
  /// The cells on which each has depended, with null for none.
  llvm::MapVector<Site, llvm::SmallSetVector<const Cell *, 1>> Compared;
  /// A value there that its cell does not hold, as the inner result in
  /// `MAX(MAX(m, a), b)`.
  struct Intermediate {
    Site At;
    const Cell *Of;
    const Term *Value;
    llvm::SmallVector<const Term *> FreeGuards;
    /// Whenever it is compared, what it leads to is stored in the cell.
    bool Stored = false;
  };
  std::vector<Intermediate> Intermediates;
  /// The iteration prints, or may change more than its cells and variables.
  bool WritesElsewhere = false;

  const Selection *selectionOf(const Cell &C) const;
};

/// Whether a written cell is reduced as by `m = m > x ? m : x`.
bool takesNaN(const Cell &C);

} // namespace offloadcc

#endif
