// Reads IR, runs the named passes in order, and writes IR.

#include "offloadcc/IR/Text.h"
#include "offloadcc/IR/Verifier.h"
#include "offloadcc/System/CompilerProcess.h"
#include "offloadcc/System/Installation.h"
#include "offloadcc/System/OutputFiles.h"
#include "offloadcc/Target/Pipeline.h"
#include "offloadcc/Target/SavedIR.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace offloadcc;

namespace {

enum class Lack : uint8_t {
  Recursion,
  LongDouble,
  Int128,
  VariableArrays,
  OpenMP,
  BesselFunctions,
  Float16
};

struct CommandLine {
  cl::OptionCategory Ours{"Options"};
  cl::opt<std::string> Input{cl::Positional, cl::desc("<IR file>"),
                             cl::init("-"), cl::cat(Ours)};
  cl::opt<std::string> Output{"o", cl::desc("Where to write"), cl::init("-"),
                              cl::cat(Ours)};
  cl::opt<unsigned> VectorBytes{"vector-bytes",
                                cl::desc("The size of a vector register"),
                                cl::init(32), cl::cat(Ours)};
  cl::opt<bool> Remarks{"remarks", cl::desc("Print remarks"), cl::cat(Ours)};
  cl::list<std::string> Plugins{"offload-plugin", cl::desc("Load a plugin"),
                                cl::value_desc("file"), cl::cat(Ours)};
  cl::opt<std::string> Plan{
      "plan",
      cl::desc("Check, and apply a target's schedule and data operations"),
      cl::value_desc("target"), cl::cat(Ours)};
  cl::opt<bool> Json{"json", cl::desc("Write the IR as JSON"), cl::cat(Ours)};
  cl::opt<bool> EmitSource{"emit-source",
                           cl::desc("Write the source of the planned target"),
                           cl::cat(Ours)};
  cl::opt<bool> List{"list-passes", cl::desc("List the passes"), cl::cat(Ours)};
  cl::opt<bool> ListPipelines{"list-pipelines",
                              cl::desc("List the names for several passes"),
                              cl::cat(Ours)};
  cl::list<std::string> Passes{
      "passes", cl::desc("Run these passes or pipelines, in order"),
      cl::value_desc("a,b"), cl::CommaSeparated, cl::cat(Ours)};
  cl::opt<std::string> For{
      "target", cl::desc("The target that --passes runs for"),
      cl::value_desc("name"), cl::init("opencl"), cl::cat(Ours)};
  cl::opt<bool> Exact{"exact-math", cl::desc("As --offload-math=exact"),
                      cl::cat(Ours)};
  cl::opt<bool> Strict{"strict", cl::desc("Build a CPU's strict version"),
                       cl::cat(Ours)};
  cl::opt<bool> Fuses{"fma", cl::desc("The CPU has fused multiply-add"),
                      cl::cat(Ours)};
  cl::list<Lack> Lacks{
      "lacks", cl::desc("What check-requirements rules out"),
      cl::values(clEnumValN(Lack::Recursion, "recursion", ""),
                 clEnumValN(Lack::LongDouble, "long-double", ""),
                 clEnumValN(Lack::Int128, "int128", ""),
                 clEnumValN(Lack::VariableArrays, "variable-arrays", ""),
                 clEnumValN(Lack::OpenMP, "openmp", ""),
                 clEnumValN(Lack::BesselFunctions, "bessel-functions", ""),
                 clEnumValN(Lack::Float16, "float16", "")),
      cl::CommaSeparated, cl::cat(Ours)};
  cl::opt<unsigned> MostArguments{
      "most-arguments", cl::desc("How many parameters spill-arguments leaves"),
      cl::init(Abilities().MostArguments), cl::cat(Ours)};
  cl::opt<bool> PrintAfterEach{
      "print-after-each",
      cl::desc("Print the IR on standard error after each pass"),
      cl::cat(Ours)};
};

/// `--NAME` is short for `--passes=NAME`.
std::vector<std::string>
withPassesSpelledOut(ArrayRef<const char *> Arguments) {
  std::vector<std::string> Result;
  for (StringRef Argument : Arguments) {
    auto IsIt = [&](const auto &Each) {
      return Argument.starts_with("-") && Argument.ltrim('-') == Each.Name;
    };
    Result.push_back(any_of(allPasses(), IsIt) || any_of(allPipelines(), IsIt)
                         ? ("--passes=" + Argument.ltrim('-')).str()
                         : Argument.str());
  }
  return Result;
}

std::string listing(const CommandLine &Given) {
  std::string Text;
  if (Given.List)
    for (const Pass &P : allPasses())
      Text += formatv("{0,-28}{1}\n", P.Name, P.Summary);
  if (Given.ListPipelines)
    for (const Pipeline &P : allPipelines())
      Text += formatv("{0,-16}{1}\n", P.Name, join(P.Steps, ","));
  return Text;
}

Expected<SavedIR> read(StringRef Path, const TargetRegistry &Registry) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text =
      MemoryBuffer::getFileOrSTDIN(Path);
  if (!Text)
    return createFileError(Path, Text.getError());
  StringRef Bytes = (*Text)->getBuffer();
  if (hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()}))
    return createFileError(
        Path, createStringError("it is in UTF-16; save it as UTF-8"));
  Bytes.consume_front("\xEF\xBB\xBF");
  if (Bytes.ltrim().starts_with("{"))
    return loadIR({Bytes, (*Text)->getBufferIdentifier()}, Registry);
  SavedIR Result;
  if (Error E = readModule(**Text).moveInto(Result.IR))
    return E;
  if (Error E = verify(*Result.IR))
    return E;
  return Result;
}

