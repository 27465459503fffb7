#ifndef OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_FOLD_H
#define OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_FOLD_H

#include "offloadcc/Analysis/Address.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// A byte of a variable.
using Position = Address<Variable *>;
Position positionOf(const Expr *Place);
Position targetOf(const Expr *Pointer);

/// Simplifies one node whose operands are simplified: integers, and what can be
/// done with the address of a variable.
const Expr *fold(Builder &B, const Expr *E);

} // namespace offloadcc

#endif
