// How each value of an iteration differs from lane to lane, and where lanes
// part ways.

#ifndef OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SHAPES_H
#define OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SHAPES_H

#include "offloadcc/Analysis/CallGraph.h"
#include <memory>

namespace offloadcc {

/// Functions are copied by the shapes of their arguments. In a copy, every
/// scalar type has a shape, every call is a statement, and `Masked` marks what
/// needs a mask. A variable of the iteration has one of two layouts:
///  - by field: each field that varies is a vector. A pointer to it is uniform,
///    has the space Private, and says in its type which fields vary.
///  - spilled: each lane has a whole object of its own, in ordinary memory.
/// A pointer to ordinary memory has the space Outer.
struct ShapeFacts {
  /// The functions that are copies. Any other is called as it is.
  FunctionSet Copies;
  llvm::DenseSet<const Variable *> Spilled;
  /// C's rules on aliasing hold.
  bool ByTypes = false;

  struct Event {
    Location Loc;
    std::string Text;

    std::string str() const { return Loc ? Text + ", at " + Loc.str() : Text; }
  };
  using Events = llvm::DenseMap<const Function *, std::vector<Event>>;
  /// What keeps a copy from running on lanes.
  Events Obstacles;
  /// The functions that are called for one lane after the other, and why.
  llvm::DenseMap<const Function *, Event> Lanewise;

  /// The `Member` of such a call. One of the same function that all lanes agree
  /// on is made once.
  static constexpr uint64_t ForEachLane = UINT64_MAX;
  static bool isLanewiseCall(const Expr *E) {
    return E->K == Op::Call && E->Member == ForEachLane;
  }

  bool isByField(const Expr *Place) const;
  /// Of a place in ordinary memory.
  Shape addressShape(const Expr *Place) const;
  /// Whether E is in ordinary memory, and lanes find it neither at one address
  /// nor side by side.
  bool isStrided(const Expr *E) const;
};

class ShapeAnalysis {
public:
  explicit ShapeAnalysis(Module &M, bool ByTypes = false);
  ~ShapeAnalysis();

  /// The copy of an outlined iteration. `Aligned` says that each group of lanes
  /// lies between two multiples of 2^31.
  Function *analyse(Function *Iteration, bool Aligned);
  const ShapeFacts &facts() const;

private:
  class Inference;
  std::unique_ptr<Inference> Impl;
};

bool holdsUnion(const Type *T);

/// Whether E may be computed for a lane that would not have computed it.
bool isHarmless(const Expr *E);

/// Whether Body prints other than in a branch.
bool surelyPrints(Statements Body);

/// Whether lanes can take turns with Body. They cannot if it might take a lock
/// that a later statement gives back, or use what belongs to the thread.
bool mayRunLanewise(Statements Body);

/// A copy of F in the form that the inference needs, and can say most about.
Function *prepareForLanes(Builder &B, const Function &F);

} // namespace offloadcc

#endif
