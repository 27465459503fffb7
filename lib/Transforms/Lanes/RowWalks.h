#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_ROWWALKS_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_ROWWALKS_H

#include "../Qualifiers/Shapes.h"
#include "offloadcc/Analysis/CountedLoop.h"

namespace offloadcc {

/// An innermost loop in which each lane walks along rows of its own, as in
/// `sum += a[i * n + k]`. The elements of several passes lie side by side, so
/// they can be loaded or stored together and transposed.
struct RowWalk {
  /// The accesses of the loop that have one address in each pass.
  struct Stream {
    /// In terms of the loop's index, and of values that the loop leaves alone.
    const Expr *Place;
    /// As the body has them.
    llvm::SmallVector<const Expr *, 2> Accesses;
    bool IsRead = false, IsStored = false;
    /// Its address is a linear function of the index.
    bool IsAffine = false;
    /// It is not the same in all passes.
    bool Moves = false;
    bool IsRow = false;
    /// All lanes read one row, which a pointer can step along.
    bool IsCommonRow = false;
    /// Each pass stores to the same place, which can stay in a register.
    bool IsAccumulator = false;

    bool leavesMemory() const { return IsRow || IsAccumulator; }
  };

  /// With its test at its head, wherever that was.
  Stmt Plain;
  CountedLoop Loop;
  std::vector<Stream> Streams;
  /// The streams that must be found apart before the order of their accesses
  /// may change.
  llvm::SmallVector<std::pair<size_t, size_t>> MayMeet;

  /// The type of the elements of some row, or null.
  const Type *rowType() const;
};

struct RowWalkRules {
  const ShapeFacts &Facts;
  /// The variables of the function that pointers may lead to.
  const VariableSet &Addressed;
  /// No lane is inactive at the loop.
  bool AllActive;
  /// Whether a place would be accessed lane by lane.
  ExprPredicate IsUneven;
};

/// Empty unless the loop has a row or an accumulator.
std::optional<RowWalk> asRowWalk(Builder &B, const Stmt &Loop,
                                 const RowWalkRules &Rules);

} // namespace offloadcc

#endif
