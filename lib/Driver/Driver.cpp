// Clang's driver turns the command line into jobs. Those that read C or C++ run
// here, and the others, such as the link, run as Clang planned them.

#include "offloadcc/Driver/Driver.h"
#include "CompileJob.h"
#include "LinkJob.h"
#include "RuntimeChoice.h"
#include "offloadcc/Link/Images.h"
#include "offloadcc/Link/TargetLibraries.h"
#include "clang/Basic/Version.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Types.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"
#include <csignal>

using namespace llvm;
namespace flags = clang::options;

namespace offloadcc {
namespace {

/// The folder `lib` beside the one that holds this program.
std::string libraryFolder(const char *Argument0) {
  std::string Self = sys::fs::getMainExecutable(
      Argument0, reinterpret_cast<void *>(&libraryFolder));
  return (sys::path::parent_path(sys::path::parent_path(Self)) + "/lib").str();
}

std::vector<std::string> codeFlags(const opt::ArgList &Arguments) {
  opt::ArgStringList Found;
  for (const opt::Arg *A : Arguments) {
    const opt::Option &O = A->getOption();
    // Its second file would lie beside a temporary one.
    if (O.matches(flags::OPT_gsplit_dwarf) ||
        O.matches(flags::OPT_gsplit_dwarf_EQ))
      continue;
    if (any_of(
            std::initializer_list<unsigned>{
                flags::OPT_O_Group,
                flags::OPT_m_Group,
                flags::OPT_g_Group,
                flags::OPT_target,
                flags::OPT__sysroot_EQ,
                flags::OPT_fPIC,
                flags::OPT_fpic,
                flags::OPT_fPIE,
                flags::OPT_fpie,
                flags::OPT_fno_pic,
                flags::OPT_fno_pie,
                flags::OPT_fsanitize_EQ,
                flags::OPT_fno_sanitize_EQ,
                flags::OPT_fno_strict_aliasing,
                flags::OPT_fno_omit_frame_pointer,
                flags::OPT_ffast_math,
                flags::OPT_fsanitize_recover_EQ,
                flags::OPT_fno_sanitize_recover_EQ,
                flags::OPT_ffile_prefix_map_EQ,
                flags::OPT_fdebug_prefix_map_EQ,
                flags::OPT_fdebug_compilation_dir_EQ,
                flags::OPT_fcf_protection_EQ},
            [&](unsigned Id) { return O.matches(Id); }))
      A->render(Arguments, Found);
  }
  return {Found.begin(), Found.end()};
}

/// Those of our own options that say how device code is built.
std::vector<std::string> offloadFlags(ArrayRef<const char *> Arguments,
                                      const Options &Given) {
  DenseSet<const char *> ForClang(from_range, Given.ForClang);
  std::vector<std::string> Flags;
  for (const char *Raw : Arguments) {
    StringRef Flag = Raw;
    if (ForClang.contains(Raw) || Flag.ltrim('-').starts_with("save-temps"))
      continue;
    // The link may run in another folder.
    if (Flag.starts_with(PluginOption) || Flag.starts_with("--rocm-path=")) {
      auto [Option, Value] = Flag.split('=');
      SmallString<128> Path = Value;
      sys::fs::make_absolute(Path);
      Flags.push_back((Option + "=" + Path).str());
    } else {
      Flags.push_back(Flag.str());
    }
  }
  return Flags;
}

/// Libraries would make Clang link where it is only to precompile headers.
bool hasInputToLink(const opt::ArgList &Arguments) {
  namespace types = clang::driver::types;
  if (any_of(Arguments, [](const opt::Arg *A) {
        return A->getOption().hasFlag(flags::LinkerInput);
      }))
    return true;
  types::ID Named = types::TY_Nothing;
  for (const opt::Arg *A : Arguments.filtered(flags::OPT_x, flags::OPT_INPUT)) {
    if (A->getOption().matches(flags::OPT_x)) {
      Named = types::lookupTypeForTypeSpecifier(A->getValue());
      continue;
    }
    types::ID Kind = Named != types::TY_Nothing
                         ? Named
                         : types::lookupTypeForExtension(
                               sys::path::extension(A->getValue()).substr(1));
    if (Kind == types::TY_INVALID || !types::onlyPrecompileType(Kind))
      return true;
  }
  return false;
}

bool isOurs(const clang::CompilerInvocation &Invocation) {
  using namespace clang::frontend;
  const clang::FrontendOptions &Frontend = Invocation.getFrontendOpts();
  return Frontend.Inputs.size() == 1 &&
         is_contained({clang::Language::C, clang::Language::CXX},
                      Frontend.Inputs[0].getKind().getLanguage()) &&
         is_contained({EmitObj, EmitAssembly, EmitLLVM, EmitBC, ParseSyntaxOnly,
                       PrintPreprocessedInput, RunPreprocessorOnly,
                       GeneratePCH},
                      Frontend.ProgramAction);
}

void useColours(bool Wanted) {
  errs().enable_colors(Wanted);
  if (Wanted)
    WithColor::setAutoDetectFunction([](const raw_ostream &) { return true; });
}

/// Clang's own program does this for `-mllvm`.
bool setLLVMOptions(const clang::CompilerInvocation &Invocation) {
  std::vector<const char *> Arguments = {"offloadcc"};
  for (const std::string &Option : Invocation.getFrontendOpts().LLVMArgs)
    Arguments.push_back(Option.c_str());
  if (Arguments.size() == 1)
    return true;
  cl::ResetAllOptionOccurrences();
  return cl::ParseCommandLineOptions(static_cast<int>(Arguments.size()),
                                     Arguments.data(), "", &errs());
}

class Command {
public:
  Command(const Options &Given, std::vector<std::string> OffloadFlags,
          std::string Libraries, DiagnosticPrinter &Printer)
      : Given(Given), Libraries(std::move(Libraries)), Printer(Printer),
        Tools{.OffloadFlags = std::move(OffloadFlags)} {}

