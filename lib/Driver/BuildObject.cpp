#include "BuildObject.h"
#include "BuildImages.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Link/Glue.h"
#include "offloadcc/System/OutputFiles.h"
#include "offloadcc/System/TemporaryFiles.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The vectors of the machine that generated C is compiled for.
VectorOptions vectorsOf(const clang::TargetInfo *Info, const Toolchain &Tools) {
  return {.Bytes = Info->hasFeature("avx512f") ? 64U
                   : Info->hasFeature("avx")   ? 32U
                                               : 16U,
          .Fuses = !Info->getTriple().isX86() || Info->hasFeature("fma") ||
                   Info->hasFeature("fma4"),
          .AnyCpu = none_of(Tools.CodeFlags,
                            [](StringRef Flag) {
                              return Flag.starts_with("-march") ||
                                     Flag.contains("avx");
                            }),
          .Architecture = Info->getTriple().getArch()};
}

class ObjectBuilder {
public:
  ObjectBuilder(StringRef Stem, OutputForm Wanted, const Options &Given,
                const Toolchain &Tools, DiagnosticPrinter &Printer)
      : Stem(Stem), Wanted(Wanted), Given(Given), Tools(Tools),
        Printer(Printer) {}

  bool build(const TranslationUnit &Unit, StringRef Output,
             StringRef MoreGlue) {
    TargetOptions ForTargets = targetOptions(Given, Tools);
    if (Given.SaveTemps)
      keep(".ir", writeModule(*Unit.HostIR));
    std::vector<Image> Images = buildImages(Unit, Given, ForTargets, Printer);
    if (Printer.hadErrors())
      return false;

    if (!Unit.HostOutput.empty())
      Parts.push_back(
          keep(Wanted == OutputForm::Object ? ".host.o" : ".host.bc",
               Unit.HostOutput));
    for (const Image &I : Images)
      add(I);
    compile(".glue.c",
            MoreGlue.str() + printGlue(*Unit.HostIR, Images, Given.Targets,
                                       Unit.HostSymbols, ForTargets),
            {"-O1", "-fwrapv"});
    for (const sys::ProcessInfo &Process : Running)
      await(Process);
    return !Printer.hadErrors() && join(Output);
  }

private:
  /// Writes an intermediate file, and returns its path.
  std::string keep(StringRef Extension, StringRef Bytes) {
    SmallString<128> Path = sys::path::parent_path(Tools.Output);
    sys::path::append(Path, Stem + Extension);
    if (!Given.SaveTemps)
      Path = temporaryFile(Extension, Printer);
    else if (Path.starts_with("-") || Path.starts_with("@"))
      Path = "./" + Path.str().str();
    writeOutput(Path, Bytes, Printer);
    return Path.str().str();
  }

  void await(const sys::ProcessInfo &Process) {
    if (Process.Pid == sys::ProcessInfo::InvalidPid ||
        sys::Wait(Process, std::nullopt).ReturnCode != 0)
      Printer.print({Diag::ToolFailed, {}, Tools.Clang});
  }

  /// Runs the tool that Clang would. Its driver takes longer to start than the
  /// linker takes to join the parts.
  void runWithoutDriver(ArrayRef<std::string> Arguments) {
    std::vector<const char *> Command = {Tools.Clang.c_str()};
    for (const std::string &Argument : Arguments)
      Command.push_back(Argument.c_str());
    clang::DiagnosticOptions Ignored;
    clang::DiagnosticsEngine Quiet(clang::DiagnosticIDs::create(), Ignored,
                                   new clang::IgnoringDiagConsumer());
    clang::driver::Driver Clang(Tools.Clang, sys::getDefaultTargetTriple(),
                                Quiet);
    std::unique_ptr<clang::driver::Compilation> Plan(
        Clang.BuildCompilation(Command));
    SmallVector<std::pair<int, const clang::driver::Command *>> Failed;
    if (Plan)
      Plan->ExecuteJobs(Plan->getJobs(), Failed);
    if (!Plan || Quiet.hasErrorOccurred() || !Failed.empty())
      Printer.print({Diag::ToolFailed, {}, Tools.Clang});
  }

  void compile(StringRef Extension, StringRef Text,
               ArrayRef<std::string> Flags) {
    std::string Source = keep(Extension, Text);
    std::vector<std::string> Arguments = {
        Tools.Clang,  "-fno-crash-diagnostics", "-c", "-w",
        "-std=gnu11", "-fbracket-depth=100000", "-O2"};
    Arguments.push_back("-idirafter" + Tools.Headers);
    append_range(Arguments, Tools.CodeFlags);
    // The IR has said what may be fused or relaxed, even under -Ofast.
    append_values(Arguments, "-fno-fast-math", "-ffp-contract=off");
    append_range(Arguments, Flags);
    if (Wanted != OutputForm::Object)
      Arguments.emplace_back("-emit-llvm");
    // Read as standard input, a temporary's name stays out of the object. And
    // if we are killed, Clang cannot leave a file that it writes as output.
    append_values(Arguments, "-xc", Given.SaveTemps ? Source : "-", "-o", "-");
    Parts.push_back(temporaryFile(".o", Printer));
    if (!Printer.hadErrors())
      Running.push_back(sys::ExecuteNoWait(
          Tools.Clang, to_vector_of<StringRef>(Arguments), std::nullopt,
          {Source, Parts.back(), std::nullopt}));
  }

