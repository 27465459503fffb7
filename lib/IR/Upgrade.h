// Reading IR that earlier releases wrote.

#ifndef OFFLOADCC_LIB_IR_UPGRADE_H
#define OFFLOADCC_LIB_IR_UPGRADE_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// Today's word for a kind of expression of version 1.
llvm::StringRef upgradedKind(llvm::StringRef Word);

/// What the name of an indirect call said in version 1.
CallFamily upgradedFamily(llvm::StringRef Name);

/// Sets the flags for what version 1 said by names.
void upgradeVersion1(llvm::ArrayRef<Type *> Records,
                     llvm::ArrayRef<Global *> Globals,
                     llvm::ArrayRef<Function *> Functions);

} // namespace offloadcc

#endif
