// Arithmetic on literals.

#ifndef OFFLOADCC_IR_CONSTANTS_H
#define OFFLOADCC_IR_CONSTANTS_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

inline bool isLongDouble(const Expr *E) { return E->Ty->Bits == 80; }

/// An integer, or for a pointer the bytes from a base, if that is known.
struct KnownNumber {
  std::optional<int64_t> Value;
  const Type *Ty;
};

/// What E's operator gives for these operands. Nothing if one is not known, or
/// if C does not define the result.
std::optional<int64_t> foldNumbers(const Expr *E,
                                   llvm::ArrayRef<KnownNumber> Operands);

/// The literal for an operator or a math function whose operands are literals,
/// and otherwise E. Reals are rounded to nearest. Arithmetic on them is folded
/// only if it stays finite.
const Expr *foldConstant(Builder &B, const Expr *E);

} // namespace offloadcc

#endif