  int run(bool IsCxx) {
    Tools.Clang = OFFLOADCC_CLANG;
    Tools.Headers = Libraries + "/offloadcc/include";
    // Our headers stand in for Xsuite's own, wherever those are.
    std::vector<const char *> Arguments = {
        OFFLOADCC_CLANG,
        IsCxx ? "--driver-mode=g++" : "--driver-mode=gcc",
        "--start-no-unused-arguments",
        Saver.save("-I" + Tools.Headers).data(),
        "-Wno-duplicate-decl-specifier",
        "--end-no-unused-arguments"};
    append_range(Arguments, Given.ForClang);
    size_t EndOfUsers = Arguments.size();
    // The link step reads an object's symbols, so it needs more than bitcode.
    append_range(Arguments,
                 ArrayRef<const char *>{"--start-no-unused-arguments",
                                        "-ffat-lto-objects"});
    if (Given.emitsText())
      Arguments.push_back("-c");

    std::unique_ptr<clang::DiagnosticOptions> Shown =
        clang::CreateAndPopulateDiagOpts(Arguments);
    useColours(Shown->ShowColors);
    auto *Text = new clang::TextDiagnosticPrinter(errs(), *Shown);
    Text->setPrefix("offloadcc");
    clang::DiagnosticsEngine Engine(clang::DiagnosticIDs::create(), *Shown,
                                    Text);
    clang::ProcessWarningOptions(Engine, *Shown, *vfs::getRealFileSystem(),
                                 /*ReportDiags=*/false);
    clang::driver::Driver Clang(OFFLOADCC_CLANG, sys::getDefaultTargetTriple(),
                                Engine);

    unsigned MissingIndex = 0, MissingCount = 0;
    opt::InputArgList Users =
        Clang.getOpts().ParseArgs(Given.ForClang, MissingIndex, MissingCount,
                                  opt::Visibility(flags::ClangOption));
    bool HasLibraries =
        !Users.hasArg(flags::OPT_nostdlib, flags::OPT_nodefaultlibs);
    // A last option that lacks its value must not take one of ours.
    if (MissingCount != 0)
      Arguments.resize(EndOfUsers);
    AddsRuntime = MissingCount == 0 && hasInputToLink(Users) &&
                  !Users.hasArg(flags::OPT_r);
    if (AddsRuntime)
      for (const std::string &Flag :
           linkFlags(Libraries, FullRuntime,
                     {.Cxx = !IsCxx && HasLibraries,
                      .Math = HasLibraries,
                      .StaticCxx = Users.hasArg(flags::OPT_static_libstdcxx)}))
        Arguments.push_back(Saver.save(Flag).data());
    Tools.CodeFlags = codeFlags(Users);
    Tools.Output = Users.getLastArgValue(flags::OPT_o);

    std::unique_ptr<clang::driver::Compilation> Plan(
        Clang.BuildCompilation(Arguments));
    if (!Plan || Engine.hasErrorOccurred())
      return 1;
    if (Users.hasArg(flags::OPT__HASH_HASH_HASH)) {
      Plan->getJobs().Print(errs(), "\n", /*Quote=*/true);
      return 0;
    }
    Tools.MakeTemporary = [&](StringRef Extension) {
      std::string Path =
          Clang.GetTemporaryPath("offloadcc", Extension.drop_front());
      sys::RemoveFileOnSignal(Path);
      return Plan->addTempFile(Saver.save(Path).data());
    };
    for (const char *Temporary : Plan->getTempFiles())
      sys::RemoveFileOnSignal(Temporary);
    return runJobs(*Plan, Engine) ? 0 : 1;
  }

private:
  bool runTool(clang::driver::Compilation &Plan, clang::driver::Command &Job) {
    if (isa<clang::driver::LinkJobAction>(Job.getSource())) {
      opt::ArgStringList Arguments = Job.getArguments();
      if (!linkDeviceCode(Arguments, Given, Tools, Job.getExecutable(), Saver,
                          Printer))
        return false;
      if (LinkerInputs Inputs = findLinkerInputs(Arguments);
          !Inputs.Relocatable)
        for (const std::string &Library : targetLibraries(Inputs))
          Arguments.push_back(Saver.save(Library).data());
      Job.replaceArguments(
          AddsRuntime ? chooseRuntime(Arguments, Libraries, Given) : Arguments);
    }
    const clang::driver::Command *Failed = nullptr;
    return Plan.ExecuteCommand(Job, Failed) == 0;
  }

