#ifndef OFFLOADCC_SYSTEM_COMPILERPROCESS_H
#define OFFLOADCC_SYSTEM_COMPILERPROCESS_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace offloadcc {

/// Runs the main function of a program that compiles, and returns its status.
/// It gets the stack that code needs which is nested up to the limit, and a
/// folder for temporary files that goes however the process ends, short of
/// SIGKILL.
int runAsCompiler(int Count, const char **Arguments,
                  llvm::function_ref<int()> Main);

} // namespace offloadcc

#endif
