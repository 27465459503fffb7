#include "offloadcc/Target/Target.h"
#include "BuiltinTargets.h"
#include "offloadcc/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace offloadcc {

TargetRegistry::TargetRegistry() {
  addCpuTargets(*this);
  addOpenCLTarget(*this);
  addCudaTarget(*this);
}

const Target *TargetRegistry::find(StringRef Name) const {
  auto Found =
      find_if(Targets, [&](const auto &T) { return T->name() == Name; });
  return Found == Targets.end() ? nullptr : Found->get();
}

std::string TargetRegistry::names() const {
  return join(map_range(Targets, [](const auto &T) { return T->name(); }),
              ", ");
}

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
                   [&] { checkSpaces(M, Out); },
                   [&] { serialiseInnerMaps(M); },
                   [&] { checkMaps(M, Out); },
               });
}

std::string supportCode(const TargetOptions &Options, StringRef File) {
  std::string Path = Options.Headers + "/offloadcc/" + File.str();
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
  if (!Text)
    reportFatalUsageError(createFileError(Path, Text.getError()));
  return (*Text)->getBuffer().str() + "\n";
}

} // namespace offloadcc
