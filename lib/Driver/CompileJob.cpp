#include "CompileJob.h"
#include "BuildImages.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Link/Glue.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ToolOutputFile.h"

using namespace llvm;

namespace offloadcc {
namespace {

VectorOptions vectorsOf(const clang::CompilerInvocation &Invocation,
                        ArrayRef<std::string> CodeFlags) {
  clang::DiagnosticOptions Ignored;
  clang::DiagnosticsEngine Quiet(clang::DiagnosticIDs::create(), Ignored,
                                 new clang::IgnoringDiagConsumer());
  clang::TargetOptions Machine = Invocation.getTargetOpts();
  IntrusiveRefCntPtr<clang::TargetInfo> Info(
      clang::TargetInfo::CreateTargetInfo(Quiet, Machine));
  return {.Bytes = Info->hasFeature("avx512f") ? 64U
                   : Info->hasFeature("avx")   ? 32U
                                               : 16U,
          .AnyCpu = none_of(CodeFlags,
                            [](StringRef Flag) {
                              return Flag.starts_with("-march") ||
                                     Flag.contains("avx");
                            }),
          .Architecture = Info->getTriple().getArch()};
}

/// LLVM's own way to do this mangles each `%` in the path.
std::error_code writeWhole(StringRef Path, StringRef Bytes) {
  bool InPlace =
      Path == "-" || (sys::fs::exists(Path) && !sys::fs::is_regular_file(Path));
  std::string Draft =
      InPlace
          ? Path.str()
          : formatv("{0}.{1}.tmp", Path, sys::Process::getProcessId()).str();
  std::error_code Fault;
  CleanupInstaller Cleanup(InPlace ? "-" : Draft);
  raw_fd_ostream Out(Draft, Fault);
  if (Fault)
    return Fault;
  (Out << Bytes).flush();
  Fault = Out.error();
  Out.clear_error();
  return Fault || InPlace ? Fault : sys::fs::rename(Draft, Path);
}

class Job {
public:
  Job(const clang::CompilerInvocation &Invocation, const Options &Given,
      const Toolchain &Tools, DiagnosticPrinter &Printer)
      : Invocation(Invocation), Given(Given), Tools(Tools), Printer(Printer),
        Input(Invocation.getFrontendOpts().Inputs[0].getFile()) {}

  bool run() {
    FrontendOptions Wanted{.SimdMacros = Given.SimdMacros,
                           .SkipObject = Given.emitsText()};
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
    return buildObject(*Unit, Output);
  }

private:
  TargetOptions targetOptions() const {
    VectorOptions Vectors = vectorsOf(Invocation, Tools.CodeFlags);
    Vectors.Exact = Given.ExactMath;
    return {Tools.Headers, Vectors, Given.emitsText()};
  }

  /// All or nothing is written, and nothing after an error.
  bool write(StringRef Path, StringRef Bytes) {
    if (Printer.hadErrors())
      return false;
    if (std::error_code Fault = writeWhole(Path, Bytes))
      Printer.print({Diag::FileFault, {}, Path, Fault.message()});
    return !Printer.hadErrors();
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
    TargetOptions ForTargets = targetOptions();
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

  /// Writes an intermediate file, and returns its path.
  std::string keep(StringRef Extension, StringRef Bytes) {
    SmallString<128> Path = sys::path::parent_path(Tools.Output);
    sys::path::append(Path, sys::path::stem(Input) + Extension);
    if (!Given.SaveTemps)
      Path = Tools.MakeTemporary(Extension);
    write(Path, Bytes);
    return Path.str().str();
  }

  sys::ProcessInfo startClang(ArrayRef<std::string> Arguments,
                              std::optional<StringRef> Fed = {}) {
    SmallVector<StringRef> Command = {Tools.Clang};
    append_range(Command, Arguments);
    return sys::ExecuteNoWait(Tools.Clang, Command, std::nullopt,
                              {Fed, std::nullopt, std::nullopt});
  }

  void await(const sys::ProcessInfo &Process) {
    if (Process.Pid == sys::ProcessInfo::InvalidPid ||
        sys::Wait(Process, std::nullopt).ReturnCode != 0)
      Printer.print({Diag::ToolFailed, {}, Tools.Clang});
  }

  bool buildObject(TranslationUnit &Unit, StringRef Output) {
    TargetOptions ForTargets = targetOptions();
    if (Given.SaveTemps)
      keep(".ir", textOf(*Unit.HostIR));
    std::vector<Image> Images = buildImages(Unit, Given, ForTargets, Printer);
    if (Printer.hadErrors())
      return false;

    std::string Joined = Tools.MakeTemporary(".o");
    std::vector<std::string> Join = {"-r", "-o", Joined,
                                     keep(".host.o", Unit.HostOutput)};
    std::vector<sys::ProcessInfo> Running;
    auto Compile = [&](const std::string &Source, ArrayRef<std::string> Flags) {
      std::vector<std::string> Arguments = {"-c", "-w", "-std=gnu11",
                                            "-fbracket-depth=100000", "-O2"};
      append_range(Arguments, Tools.CodeFlags);
      append_range(Arguments, Flags);
      append_range(
          Arguments,
          ArrayRef<std::string>{"-xc", Given.SaveTemps ? Source : "-", "-o",
                                Join.emplace_back(Tools.MakeTemporary(".o"))});
      // Read as standard input, a temporary's name stays out of the object.
      if (!Printer.hadErrors())
        Running.push_back(startClang(Arguments, Source));
    };
    for (const Image &I : Images) {
      if (I.For->isNative())
        Compile(keep(I.For->extension(), I.Code.Source), I.Code.Flags);
      else if (Given.SaveTemps)
        keep(I.For->extension(), I.Code.Source);
      for (const CompanionSource &Companion : I.Code.Companions)
        Compile(keep(Companion.Extension, Companion.Source), Companion.Flags);
      for (const CompiledForm &Form : I.Compiled)
        if (Given.SaveTemps)
          keep("." + Form.Architecture + "." + Form.Format,
               Form.Format == "ptx" ? StringRef(Form.Bytes).rtrim('\0')
                                    : StringRef(Form.Bytes));
    }
    Compile(keep(".glue.c",
                 printGlue(*Unit.HostIR, Images, Unit.HostSymbols, ForTargets)),
            {"-O1", "-fwrapv", "-ffp-contract=off"});
    for (const sys::ProcessInfo &Process : Running)
      await(Process);
    if (Printer.hadErrors())
      return false;
    await(startClang(Join));
    ErrorOr<std::unique_ptr<MemoryBuffer>> Object =
        MemoryBuffer::getFile(Joined);
    if (!Object)
      Printer.print({Diag::FileFault, {}, Joined, Object.getError().message()});
    return Object && write(Output, (*Object)->getBuffer());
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
