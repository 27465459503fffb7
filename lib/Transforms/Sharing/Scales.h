// A partial product of reals is kept near one, with a power of two beside it.
// So it cannot overflow only because it holds other factors than the sequential
// product ever does.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_SCALES_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_SCALES_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

bool hasScale(Combiner By, const Type *Ty);

/// Unless this holds, a product of two of the values is well within range.
const Expr *isFarFromOne(Builder &B, Builder::Exprs Values);

/// Moves the exponent of a number to its scale, an `i64`, and rounds nothing. A
/// complex number has two `Parts`.
void rescale(Builder &B, Builder::Exprs Parts, const Expr *Scale);

const Expr *unscaled(Builder &B, const Expr *Part, const Expr *Scale);

} // namespace offloadcc

#endif
