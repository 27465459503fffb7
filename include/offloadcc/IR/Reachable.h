#ifndef OFFLOADCC_IR_REACHABLE_H
#define OFFLOADCC_IR_REACHABLE_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Visits the calls and launches in Body.
void forEachCall(Statements Body,
                 llvm::function_ref<void(Function *, Location)> F);

/// The roots and all that they call. Callees come first, except in a cycle.
std::vector<Function *> reachableFunctions(llvm::ArrayRef<Function *> Roots);

/// All that Body calls or launches, directly or not.
std::vector<Function *> reachableFrom(Statements Body);

/// What the roots and the indirect callees of a module reach.
std::vector<Function *> allFunctions(const Module &M);

/// The globals that these functions use, and those that their initialisers do.
llvm::SetVector<Global *>
reachableGlobals(llvm::ArrayRef<Function *> Functions);

} // namespace offloadcc

#endif
