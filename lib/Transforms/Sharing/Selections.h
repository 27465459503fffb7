// Recognises scalars that together keep the best of some candidates, as in
// `if (v > best) { best = v; where = i; }`, however that is spelled.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_SELECTIONS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_SELECTIONS_H

#include "Terms.h"

namespace offloadcc {

/// Which of two candidates wins. Members are numbered as their cells are.
struct Ranking {
  /// The members that are compared, in that order, and whether the larger wins.
  llvm::SmallVector<std::pair<size_t, bool>, 2> Keys;
  /// Of equal candidates.
  bool LastWins = false;
  /// A test like `where < 0`, under which any candidate wins.
  struct Vacancy {
    size_t Member;
    Op Test;
    /// The test's other operand, and its result while there is no winner.
    int64_t Constant;
    bool Holds;
    const Expr *isMetBy(Builder &B, const Expr *Value) const;
    bool operator==(const Vacancy &) const = default;
  };
  std::optional<Vacancy> Vacant;

  bool operator==(const Ranking &) const = default;
};

struct Selection {
  llvm::SmallVector<Cell *> Cells;
  Ranking Rank;
  /// If not null, the only key is not its member but this function of it, as in
  /// `x[i] < x[where]`.
  const Expr *Lookup = nullptr;
  /// A NaN, or a candidate that looks vacant, makes the order matter.
  bool Fragile = false;
  /// A member that is assigned only when a candidate wins, if there is one.
  const Cell *Witness = nullptr;
};

/// The selections among the written cells that are not reductions by
/// themselves.
std::vector<Selection> findSelections(Builder &B, Terms &T,
                                      llvm::ArrayRef<Cell *> Written);

} // namespace offloadcc

#endif
