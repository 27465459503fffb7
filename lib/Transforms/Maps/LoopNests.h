// Counted loops as the levels of a nest of maps.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_LOOPNESTS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_LOOPNESTS_H

#include "LoopWork.h"

namespace offloadcc {

/// One loop of a nest.
struct NestedLoop {
  /// In the form that asSteppedLoop takes.
  Stmt Loop;
  SteppedLoop Steps;
  /// What its counters start as.
  Substitution Firsts;
  const Expr *Bound = nullptr, *Count = nullptr;
  /// The declarations that it needs from the loop around it.
  Block Given;

  const Induction &counter() const { return Steps.Counters.front(); }
  const Expr *first() const { return Firsts.at(counter().Var); }
};

using LoopNest = llvm::SmallVector<NestedLoop, 3>;

/// A simplified loop, then the loop that is all of its body, and so on, as long
/// as their counts can be computed before the first starts. Empty if the first
/// does not count. `Values` are known at its start, and pointers may lead to
/// the `Addressed` variables.
LoopNest loopNestOf(Builder &B, const Stmt &Loop, const Substitution &Values,
                    const VariableSet &Addressed);

/// Whether a jump ends a simplified loop, other than by its test.
bool exitsEarly(Builder &B, Stmt Loop);

/// Whether each loop has a pass, and its `Count` is the number of them.
const Expr *hasExactCounts(Builder &B, llvm::ArrayRef<NestedLoop> Nest);

/// A nest of maps, whose innermost iteration computes all the counters.
Stmt mapsFor(Builder &B, llvm::ArrayRef<NestedLoop> Nest);

/// `All && Condition`, without what is known to hold.
void addCondition(Builder &B, const Expr *&All, const Expr *Condition);

/// Whether Body may read V by its name before it assigns it.
bool mayReadFirst(Statements Body, const Variable *V);

} // namespace offloadcc

#endif
