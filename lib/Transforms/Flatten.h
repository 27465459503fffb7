#ifndef OFFLOADCC_LIB_TRANSFORMS_FLATTEN_H
#define OFFLOADCC_LIB_TRANSFORMS_FLATTEN_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Gives each `Hoisted` expression a Declare or Evaluate of its own. A `&&`,
/// `||` or `?:` becomes an If where it guards one, or one that is `Guarded`.
void flatten(Builder &B, Block &Body, ExprPredicate Hoisted,
             ExprPredicate Guarded = {});

} // namespace offloadcc

#endif
