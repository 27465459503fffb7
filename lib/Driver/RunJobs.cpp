#include "Jobs.h"
#include "RuntimeChoice.h"
#include "offloadcc/Link/TargetLibraries.h"
#include "offloadcc/System/OutputFiles.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Options/Options.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace offloadcc {
namespace {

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

struct PlannedJob {
  clang::driver::Command &Command;
  /// Null unless it is a job of Clang's frontend.
  std::unique_ptr<clang::CompilerInvocation> Invocation;
  PendingFiles Outputs;

  bool runsHere() const { return Invocation && isOurs(*Invocation); }
};

class JobRunner {
public:
  JobRunner(clang::driver::Compilation &Plan, const Options &Given,
            const Toolchain &Tools, DiagnosticPrinter &Printer)
      : Plan(Plan), Given(Given), Tools(Tools), Printer(Printer) {}

  bool run() {
    if (!readJobs())
      return false;
    // Jobs may share a list of dependencies, which the last one completes.
    StringSet<> Seen;
    for (PlannedJob &Job : reverse(Jobs))
      for (const std::string &Output : outputsOf(Job))
        if (Seen.insert(Output).second)
          Job.Outputs.add(Output);

    bool Succeeded = true;
    for (PlannedJob &Job : Jobs) {
      // One file's errors keep no other from being compiled.
      DiagnosticPrinter OfFile = Printer;
      if (Job.runsHere()
              ? setLLVMOptions(*Job.Invocation) &&
                    compileFile(*Job.Invocation, Given, Tools, OfFile)
              : Succeeded && runTool(Job.Command))
        Job.Outputs.keep();
      else
        Succeeded = false;
    }
    return Succeeded;
  }

private:
  /// A command that is refused here has touched no file.
  bool readJobs() {
    for (clang::driver::Command &Command : Plan.getJobs()) {
      PlannedJob &Job = Jobs.emplace_back(Command);
      ArrayRef<const char *> Arguments = Command.getArguments();
      if (!Arguments.empty() && StringRef(Arguments.front()) == "-cc1") {
        Job.Invocation = std::make_unique<clang::CompilerInvocation>();
        if (!clang::CompilerInvocation::CreateFromArgs(
                *Job.Invocation, Arguments.drop_front(),
                Plan.getDriver().getDiags()))
          return false;
      }
    }
    if (Given.emitsText() && (Jobs.size() != 1 || !Jobs.front().runsHere())) {
      Printer.print({Diag::OneInputNeeded, {}, Given.ActionOption});
      return false;
    }
    for (const PlannedJob &Job : Jobs)
      for (const std::string &Output : outputsOf(Job))
        if (isRead(Output, Job))
          Printer.print({Diag::FileFault,
                         {},
                         Output,
                         "it is both an input and an output"});
    return !Printer.hadErrors();
  }

  /// The last job's output is the one that `-o` names, and may be any file.
  bool isRead(StringRef Output, const PlannedJob &Writer) const {
    auto Reads = [&](const PlannedJob &Job) {
      return any_of(Job.Command.getInputInfos(), [&](const auto &Input) {
        return Input.isFilename() && overwrites(Output, Input.getFilename());
      });
    };
    return &Writer == &Jobs.back() ? any_of(Jobs, Reads) : Reads(Writer);
  }

  std::vector<std::string> outputsOf(const PlannedJob &Job) const {
    // Text is planned as if it were an object, which then is not made.
    std::vector<std::string> Outputs = Given.emitsText()
                                           ? std::vector{Tools.Output}
                                           : Job.Command.getOutputFilenames();
    if (Job.Invocation)
      Outputs.push_back(Job.Invocation->getDependencyOutputOpts().OutputFile);
    if (Job.Invocation && !Given.emitsText())
      Outputs.push_back(Job.Invocation->getCodeGenOpts().SplitDwarfOutput);
    return Outputs;
  }

  /// Any program may hold C++ or call libm, whichever name links it.
  void addStandardLibraries(opt::ArgStringList &Arguments) const {
    namespace flags = clang::options;
    const opt::ArgList &Users = Plan.getArgs();
    if (Users.hasArg(flags::OPT_nostdlib, flags::OPT_nodefaultlibs,
                     flags::OPT_nolibc) &&
        beforeCLibrary(Arguments) != Arguments.size())
      // The user's own may stand before inputs, and ours must follow those.
      Arguments.push_back("-lc");
    if (Users.hasArg(flags::OPT_r, flags::OPT_nostdlib,
                     flags::OPT_nodefaultlibs) ||
        Plan.getDriver().CCCIsCXX())
      return;
    opt::ArgStringList More = {"--push-state", "--as-needed"};
    if (Users.hasArg(flags::OPT_static_libstdcxx))
      More.push_back("-l:libstdc++.a");
    else
      Plan.getDefaultToolChain().AddCXXStdlibLibArgs(Users, More);
    append_values(More, "-lm", "--pop-state");
    Arguments.insert(Arguments.begin() + beforeCLibrary(Arguments),
                     More.begin(), More.end());
  }

  bool prepareLink(clang::driver::Command &Link) {
    opt::ArgStringList Arguments = Link.getArguments();
    addStandardLibraries(Arguments);
    std::optional<LinkerInputs> Inputs = linkDeviceCode(
        Arguments, Given, Tools, Link.getExecutable(), Saver, Printer);
    if (!Inputs)
      return false;
    if (!Inputs->Relocatable) {
      std::vector<std::string> Whole =
          withRuntimes(Arguments, *Inputs, Given, Printer);
      append_range(Whole, targetLibraries(*Inputs));
      Arguments.clear();
      for (const std::string &Argument : Whole)
        Arguments.push_back(Saver.save(Argument).data());
    }
    Link.replaceArguments(Arguments);
    return !Printer.hadErrors();
  }

  bool runTool(clang::driver::Command &Tool) {
    if (isa<clang::driver::LinkJobAction>(Tool.getSource()) &&
        !prepareLink(Tool))
      return false;
    const clang::driver::Command *Failed = nullptr;
    int Status = Plan.ExecuteCommand(Tool, Failed);
    const clang::driver::Tool &Kind = Tool.getCreator();
    // For a signal, Clang has said which.
    if (Status > 0 && (Status != 1 || !Kind.hasGoodDiagnostics()))
      Plan.getDriver().Diag(clang::diag::err_drv_command_failed)
          << Kind.getShortName() << Status;
    return Status == 0;
  }

  clang::driver::Compilation &Plan;
  const Options &Given;
  const Toolchain &Tools;
  DiagnosticPrinter &Printer;
  std::list<PlannedJob> Jobs;
  BumpPtrAllocator Memory;
  StringSaver Saver{Memory};
};

} // namespace

bool runJobs(clang::driver::Compilation &Plan, const Options &Given,
             const Toolchain &Tools, DiagnosticPrinter &Printer) {
  return JobRunner(Plan, Given, Tools, Printer).run();
}

} // namespace offloadcc
