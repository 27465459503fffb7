#include "CompileJob.h"
#include "BuildImages.h"
#include "BuildObject.h"
#include "StoreForLinking.h"
#include "WriteOutput.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Link/Glue.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc {
namespace {

class Job {
public:
  Job(const clang::CompilerInvocation &Invocation, const Options &Given,
      const Toolchain &Tools, DiagnosticPrinter &Printer)
      : Invocation(Invocation), Given(Given), Tools(Tools), Printer(Printer),
        Input(Invocation.getFrontendOpts().Inputs[0].getFile()) {}

  bool run() {
    FrontendOptions Wanted{.SimdMacros = Given.SimdMacros,
                           .SkipObject = Given.emitsText()};
    Wanted.OnlyHostContext = Given.SerialContext;
    OpenEntries Open;
    if (!Given.emitsText())
      Wanted.PrepareLinking = [&](TranslationUnit &Unit) {
        Open = openEntriesOf(Unit, Printer);
        ForLinking Stored = storeForLinking(Unit, Open, Input, Tools);
        removeIncompleteEntries(Unit, Open);
        return Stored;
      };
    for (const Target *T : Given.Targets)
      Wanted.Contexts.push_back(T->context().str());
    std::optional<TranslationUnit> Unit =
        runFrontend(Invocation, Wanted, Printer);
    if (!Unit)
      return false;
    if (Given.emitsText())
      return emitText(*Unit);
    const std::string &Output = Invocation.getFrontendOpts().OutputFile;
    if (!Unit->HostIR)
      return Unit->HostOutput.empty() || write(Output, Unit->HostOutput);
    if (Invocation.getFrontendOpts().ProgramAction !=
        clang::frontend::EmitObj) {
      Printer.print({Diag::NeedsObject, {}, Input});
      return false;
    }
    return buildObject(*Unit, sys::path::stem(Input), Output, Given, Tools,
                       Printer, replaceableEntries(*Unit, Open));
  }

private:
  bool write(StringRef Path, StringRef Bytes) {
    return writeOutput(Path, Bytes, Printer);
  }

  static std::string textOf(const Module &M) {
    std::string Text;
    raw_string_ostream Out(Text);
    writeModule(M, Out);
    return Text;
  }

  bool emitText(TranslationUnit &Unit) {
    StringRef Output = Tools.Output.empty() ? "-" : StringRef(Tools.Output);
    if (!Unit.HostIR)
      return write(Output, Given.Act == Options::EmitIR
                               ? textOf(Module())
                               : "/* This file has no device code. */\n");
    TargetOptions ForTargets = targetOptions(Given, Tools);
    std::vector<Image> Images = buildImages(Unit, Given, ForTargets, Printer);
    if (Printer.hadErrors())
      return false;
    if (Given.Act == Options::EmitIR)
      return write(Output, textOf(*Unit.HostIR));
    return write(Output, Given.Act == Options::EmitSource
                             ? Images.front().Code.Source
                             : printGlue(*Unit.HostIR, Images, Unit.HostSymbols,
                                         ForTargets));
  }

  const clang::CompilerInvocation &Invocation;
  const Options &Given;
  const Toolchain &Tools;
  DiagnosticPrinter &Printer;
  StringRef Input;
};

} // namespace

bool compileFile(const clang::CompilerInvocation &Invocation,
                 const Options &Given, const Toolchain &Tools,
                 DiagnosticPrinter &Printer) {
  return Job(Invocation, Given, Tools, Printer).run();
}

} // namespace offloadcc
