#include "offloadcc/Driver/Driver.h"
#include "PlanJobs.h"
#include "RuntimeChoice.h"
#include "offloadcc/Link/Images.h"
#include "offloadcc/System/OutputFiles.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace offloadcc {

/// Reads response files. All that follows `--` is a file, and is spelled so
/// that no tool takes it for an option.
static SmallVector<const char *> expandArguments(ArrayRef<const char *> Given,
                                                 BumpPtrAllocator &Memory,
                                                 DiagnosticPrinter &Printer) {
  SmallVector<const char *> Arguments(Given);
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Arguments))
    Printer.print({Diag::Refused, {}, toString(std::move(E))});
  auto *Dashes = find(Arguments, StringRef("--"));
  if (Dashes == Arguments.end())
    return Arguments;
  for (auto *Each = Arguments.erase(Dashes); Each != Arguments.end(); ++Each)
    if (StringRef File = *Each; File.starts_with("-") && File != "-")
      *Each = StringSaver(Memory).save("./" + File).data();
  return Arguments;
}

static void printLibraries(raw_ostream &Out, const Options &Given) {
  std::vector<std::string> Flags =
      linkFlags(namesOnlyCpus(Given) ? CpuRuntime : FullRuntime);
  for (const Target *T : Given.Targets)
    if (Needs Asked = T->needs(); !Asked.Libraries.empty()) {
      Flags.emplace_back("-Wl,--push-state,--no-as-needed");
      append_range(Flags, Asked.Libraries);
      Flags.emplace_back("-Wl,--pop-state");
    }
  // A path with a space is quoted, for a response file or a makefile.
  interleave(
      Flags, Out,
      [&](StringRef Flag) { sys::printArg(Out, Flag, /*Quote=*/false); }, " ");
  Out << '\n';
}

int runDriver(ArrayRef<const char *> CommandLine) {
  BumpPtrAllocator Memory;
  DiagnosticPrinter Printer;
  const SmallVector<const char *> AllArguments =
      expandArguments(CommandLine.drop_front(), Memory, Printer);
  SmallVector<const char *> Arguments = AllArguments;
  TargetRegistry Registry;
  Registry.loadPlugins(Arguments, Printer);
  Options Given = parseOptions(Arguments, Registry, Printer);
  if (Printer.hadErrors())
    return 1;

  std::string Answer;
  raw_string_ostream Out(Answer);
  switch (Given.Act) {
  case Options::Help:
    printHelp(Out, Registry);
    break;
  case Options::Version:
    Out << "offloadcc " OFFLOADCC_VERSION ", on "
        << clang::getClangFullVersion() << '\n';
    break;
  case Options::PrintLibs:
    printLibraries(Out, Given);
    break;
  case Options::ListImages:
    if (Given.ForClang.empty())
      Printer.print({Diag::BadOptionValue, {}, "", Given.ActionOption});
    for (StringRef Path : Given.ForClang)
      if (Error E = listImages(Path, Out))
        Printer.print({Diag::FileFault, {}, Path, toString(std::move(E))});
    break;
  default:
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    return !planAndRunJobs(AllArguments, Given,
                           StringRef(CommandLine.front()).ends_with("++"),
                           Printer);
  }
  // A file that cannot be listed hides no other.
  if (std::error_code Fault = writeFile("-", Answer))
    Printer.print({Diag::FileFault, {}, "-", Fault.message()});
  return Printer.hadErrors();
}

} // namespace offloadcc
