#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_NEIGHBOURS_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_NEIGHBOURS_H

#include "../Qualifiers/Shapes.h"
#include "offloadcc/Analysis/Stores.h"

namespace offloadcc {

/// Finds the scalars that lie side by side in each lane, such as the fields of
/// `points[i]`, or `table[k]` and `table[k + 1]`. One access for each lane and
/// a transposition then serve two or four of them.
class Neighbours {
public:
  Neighbours(Builder &B, const ShapeFacts &Facts, const Function &Shaped);

  /// `Offset` bytes from `Pointer` and all `Terms`, each a count and the bytes
  /// of one. None of those changes in the current statements.
  struct Cell {
    const Expr *Place, *Pointer = nullptr;
    llvm::SmallVector<std::pair<const Expr *, int64_t>, 2> Terms;
    int64_t Offset = 0;
    /// The vector that waits to be stored there, if one does.
    const Expr *Stored = nullptr;

    bool isNear(const Cell &Other) const;
  };
  /// For a place in ordinary memory.
  std::optional<Cell> takeApart(const Expr *Place) const;
  /// The same, if it is neither uniform nor contiguous.
  std::optional<Cell> locate(const Expr *Place) const;

  /// The leading statements of Body that all run if the first does.
  static Statements straightPart(Statements Body);
  /// Makes these the current statements, and gives the cells that they access.
  std::vector<Cell> enter(Statements Straight);
  /// Divides cells into runs of one, two or four, as indices into `Cells`.
  static std::vector<llvm::SmallVector<size_t, 4>>
  runsOf(llvm::ArrayRef<Cell> Cells);
  /// Whether S may access any of C's bytes, other than as that very cell.
  /// `IsApart` is the last resort for a place that has another pointer.
  bool mayOverlap(const Stmt &S, const Cell &C, ExprPredicate IsApart) const;

private:
  void addTerm(Cell &C, const Expr *Count, int64_t Bytes) const;
  void forEachAccess(const Expr *E, ExprVisitor F) const;
  /// The parameter that a pointer or place is based on, if that is known.
  const Variable *originOf(const Expr *E) const;

  Builder &B;
  const ShapeFacts &Facts;
  const Function &Shaped;
  VariableSet Changing, Addressed;
  /// What the current statements change.
  VariableSet Assigned;
  std::optional<VisibleStores> Stored;
  llvm::DenseMap<const Variable *, const Expr *> Definitions;
};

} // namespace offloadcc

#endif
