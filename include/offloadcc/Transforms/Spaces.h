#ifndef OFFLOADCC_TRANSFORMS_SPACES_H
#define OFFLOADCC_TRANSFORMS_SPACES_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// Copies of the roots in which every pointer has a space, as has all that they
/// call. A call keeps its Expr::Member. Needs direct calls, and reports
/// nothing.
std::vector<Function *> inferSpaces(Module &M);

} // namespace offloadcc

#endif