  void add(const Image &I) {
    if (I.For->isNative())
      compile(I.For->extension(), I.Code.Source, I.Code.Flags);
    else if (Given.SaveTemps)
      keep(I.infix() + I.For->extension(), I.Code.Source);
    for (const CompanionSource &Companion : I.Code.Companions)
      compile(Companion.Extension, Companion.Source, Companion.Flags);
    for (const CompiledForm &Form : I.Compiled)
      if (Given.SaveTemps)
        keep(I.infix() + "." + Form.Architecture + "." + Form.Format,
             Form.Format == "ptx" ? StringRef(Form.Bytes).rtrim('\0')
                                  : StringRef(Form.Bytes));
  }

  std::vector<std::string> joiningArguments() const {
    if (Wanted == OutputForm::Object) {
      std::vector<std::string> Arguments = {"-r"};
      for (StringRef Flag : Tools.CodeFlags)
        if (Flag.starts_with("--target="))
          Arguments.push_back(Flag.str());
      append_range(Arguments, Parts);
      return Arguments;
    }
    // The parts are optimised already.
    std::vector<std::string> Arguments = {"-w", "-O2", "-Xclang",
                                          "-disable-llvm-passes"};
    append_values(Arguments, Wanted == OutputForm::Bitcode ? "-c" : "-S",
                  "-xir", Parts.front());
    append_range(Arguments, Tools.CodeFlags);
    if (Wanted != OutputForm::Assembly)
      Arguments.emplace_back("-emit-llvm");
    for (const std::string &Part : drop_begin(Parts))
      append_values(Arguments, "-Xclang", "-mlink-bitcode-file", "-Xclang",
                    Part);
    return Arguments;
  }

  bool join(StringRef Output) {
    std::string Joined = temporaryFile(".o", Printer);
    std::vector<std::string> Arguments = joiningArguments();
    append_values(Arguments, "-o", Joined);
    if (!Printer.hadErrors())
      runWithoutDriver(Arguments);
    if (Printer.hadErrors())
      return false;
    ErrorOr<std::unique_ptr<MemoryBuffer>> Object =
        MemoryBuffer::getFile(Joined);
    if (!Object)
      Printer.print({Diag::FileFault, {}, Joined, Object.getError().message()});
    return Object && writeOutput(Output, (*Object)->getBuffer(), Printer);
  }

  StringRef Stem;
  OutputForm Wanted;
  const Options &Given;
  const Toolchain &Tools;
  DiagnosticPrinter &Printer;
  std::vector<std::string> Parts;
  std::vector<sys::ProcessInfo> Running;
};

} // namespace

TargetOptions targetOptions(const Options &Given, const Toolchain &Tools) {
  std::vector<const char *> Arguments = {Tools.Clang.c_str(), "-xc", "-"};
  for (const std::string &Flag : Tools.CodeFlags)
    Arguments.push_back(Flag.c_str());
  clang::DiagnosticOptions Ignored;
  auto Quiet = makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      clang::DiagnosticIDs::create(), Ignored,
      new clang::IgnoringDiagConsumer());
  TargetOptions Result{.Headers = Tools.Headers,
                       .Standalone = Given.emitsText()};
  // If the flags are wrong, Clang will say so.
  if (std::unique_ptr<clang::CompilerInvocation> Invocation =
          clang::createInvocation(Arguments,
                                  {.Diags = Quiet, .RecoverOnError = true})) {
    IntrusiveRefCntPtr<clang::TargetInfo> Info(
        clang::TargetInfo::CreateTargetInfo(*Quiet,
                                            Invocation->getTargetOpts()));
    if (Info)
      Result.Vectors = vectorsOf(Info.get(), Tools);
    Result.SourceLines = Invocation->getCodeGenOpts().getDebugInfo() !=
                         codegenoptions::NoDebugInfo;
  }
  Result.AnyTypeAliases = is_contained(Tools.CodeFlags, AliasingOption);
  Result.Unoptimised = Given.Images.Unoptimised;
  Result.Vectors.Exact = Given.ExactMath;
  Result.ConstantLimit = Given.ConstantLimit.value_or(Result.ConstantLimit);
  return Result;
}

bool buildObject(const TranslationUnit &Unit, StringRef Stem, StringRef Output,
                 const Options &Given, const Toolchain &Tools,
                 DiagnosticPrinter &Printer, StringRef MoreGlue,
                 OutputForm Form) {
  return ObjectBuilder(Stem, Form, Given, Tools, Printer)
      .build(Unit, Output, MoreGlue);
}

} // namespace offloadcc
