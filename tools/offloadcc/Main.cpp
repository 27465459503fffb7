#include "offloadcc/Driver/Driver.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/thread.h"

int main(int Count, const char **Arguments) {
  llvm::InitLLVM Init(Count, Arguments);
  int Status = 1;
  llvm::thread(std::optional(offloadcc::CompilerStackSize), [&] {
    Status = offloadcc::runDriver({Arguments, Arguments + Count});
  }).join();
  return Status;
}
