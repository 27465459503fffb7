#ifndef OFFLOADCC_IR_ASLOWERED_H
#define OFFLOADCC_IR_ASLOWERED_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// Whether verified IR is also as the frontend leaves it, with nothing that
/// only passes make and no jump across the edge of a map. The first passes
/// count on that.
bool isAsLowered(const Module &M);

} // namespace offloadcc

#endif
