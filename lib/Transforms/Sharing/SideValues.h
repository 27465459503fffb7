// What an isolated iteration records beside its copies of reduced objects: the
// scale of a product, whether a NaN came, and whether a candidate won.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_SIDEVALUES_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_SIDEVALUES_H

#include "Trace.h"

namespace offloadcc {

/// `Own` is always the record that holds the iteration's copies.
class SideValues {
public:
  SideValues(Builder &B, const Trace &Run) : B(B), Found(Run.Reductions) {}

  /// Whether stores to the copy must raise a flag, and call `afterStore`.
  bool watches(const Cell &C) const;
  /// Whether `withWatches` changes any of this code.
  bool watches(const Activation &A) const;
  /// Adds to Own's fields what the cell needs.
  void addFields(const Cell &C, std::vector<Field> &Fields);

  /// Follows a store that may have hit the copy, and then has raised `Flag`.
  void afterStore(const Cell &C, const Expr *Own, const Expr *Copy,
                  const Expr *Flag);
  /// E, with its comparisons prepared for NaN and infinity.
  const Expr *withWatches(const Activation &In, const Expr *Own, const Expr *E);

  /// Gives a reduction's copy its first value, and its clause its operands.
  void start(const Cell &C, const Expr *Own, Stmt &Clause);
  /// Puts the clauses of each selection together, and completes them.
  void finish(const Expr *Own, Block &Clauses);

private:
  bool isScaled(const Cell &C) const;
  bool stepsOnce(const Cell &C) const;
  bool isFragile(const Cell &C) const;
  const Expr *noticed(const Expr *Value, const Expr *Flag);
  Stmt lookedUp(const Selection &S);
  const Expr *isTaken(const Selection &S);

  Builder &B;
  const ReductionFacts &Found;
  /// The numbers of Own's fields. A product has its scale, and a minimum or
  /// maximum whether it has been NaN.
  llvm::DenseMap<const Cell *, size_t> Sides;
  /// One flag tells that any fragile selection is upset.
  size_t Upset = 0;
  struct Member {
    Stmt Clause;
    const Expr *Before;
  };
  std::map<const Cell *, Member> Members;
  llvm::DenseMap<const Type *, Function *> Noticers;
};

} // namespace offloadcc

#endif
