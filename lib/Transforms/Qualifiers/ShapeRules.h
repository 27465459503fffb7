// The arithmetic of shapes.

#ifndef OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SHAPERULES_H
#define OFFLOADCC_LIB_TRANSFORMS_QUALIFIERS_SHAPERULES_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

constexpr Shape Invariant{Shape::Invariant}, Uniform{Shape::Uniform},
    Varying{Shape::Varying};

Shape linear(int64_t Stride);
/// The shape of any function of two values.
Shape mix(Shape A, Shape B);
/// The shape of `A + Factor * B`.
Shape sum(Shape A, Shape B, int64_t Factor);
/// The shape of E, an operator on numbers, given its shaped operands.
Shape operatorShape(const Expr *E, Builder::Exprs Operands);

} // namespace offloadcc

#endif
