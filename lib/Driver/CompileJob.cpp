#include "BuildImages.h"
#include "BuildObject.h"
#include "Jobs.h"
#include "StoreForLinking.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Link/Glue.h"
#include "offloadcc/System/OutputFiles.h"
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
    clang::frontend::ActionKind Kind =
        Invocation.getFrontendOpts().ProgramAction;
    bool OnlyChecks = Kind == clang::frontend::ParseSyntaxOnly;
    FrontendOptions Wanted{.Prelude = Tools.Headers + "/offloadcc/language.h",
                           .SimdMacros = Given.SimdMacros,
                           .TrustsMaps = Given.TrustsMaps,
                           .TakesOpenMP = Given.Parallel,
                           .SkipObject = Given.emitsText() || OnlyChecks};
    Wanted.OnlyHostContext = Given.SerialContext;
    OpenEntries Open;
    if (!Wanted.SkipObject)
      Wanted.PrepareLinking = [&](TranslationUnit &Unit) {
        Open = openEntriesOf(Unit, Given.TargetsAreNamed, Printer);
        ForLinking Stored =
            storeForLinking(Unit, Open, Input, folder(), Given, Tools);
        removeIncompleteEntries(Unit, Open);
        return Stored;
      };
    Wanted.EmitsCpuSource =
        Given.Action == OPT_emit_host ||
        (Given.Action == OPT_emit_source && Given.Targets.front()->isNative());
    for (const Target *T : Given.Targets) {
      Wanted.Contexts.push_back(T->context().str());
      if (T->isNative() && !Wanted.EmitsCpuSource)
        Wanted.CpuContexts.push_back(T->context().str());
    }
    std::optional<TranslationUnit> Unit =
        runFrontend(Invocation, Wanted, Printer);
    if (!Unit)
      return false;
    if (Given.emitsText())
      return emitText(*Unit);
    if (OnlyChecks)
      return !Unit->HostIR || check(*Unit);
    const std::string &Output = Invocation.getFrontendOpts().OutputFile;
    if (!Unit->HostIR)
      return Kind == clang::frontend::RunPreprocessorOnly ||
             write(Output.empty() ? "-" : StringRef(Output), Unit->HostOutput);
    return buildObject(*Unit, sys::path::stem(Input), Output, Given, Tools,
                       Printer, replaceableEntries(*Unit, Open), formOf(Kind));
  }

private:
  static OutputForm formOf(clang::frontend::ActionKind Kind) {
    return Kind == clang::frontend::EmitAssembly ? OutputForm::Assembly
           : Kind == clang::frontend::EmitLLVM   ? OutputForm::LLVMText
           : Kind == clang::frontend::EmitBC     ? OutputForm::Bitcode
                                                 : OutputForm::Object;
  }

  /// What debug information takes the names of files to be relative to.
  std::string folder() const {
    const clang::CodeGenOptions &Code = Invocation.getCodeGenOpts();
    if (Code.getDebugInfo() == codegenoptions::NoDebugInfo)
      return "";
    SmallString<128> Path = StringRef(Code.DebugCompilationDir);
    Invocation.getLangOpts().remapPathPrefix(Path);
    return Path.str().str();
  }

  bool check(TranslationUnit &Unit) {
    removeIncompleteEntries(
        Unit, openEntriesOf(Unit, Given.TargetsAreNamed, Printer));
    buildImages(Unit, Given, targetOptions(Given, Tools), Printer);
    return !Printer.hadErrors();
  }

  bool write(StringRef Path, StringRef Bytes) {
    return writeOutput(Path, Bytes, Printer);
  }

  bool emitText(TranslationUnit &Unit) {
    StringRef Output = Tools.Output.empty() ? "-" : StringRef(Tools.Output);
    if (!Unit.HostIR)
      return write(Output, Given.Action == OPT_emit_ir
                               ? writeModule(Module())
                               : "/* This file has no device code. */\n");
    TargetOptions ForTargets = targetOptions(Given, Tools);
    std::vector<Image> Images = buildImages(Unit, Given, ForTargets, Printer);
    if (Printer.hadErrors())
      return false;
    if (Given.Action == OPT_emit_ir)
      return write(Output, writeModule(*Unit.HostIR));
    return write(Output, Given.Action == OPT_emit_source
                             ? Images.front().Code.Source
                             : printGlue(*Unit.HostIR, Images, Given.Targets,
                                         Unit.HostSymbols, ForTargets));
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
