#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_PLACENAMES_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_PLACENAMES_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// What the author would call a place.
std::string nameOf(const Expr *Place);

} // namespace offloadcc

#endif
