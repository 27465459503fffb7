#ifndef OFFLOADCC_LIB_LINK_MERGETYPES_H
#define OFFLOADCC_LIB_LINK_MERGETYPES_H

#include "offloadcc/IR/Type.h"
#include "llvm/ADT/SetVector.h"

namespace offloadcc {

/// For each of these types of several modules, and each type inside them, the
/// one in `Into`. Records become one if they have the same name and layout and
/// point to records that become one. A record that a file has only declared
/// becomes a defined one of its name.
llvm::DenseMap<const Type *, const Type *>
mergeTypes(llvm::SetVector<const Type *> Types, TypeTable &Into);

} // namespace offloadcc

#endif
