// Starts a program so that the runtime replays a captured call in place of it.

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include <dlfcn.h>
#include <unistd.h>

using namespace llvm;

namespace {

struct CommandLine {
  cl::OptionCategory Ours{"Options"};
  cl::opt<std::string> Capture{cl::Positional, cl::desc("<capture>"),
                               cl::Required, cl::cat(Ours)};
  cl::opt<std::string> Program{cl::Positional, cl::desc("<program or library>"),
                               cl::Required, cl::cat(Ours)};
  cl::opt<std::string> Target{"target",
                              cl::desc("Where to run, as in OFFLOADCC_TARGET"),
                              cl::value_desc("name"), cl::cat(Ours)};
  cl::opt<bool> Floats{
      "floats", cl::desc("Apply the tolerance to floats, and not to doubles"),
      cl::cat(Ours)};
  cl::opt<std::string> Tolerance{
      "tolerance",
      cl::desc("The relative difference allowed in floating-point numbers"),
      cl::value_desc("number"), cl::init("0"), cl::cat(Ours)};
};

/// Returns only if it fails.
Error replay(const CommandLine &Given) {
  auto File = object::ObjectFile::createObjectFile(Given.Program);
  if (!File)
    return File.takeError();
  // Any other program would simply run.
  auto *Elf = dyn_cast<object::ELFObjectFileBase>(File->getBinary());
  if (!Elf || none_of(Elf->getDynamicSymbolIterators(),
                      [](const object::ELFSymbolRef &Symbol) {
                        auto Name = expectedToOptional(Symbol.getName());
                        return Name == "offloadcc_call" ||
                               Name == "offloadcc_call_or_shorten";
                      }))
    return createStringError("it has no kernel or block that can be replayed");
  bool IsProgram = any_of(Elf->sections(), [](const object::SectionRef &Each) {
    return expectedToOptional(Each.getName()) == ".interp";
  });

  SmallString<128> Path(Given.Program);
  if (std::error_code Failure = sys::fs::make_absolute(Path))
    return errorCodeToError(Failure);
  setenv("OFFLOADCC_REPLAY", Given.Capture.c_str(), /*replace=*/1);
  if (Given.Floats)
    setenv("OFFLOADCC_REPLAY_FLOATS", "1", /*replace=*/1);
  setenv("OFFLOADCC_REPLAY_TOLERANCE", Given.Tolerance.c_str(), /*replace=*/1);
  if (!Given.Target.empty())
    setenv("OFFLOADCC_TARGET", Given.Target.c_str(), /*replace=*/1);
  if (IsProgram) {
    execl(Path.c_str(), Path.c_str(), nullptr);
    return errorCodeToError(errnoAsErrorCode());
  }
  return createStringError(dlopen(Path.c_str(), RTLD_LAZY)
                               ? "its runtime cannot replay"
                               : dlerror());
}

} // namespace

int main(int Count, char **Arguments) {
  CommandLine Given;
  cl::HideUnrelatedOptions(Given.Ours);
  cl::ParseCommandLineOptions(
      Count, Arguments,
      "Runs a captured call again and compares the outputs. The status is 0 if "
      "they agree, 2 if they differ and 1 after an error.\n");
  if (Given.Capture.empty()) {
    errs() << "offloadcc-replay: error: the capture has no name\n";
    return 1;
  }
  std::string Reason = toString(replay(Given));
  errs() << "offloadcc-replay: error: '" << Given.Program << "': " << Reason
         << '\n';
  return 1;
}
