// Reads IR, runs the named passes in order, and writes IR.

#include "offloadcc/IR/AsLowered.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/IR/Verifier.h"
#include "offloadcc/System/CompilerProcess.h"
#include "offloadcc/System/Installation.h"
#include "offloadcc/System/OutputFiles.h"
#include "offloadcc/Target/GpuPipeline.h"
#include "offloadcc/Target/SavedIR.h"
#include "offloadcc/Transforms/Dispatch.h"
#include "offloadcc/Transforms/Transfers.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace offloadcc;

namespace {

enum Pass : uint8_t {
  Check,
  Devirtualise,
  CheckSpaces,
  SerialiseInnerMaps,
  CheckMaps,
  SerialiseMaps,
  Parallelise,
  LowerMaps,
  SplitLaunches,
  AddTransfers,
  PruneTransfers,
  Duplicate,
  LowerAddresses,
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
  cl::list<Pass> Passes{
      cl::desc("Passes"), cl::cat(Ours),
      cl::values(
          clEnumValN(Check, "check", "All that every target starts with"),
          clEnumValN(Devirtualise, "devirtualise",
                     "Make indirect calls direct"),
          clEnumValN(CheckSpaces, "check-spaces",
                     "Find local addresses that escape"),
          clEnumValN(SerialiseInnerMaps, "serialise-inner-maps",
                     "Turn maps in maps into loops"),
          clEnumValN(CheckMaps, "check-maps",
                     "Privatise variables and find shared writes"),
          clEnumValN(SerialiseMaps, "serialise-maps",
                     "Turn all maps into loops"),
          clEnumValN(Parallelise, "parallelise",
                     "Spread maps over threads and lanes"),
          clEnumValN(LowerMaps, "lower-maps",
                     "Collapse nests and spell out reductions, for GPUs"),
          clEnumValN(SplitLaunches, "split-launches",
                     "Split entries into host code and kernels"),
          clEnumValN(AddTransfers, "add-transfers",
                     "Copy all that a host function reaches"),
          clEnumValN(PruneTransfers, "prune-transfers",
                     "Remove and narrow transfers"),
          clEnumValN(Duplicate, "duplicate",
                     "Copy functions by the spaces of their arguments"),
          clEnumValN(LowerAddresses, "lower-addresses",
                     "Spell out host addresses and tags"))};
};

void runPass(Pass P, Module &M, const CommandLine &Given, Report &Out) {
  switch (P) {
  case Check:
    return checkEntries(M, Out);
  case Devirtualise:
    return devirtualise(M, Out);
  case CheckSpaces:
    return checkSpaces(M, Out);
  case SerialiseInnerMaps:
    return serialiseInnerMaps(M);
  case CheckMaps:
    return checkMaps(M, Out);
  case SerialiseMaps:
    return serialiseMaps(M);
  case Parallelise:
    return parallelise(M, {.Bytes = Given.VectorBytes}, Out);
  case LowerMaps:
    return lowerMaps(M, /*Standalone=*/false);
  case SplitLaunches:
    splitLaunches(M, /*Standalone=*/false, Out);
    return strideOverMaps(M);
  case AddTransfers:
    return addTransfers(M);
  case PruneTransfers:
    return pruneTransfers(M, {}, Out);
  case Duplicate:
    return duplicateBySpace(M, Out);
  case LowerAddresses:
    lowerAddresses(M);
  }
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
          .Vectors = {.Bytes = Given.VectorBytes}};
}

Error run(const CommandLine &Given, DiagnosticPrinter &Printer) {
  TargetRegistry Registry;
  for (StringRef File : Given.Plugins)
    Printer.print(Registry.loadPlugin(File));
  if (Printer.hadErrors())
    return Error::success();
  Expected<SavedIR> Read = read(Given.Input, Registry);
  if (!Read)
    return Read.takeError();
  Module &M = *Read->IR;
  auto Step = [&](function_ref<void(Report &)> Act) {
    Report Out;
    runPasses(M, {[&] { Act(Out); }});
    Printer.print(Out.Others);
    for (const auto &Each : Out.Errors)
      Printer.print(Each.second);
  };
  for (Pass P : Given.Passes)
    Step([&](Report &Out) { runPass(P, M, Given, Out); });

  const Target *For = Read->For;
  if (!Given.Plan.empty()) {
    if (For || !Given.Passes.empty() || !isAsLowered(M))
      return createStringError("--plan takes IR as the frontend leaves it");
    For = Registry.find(Given.Plan);
    if (!For)
      return createStringError(message(
          Diag::UnknownTarget, Given.Plan.getValue(), Registry.names()));
    Step([&](Report &Out) {
      checkEntries(M, Out);
      applySchedule(M, *For, Out);
      if (!For->isNative())
        planLaunches(M, *For, targetOptions(Given), Out);
    });
  }
  std::string Result;
  if (Given.EmitSource) {
    if (!For || !Given.Passes.empty())
      return createStringError("--emit-source takes IR as --plan leaves it");
    Step([&](Report &Out) {
      Result = For->build(M, targetOptions(Given), Out).Source;
    });
  }
  if (Printer.hadErrors())
    return Error::success();
  raw_string_ostream Out(Result);
  if (!Given.EmitSource)
    Given.Json ? saveIR(M, For, Out) : writeModule(M, Out);
  writeOutput(Given.Output, Result, Printer);
  return Error::success();
}

} // namespace

int main(int Count, const char **Arguments) {
  CommandLine Given;
  cl::HideUnrelatedOptions(Given.Ours);
  cl::ParseCommandLineOptions(Count, Arguments,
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
