// What printed code will hold, which decides the support that it needs.

#ifndef OFFLOADCC_LIB_TARGET_PRINTER_CONTENTS_H
#define OFFLOADCC_LIB_TARGET_PRINTER_CONTENTS_H

#include "offloadcc/IR/Reachable.h"

namespace offloadcc {

std::vector<Function *> kernelsOf(const Module &M);
/// Those that the runtime launches. Users launch the exported ones.
std::vector<Function *> launchedKernels(const Module &M);
/// The kernels of a module, and all that they call.
inline std::vector<Function *> kernelCode(const Module &M) {
  return reachableFunctions(kernelsOf(M));
}

/// Visits the types that a function names, in the order of its source.
void forEachType(const Function &F,
                 llvm::function_ref<void(const Type *)> Visit);

/// Whether such a type is printed with these functions, be it only as a field
/// of something that they point to.
bool anyTypeIn(llvm::ArrayRef<Function *> Functions,
               llvm::function_ref<bool(const Type *)> Matches);

} // namespace offloadcc

#endif
