#ifndef OFFLOADCC_IR_VERIFIER_H
#define OFFLOADCC_IR_VERIFIER_H

#include "offloadcc/IR/IR.h"
#include "llvm/Support/Error.h"

namespace offloadcc {

/// Checks operand counts, types, scopes and jumps in all that M's roots reach.
llvm::Error verify(const Module &M);

} // namespace offloadcc

#endif
