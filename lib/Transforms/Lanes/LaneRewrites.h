// Rewrites of scalar code that save masks once it runs on lanes. The function
// must have no labels.

#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_LANEREWRITES_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_LANEREWRITES_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Gives an index to a loop from one pointer to another. Lanes that have ranges
/// of their own then still share its counter.
void countPointerLoops(Builder &B, Function &F);

/// Turns short branches into `?:`, and moves a store that ends both arms of a
/// branch behind it.
void convertBranches(Builder &B, Function &F);

/// Makes a loop work on copies of the variables that outlive it, and write them
/// back at its exits. Lanes that have left then need no sparing while the
/// others go on. It leaves alone the loops that no value of `Varying` can make
/// lanes disagree on.
void copyAtLoopExits(Builder &B, Function &F,
                     llvm::ArrayRef<Variable *> Varying);

} // namespace offloadcc

#endif
