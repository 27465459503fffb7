#ifndef OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SPACENAMES_H
#define OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SPACENAMES_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// Names and describes the copies that these roots reach after their spaces.
void describeCopies(llvm::ArrayRef<Function *> Roots);

} // namespace offloadcc

#endif
