// Perfectly nested maps, and their iterations as one range.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_NESTS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_NESTS_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// A map, then the map that is all of its body, and so on, as long as their
/// counts can be computed before the first starts.
llvm::SmallVector<Stmt *> nestOf(Stmt &Map);

/// Moves what stands between the maps of a nest, such as `j = jj + 1`, into the
/// innermost, if it is arithmetic on values that do not change.
void sinkIntoNest(Builder &B, Stmt &Map);

/// A nest as rows, along which its innermost index runs.
class Rows {
public:
  /// Emits the counts. One is not evaluated if a map around it is empty.
  Rows(Builder &B, llvm::ArrayRef<Stmt *> Levels);

  bool isNested() const { return !Outer.empty(); }
  const Expr *isNotEmpty(Builder &B) const;
  /// Declares the outer indices for a row.
  void declareIndices(Builder &B, const Expr *Row) const;
  /// The number of all iterations.
  const Expr *total(Builder &B) const;
  /// Declares every index for a position among those.
  void declareAllIndices(Builder &B, const Expr *Position) const;
  /// Emits what lets the declarations multiply where they would divide.
  void holdReciprocals(Builder &B);
  /// Moves them on to the next row.
  void advanceIndices(Builder &B) const;

  const Expr *Count = nullptr, *Length = nullptr;

private:
  const Expr *divided(Builder &B, Op K, const Expr *Number,
                      const Expr *By) const;

  Variable *Innermost;
  llvm::DenseMap<const Expr *, const Expr *> Reciprocals;
  llvm::SmallVector<std::pair<Variable *, const Expr *>> Outer;
};

const Expr *smaller(Builder &B, const Expr *A, const Expr *Other);
const Expr *larger(Builder &B, const Expr *A, const Expr *Other);
/// The quotient rounded up, of a count that is not negative.
const Expr *divideUp(Builder &B, const Expr *Count, const Expr *By);

} // namespace offloadcc

#endif
