#ifndef OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_INLINE_H
#define OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_INLINE_H

#include "offloadcc/Analysis/CallGraph.h"

namespace offloadcc {

/// Replaces the calls of `Callees` in F by their bodies, until none is left.
/// None of them may be recursive.
void inlineCalls(Builder &B, Function &F, const FunctionSet &Callees);

/// How many calls that would replace, or `Limit` if that is less.
size_t countInlinedCalls(Function &F, const FunctionSet &Callees, size_t Limit);

} // namespace offloadcc

#endif
