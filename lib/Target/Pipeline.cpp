// The passes that every target starts with, and how a list of passes is run.

#include "offloadcc/Analysis/Limits.h"
#include "offloadcc/IR/Verifier.h"
#include "offloadcc/Target/Target.h"
#include "offloadcc/Transforms/Settings.h"

using namespace llvm;

namespace offloadcc {

void runPasses(Module &M, ArrayRef<std::function<void()>> Passes) {
  for (const std::function<void()> &Pass : Passes) {
    Pass();
    if (Error E = verify(M))
      reportFatalUsageError("internal error: " + Twine(toString(std::move(E))));
  }
}

void checkEntries(Module &M, Report &Out) {
  runPasses(M, {
                   [&] { devirtualise(M, Out); },
                   [&] { reportRefusals(M, Out); },
                   [&] { checkLimits(M, Out); },
                   [&] { takeSettings(M, Out); },
                   [&] { checkSpaces(M, Out); },
                   [&] { serialiseInnerMaps(M); },
                   [&] { checkMaps(M, Out); },
               });
}

} // namespace offloadcc
