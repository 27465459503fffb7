// A choice among addresses is a tree of `?:`, as `std::min` or `std::clamp`
// gives. While it is held as a pointer, all that it may pick stays in memory.

#ifndef OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_CHOICES_H
#define OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_CHOICES_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Whether two addresses, or choices, may be the arms of another choice.
bool mayChoose(const Expr *Then, const Expr *Else);

/// A pointer as such a tree, or null. `ValueOf` gives what is known of a
/// variable.
const Expr *asChoice(Builder &B, const Expr *Pointer,
                     llvm::function_ref<const Expr *(Variable *)> ValueOf);

/// Whether some arm points into a variable.
bool picksVariable(const Expr *Choice);

} // namespace offloadcc

#endif
