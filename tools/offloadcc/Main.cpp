#include "offloadcc/Driver/Driver.h"
#include "offloadcc/System/CompilerProcess.h"

int main(int Count, const char **Arguments) {
  return offloadcc::runAsCompiler(Count, Arguments, [&] {
    return offloadcc::runDriver({Arguments, Arguments + Count});
  });
}