  bool runJobs(clang::driver::Compilation &Plan,
               clang::DiagnosticsEngine &Engine) {
    // What an earlier build left must not pass for the result of this one.
    for (const char *Result : make_second_range(Plan.getResultFiles()))
      if (StringRef(Result) != "-")
        sys::RemoveFileOnSignal(Result);
    bool Succeeded = true;
    for (clang::driver::Command &Job : Plan.getJobs()) {
      ArrayRef<const char *> Arguments = Job.getArguments();
      clang::CompilerInvocation Invocation;
      bool IsFrontend =
          !Arguments.empty() && StringRef(Arguments.front()) == "-cc1";
      if (IsFrontend && (!clang::CompilerInvocation::CreateFromArgs(
                             Invocation, Arguments.drop_front(), Engine) ||
                         !setLLVMOptions(Invocation)))
        return false;
      bool Ours = IsFrontend && isOurs(Invocation);
      if (Given.emitsText() && (!Ours || Plan.getJobs().size() != 1))
        break;
      // One file's errors keep no other from being compiled.
      DiagnosticPrinter OfFile = Printer;
      if (Ours ? compileFile(Invocation, Given, Tools, OfFile)
               : Succeeded && runTool(Plan, Job)) {
        if (Given.emitsText())
          return true;
        for (const std::string &Output : Job.getOutputFilenames())
          if (!is_contained(Plan.getTempFiles(), StringRef(Output)))
            sys::DontRemoveFileOnSignal(Output);
        continue;
      }
      Plan.CleanupFileMap(Plan.getResultFiles(),
                          cast<clang::driver::JobAction>(&Job.getSource()));
      Succeeded = false;
    }
    if (Given.emitsText() && Succeeded)
      Printer.print({Diag::OneInputNeeded, {}, Given.ActionOption});
    return Succeeded && !Printer.hadErrors();
  }

  const Options &Given;
  std::string Libraries;
  DiagnosticPrinter &Printer;
  Toolchain Tools;
  bool AddsRuntime = false;
  BumpPtrAllocator Memory;
  StringSaver Saver{Memory};
};

} // namespace

int runDriver(ArrayRef<const char *> CommandLine) {
  // A limit on the size of files is then an error like a full disk, and no
  // crash.
  std::signal(SIGXFSZ, SIG_IGN);
  BumpPtrAllocator Memory;
  SmallVector<const char *> Arguments(CommandLine.drop_front());
  DiagnosticPrinter Printer;
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Arguments))
    Printer.print({Diag::Refused, {}, toString(std::move(E))});
  TargetRegistry Registry;
  const SmallVector<const char *> AllArguments = Arguments;
  Registry.loadPlugins(Arguments, Printer);
  Options Given = parseOptions(Arguments, Registry, Printer);
  if (Printer.hadErrors())
    return 1;

  std::string Libraries = libraryFolder(CommandLine.front());
  switch (Given.Act) {
  case Options::Help:
    printHelp(outs(), Registry);
    return 0;
  case Options::Version:
    outs() << "offloadcc " OFFLOADCC_VERSION ", on "
           << clang::getClangFullVersion() << '\n';
    return 0;
  case Options::PrintLibs: {
    std::vector<std::string> Flags =
        linkFlags(Libraries, namesOnlyCpus(Given) ? CpuRuntime : FullRuntime);
    for (const Target *T : Given.Targets)
      if (Needs Asked = T->needs(); !Asked.Libraries.empty()) {
        Flags.emplace_back("-Wl,--push-state,--no-as-needed");
        append_range(Flags, Asked.Libraries);
        Flags.emplace_back("-Wl,--pop-state");
      }
    // A path with a space is quoted, for a response file or a makefile.
    interleave(
        Flags, outs(),
        [](StringRef Flag) { sys::printArg(outs(), Flag, /*Quote=*/false); },
        " ");
    outs() << '\n';
    return 0;
  }
  case Options::ListImages:
    if (Given.ForClang.empty())
      Printer.print({Diag::BadOptionValue, {}, "", Given.ActionOption});
    for (StringRef Path : Given.ForClang)
      if (Error E = listImages(Path, outs()))
        Printer.print({Diag::FileFault, {}, Path, toString(std::move(E))});
    return Printer.hadErrors();
  default:
    InitializeAllTargets();
    InitializeAllTargetMCs();
    InitializeAllAsmPrinters();
    InitializeAllAsmParsers();
    return Command(Given, offloadFlags(AllArguments, Given), Libraries, Printer)
        .run(StringRef(CommandLine.front()).ends_with("++"));
  }
}

} // namespace offloadcc
