// Linear conditions on two iterations, each of which has its own indices.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_INEQUALITIES_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_INEQUALITIES_H

#include "Summary.h"

namespace offloadcc {

/// A product of symbols counts as one more unknown.
class Inequalities {
public:
  explicit Inequalities(Symbols &Sums) : Sums(Sums) {}

  /// That a value in one iteration and a value in the other have a sum that is
  /// not negative. Nothing is added if either is unknown.
  void add(const Symbolic &Ours, const Symbolic &Theirs);
  /// What holds where one of the two makes an access.
  void addPlace(bool IsTheirs, const Touch &T, llvm::ArrayRef<unsigned> Axes);
  /// False only if no integers meet them all.
  bool mayHold() const;

  /// Zero, with the guards of all that was added.
  Symbolic Valid = 0;

private:
  Symbols &Sums;
  /// By the product, and whether it is the other iteration's. Zero is that of
  /// the constant.
  std::map<std::pair<std::vector<unsigned>, bool>, size_t> Columns = {{{}, 0}};
  std::vector<llvm::SmallVector<int64_t, 8>> Rows;
};

} // namespace offloadcc

#endif