TargetOptions targetOptions(const CommandLine &Given) {
  return {.Headers = installedHeaders(),
          .Vectors = {.Bytes = Given.VectorBytes,
                      .Exact = Given.Exact,
                      .Fuses = Given.Fuses,
                      .Strict = Given.Strict},
          .PrintAfterEachPass = Given.PrintAfterEach ? &errs() : nullptr};
}

/// Those of a target that is named, less what the options take away.
Abilities abilities(const CommandLine &Given, const Target &T) {
  Abilities Can = Given.For.getNumOccurrences() ? T.abilities() : Abilities();
  auto Has = [&](Lack What) { return !is_contained(Given.Lacks, What); };
  Can.Recursion &= Has(Lack::Recursion);
  Can.LongDouble &= Has(Lack::LongDouble);
  Can.Int128 &= Has(Lack::Int128);
  Can.VariableArrays &= Has(Lack::VariableArrays);
  Can.OpenMP &= Has(Lack::OpenMP);
  Can.BesselFunctions &= Has(Lack::BesselFunctions);
  Can.Float16 &= Has(Lack::Float16);
  if (Given.MostArguments.getNumOccurrences())
    Can.MostArguments = Given.MostArguments;
  return Can;
}

Error run(const CommandLine &Given, DiagnosticPrinter &Printer) {
  if (Given.List || Given.ListPipelines) {
    writeOutput(Given.Output, listing(Given), Printer);
    return Error::success();
  }
  if (Given.MostArguments < 2)
    return createStringError(
        "--most-arguments must leave room for the arena and one more");
  TargetRegistry Registry;
  for (StringRef File : Given.Plugins)
    Printer.print(Registry.loadPlugin(File));
  if (Printer.hadErrors())
    return Error::success();
  Expected<SavedIR> Read = read(Given.Input, Registry);
  if (!Read)
    return Read.takeError();
  Module &M = *Read->IR;
  const Target *Planned = Read->For;
  std::vector<std::string> Passes(Given.Passes.begin(), Given.Passes.end());
  std::string Name = Planned ? Planned->name().str() : Given.For.getValue();
  if (!Given.Plan.empty()) {
    if (Planned || !Passes.empty() || !isAsLowered(M))
      return createStringError("--plan takes IR as the frontend leaves it");
    Name = Given.Plan;
  }
  const Target *For = Registry.find(Name);
  if (!For)
    return createStringError(
        message(Diag::UnknownTarget, Name, Registry.names()));
  if (!Given.Plan.empty()) {
    Planned = For;
    Passes = {"check-entries", "schedule"};
    if (!For->isNative())
      Passes.emplace_back("plan-launches");
  }
  if (Given.EmitSource && (!Planned || !Given.Passes.empty()))
    return createStringError("--emit-source takes IR as --plan leaves it");

  Report Found;
  TargetOptions Options = targetOptions(Given);
  PassRun Run{M, *For, Options, Found, abilities(Given, *For)};
  for (StringRef Each : Passes)
    if (Error E = tryPasses(Each, Run))
      return E;
  std::string Result =
      Given.EmitSource ? For->build(M, Options, Found).Source : "";
  Printer.print(Found.Others);
  for (const auto &Each : Found.Errors)
    Printer.print(Each.second);
  if (Printer.hadErrors())
    return Error::success();
  raw_string_ostream Out(Result);
  if (!Given.EmitSource && Given.Json)
    saveIR(M, Planned, Out);
  else if (!Given.EmitSource)
    Out << writeModule(M);
  writeOutput(Given.Output, Result, Printer);
  return Error::success();
}

} // namespace

int main(int Count, const char **Arguments) {
  CommandLine Given;
  cl::HideUnrelatedOptions(Given.Ours);
  std::vector<std::string> Words =
      withPassesSpelledOut({Arguments, Arguments + Count});
  auto Spelled = map_to_vector(
      Words, [](const std::string &Word) { return Word.c_str(); });
  cl::ParseCommandLineOptions(Count, Spelled.data(),
                              "Runs passes on offloadcc's IR\n");
  DiagnosticPrinter Printer;
  Printer.ShowRemarks = Given.Remarks;
  return runAsCompiler(Count, Arguments, [&] {
    PendingFiles Output;
    if (!overwrites(Given.Output, Given.Input))
      Output.add(Given.Output);
    if (Error E = run(Given, Printer))
      Printer.print({Diag::Refused, {}, toString(std::move(E))});
    if (!Printer.hadErrors())
      Output.keep();
    return Printer.hadErrors();
  });
}
