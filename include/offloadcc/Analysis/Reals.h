// What code asks of floating point.

#ifndef OFFLOADCC_ANALYSIS_REALS_H
#define OFFLOADCC_ANALYSIS_REALS_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

/// Whether any operation that the roots reach takes or gives a real, of that
/// many bits unless `Bits` is zero. Copying one is no operation.
bool computesWithReals(llvm::ArrayRef<Function *> Roots, unsigned Bits = 0);

/// What holds for all such operations. `Exact` math is never fused.
FloatRules floatRulesOf(llvm::ArrayRef<Function *> Roots, bool Exact);

/// Whether lanes, or what Clang computes ahead of a condition, might show under
/// traps or another rounding mode. Plain arithmetic that always runs does not.
bool needsStrictVersion(Function *Entry, bool LoopsHaveMasks);

} // namespace offloadcc

#endif
