#include "offloadcc/Driver/Driver.h"
#include "Jobs.h"
#include "RuntimeChoice.h"
#include "offloadcc/Link/Images.h"
#include "offloadcc/System/OutputFiles.h"
#include "clang/Basic/Version.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace offloadcc {

int runDriver(ArrayRef<const char *> CommandLine) {
  BumpPtrAllocator Memory;
  DiagnosticPrinter Printer;
  SmallVector<const char *> Arguments(CommandLine.drop_front());
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Arguments))
    Printer.print({Diag::Refused, {}, toString(std::move(E))});
  TargetRegistry Registry;
  Options Given = parseOptions(Arguments, Registry, Printer);
  if (Printer.hadErrors())
    return 1;

  std::string Answer;
  raw_string_ostream Out(Answer);
  switch (Given.Action) {
  case OPT_help:
    printHelp(Out, Registry);
    break;
  case OPT_version:
    Out << "offloadcc " OFFLOADCC_VERSION ", on "
        << clang::getClangFullVersion() << '\n';
    break;
  case OPT_print_libs:
    // A path with a space is quoted, for a response file or a makefile.
    interleave(
        linkFlags(Given), Out,
        [&](StringRef Flag) { sys::printArg(Out, Flag, /*Quote=*/false); },
        " ");
    Out << '\n';
    break;
  case OPT_list_images:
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
    return !planAndRunJobs(
        Given, StringRef(CommandLine.front()).ends_with("++"), Printer);
  }
  // A file that cannot be listed hides no other.
  if (std::error_code Fault = writeFile("-", Answer))
    Printer.print({Diag::FileFault, {}, "-", Fault.message()});
  return Printer.hadErrors();
}

} // namespace offloadcc
