#ifndef OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_DIVERGENCE_H
#define OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_DIVERGENCE_H

#include "offloadcc/Analysis/Liveness.h"

namespace offloadcc {

/// Follows a walk through one function, and knows where the lanes that are not
/// active wait. An assignment must spare them only if they may yet read the
/// variable. If they cannot, it may even stay uniform.
class Divergence {
public:
  explicit Divergence(const Function &F);

  /// Starts a walk. What earlier walks learnt about jumps is kept.
  void restart();
  /// Whether this walk learnt something that it would have needed sooner.
  bool learnt() const { return Learnt; }

  /// Brackets body `I` of an If, Loop or Switch. `Diverges` says that lanes
  /// disagree on its condition.
  void enter(const Stmt &S, unsigned I, bool Diverges);
  void leave() { Open.pop_back(); }
  void declare(const Variable *V) { Depths[V] = Open.size(); }
  /// Records a jump, and returns whether it would skip lanes that wait.
  bool jump(const Stmt &S);

  bool mustSpare(const Variable *V) const;
  /// Whether any lane that entered the function may be inactive here.
  bool anyInactive() const;
  bool returnsEarly() const { return ReturnsEarly; }

private:
  struct Construct {
    const Stmt *S;
    unsigned Body;
    bool Diverges;
  };
  bool waitsAtExit(const Construct &C) const;
  bool waitsAtStep(const Construct &C) const;

  Liveness Live;
  VariableSet Addressed;
  bool Unstructured;
  std::vector<Construct> Open;
  llvm::DenseMap<const Variable *, size_t> Depths;
  llvm::DenseSet<const Stmt *> Broken, Continued, Thinned;
  bool ReturnsEarly = false, Returned = false, Learnt = false;
};

} // namespace offloadcc

#endif
