// The objects that all iterations of a map write: what each is, and how an
// iteration can do without it.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_SHARING_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_SHARING_H

#include "../Qualifiers/Shapes.h"

namespace offloadcc {

/// The most reductions and last values of one map. Each takes room in every
/// partial result.
constexpr size_t MaxFoldedScalars = 128;

constexpr llvm::StringLiteral ExactReductions =
    "exact math keeps the order of its reductions";

struct Sharing {
  /// One for each object that is neither a reduction nor a last value.
  Diagnostics Errors;
  /// Why iterations must run in order even so. Empty if they need not.
  std::string Obstacle;
  /// If it shares any object, an iteration that works on its own copies, and
  /// always reaches the clauses at its end. A reduction's copy starts as the
  /// identity.
  Block Isolated;
  /// A pointer that all iterations share was lost in an object of the
  /// iteration, so a store through it may have been missed.
  bool LosesPointers = false;

  bool isParallel() const { return Errors.empty() && Obstacle.empty(); }
  /// The reductions and last values.
  auto clauses() const {
    return llvm::make_filter_range(Isolated, [](const Stmt &S) {
      return S.has(NodeInfo::Clause) && S.target();
    });
  }
  llvm::SmallVector<const Expr *> places() const;
  /// Then the order of iterations shows in the result.
  bool reducesReals() const;
};

/// Body is an iteration in `In`. It holds no map, and only `continue` leaves
/// it. It also runs for each value of the `OuterIndices`.
Sharing findSharing(Builder &B, ShapeAnalysis &Shapes, const Function &In,
                    const Block &Body, Variable *Index,
                    llvm::ArrayRef<Variable *> OuterIndices = {});

/// What the author would call a place.
std::string nameOf(const Expr *Place);

} // namespace offloadcc

#endif
