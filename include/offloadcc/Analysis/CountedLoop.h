#ifndef OFFLOADCC_ANALYSIS_COUNTEDLOOP_H
#define OFFLOADCC_ANALYSIS_COUNTEDLOOP_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// `for (...; index < bound; index += stride)`, with any comparison, or `-=`.
/// The body does not assign the index, but a pointer to it might.
struct CountedLoop {
  Variable *Index;
  /// The comparison, with the index on its left.
  const Expr *Test;
  /// The sum or difference that is the next index, in a type as wide or wider.
  const Expr *Next;
  /// No `&&` adds other reasons to stop.
  bool IsOnlyTest;

  const Expr *bound() const { return Test->operand(1); }
  const Expr *stride() const { return Next->operand(1); }
  /// It adds one until its only test fails.
  bool countsUpByOne() const {
    return IsOnlyTest && Next->K == Op::Add && stride()->asInt() == 1;
  }
};

std::optional<CountedLoop> asCountedLoop(const Stmt &Loop);

/// An integer or a pointer that each pass of a loop moves by a constant.
struct Induction {
  Variable *Var;
  /// Not zero, and within 31 bits. For a pointer, in elements.
  int64_t Step;
};

/// A loop whose step only moves counters, as in `p != end; ++p, k += 2`, and
/// whose test stops one of them at a bound that it moves towards. The body
/// assigns none of them, but a pointer might.
struct SteppedLoop {
  /// The one that is tested comes first.
  llvm::SmallVector<Induction, 1> Counters;
  /// The test. `Tested` is that counter, perhaps widened.
  Op Compares;
  const Expr *Tested, *Bound;

  bool includesBound() const {
    return Compares == Op::Le || Compares == Op::Ge;
  }
};

std::optional<SteppedLoop> asSteppedLoop(const Stmt &Loop);

} // namespace offloadcc

#endif
