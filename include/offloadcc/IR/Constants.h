// Arithmetic on literals.

#ifndef OFFLOADCC_IR_CONSTANTS_H
#define OFFLOADCC_IR_CONSTANTS_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

/// What an operator gives for these integers, as bits of `Result`. Nothing
/// where C does not define it, or if K is no operator on integers.
std::optional<llvm::APInt> foldIntegers(Op K, const Type *Result,
                                        llvm::ArrayRef<llvm::APSInt> Operands);

/// The literal for an operator or a math function whose operands are literals,
/// and otherwise E. Reals are rounded to nearest, and only if they stay finite.
const Expr *foldConstant(Builder &B, const Expr *E);

} // namespace offloadcc

#endif
