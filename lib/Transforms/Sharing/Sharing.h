// The objects that all iterations of a map write: what each is, and how an
// iteration can do without it.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_SHARING_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_SHARING_H

#include "../Qualifiers/Shapes.h"
#include "Forms.h"

namespace offloadcc {

/// Each has a place in every partial result, and code in every step of a tree.
constexpr size_t MaxFoldedScalars = 128;

struct SharedScalar {
  /// As code outside the map names it.
  const Expr *Place;
  Location Loc;
  /// Running for a reduction, Free if every iteration writes it first, and
  /// Partial if only some do.
  Form Is;
  /// The iteration's own copy.
  const Expr *Own = nullptr;
  /// Whether the iteration has assigned that. Null where it does not matter.
  const Expr *Written = nullptr;
  /// Of a complex product: the function that multiplies. The imaginary part is
  /// the next scalar.
  Function *Multiply = nullptr;
  /// Tests of whether the map also uses it by another name, which is an error.
  llvm::SmallVector<const Expr *, 0> Clashes;

  bool isReduced() const { return Is.K == Form::Running; }
};

struct Sharing {
  /// One for each object that is neither a reduction nor a last value.
  Diagnostics Errors;
  /// Why iterations must run in order even so. Empty if they need not.
  std::string Obstacle;
  std::vector<SharedScalar> Scalars;
  /// If there are scalars, an iteration that works on its own copies of them,
  /// and always reaches its end. A reduction's copy starts as the identity.
  Block Isolated;

  bool isParallel() const { return Errors.empty() && Obstacle.empty(); }
};

/// Body is an iteration in `In`. It holds no map, and only `continue` leaves
/// it.
Sharing findSharing(Builder &B, ShapeAnalysis &Shapes, const Function &In,
                    const Block &Body, Variable *Index);
/// The same for the innermost of nested maps that run as one.
Sharing findSharing(Builder &B, ShapeAnalysis &Shapes, const Function &In,
                    llvm::ArrayRef<Stmt *> Levels);

} // namespace offloadcc

#endif
