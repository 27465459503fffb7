#ifndef OFFLOADCC_LIB_TRANSFORMS_INLINE_H
#define OFFLOADCC_LIB_TRANSFORMS_INLINE_H

#include "offloadcc/Analysis/CallGraph.h"

namespace offloadcc {

/// Replaces the calls of `Callees` in F by their bodies, until none is left.
/// None of them may be recursive.
void inlineCalls(Builder &B, Function &F, const FunctionSet &Callees);

} // namespace offloadcc

#endif
