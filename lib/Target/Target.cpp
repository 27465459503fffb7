#include "offloadcc/Target/Target.h"
#include "TargetPasses.h"
#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Target/Printer.h"
#include "offloadcc/Transforms/Dispatch.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offloadcc {

std::string supportCode(const TargetOptions &Options, StringRef File) {
  std::string Path = Options.Headers + "/offloadcc/" + File.str();
  ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
  if (!Text)
    reportFatalUsageError(createFileError(Path, Text.getError()));
  return (*Text)->getBuffer().str() + "\n";
}

void checkEntries(Module &M, const Target &T, Report &Out) {
  runPasses("check-entries", M, T, {}, Out);
}

void Target::emitTransfer(Builder &B, const Stmt &Transfer,
                          const Expr *Request) const {
  B.evaluate(Request);
}

void Target::dispatch(Builder &B, const MapToDispatch &Map) const {
  emitStridedLoop(B, Map.Index, Map.Count, Map.IsOutermost, Map.Iteration);
}

TargetCode Target::compile(Module &M, const TargetOptions &Options,
                           Report &Out) const {
  return compileLinkedKernels(M, *this, Options, Out);
}

json::Object Target::save(const Schedule &Values) const {
  json::Object Saved;
  for (const auto &[Name, Value] : Values)
    Saved[Name] = Value;
  return Saved;
}

Expected<Schedule> Target::load(const json::Object &Saved,
                                unsigned Version) const {
  Schedule Values;
  for (const auto &[Name, Value] : Saved) {
    std::optional<int64_t> Number = Value.getAsInteger();
    if (!Number)
      return createStringError("'" + Name.str() + "' is not an integer");
    Values[Name.str()] = *Number;
  }
  return Values;
}

StringRef Target::folder() const { return sys::path::parent_path(Plugin); }

TargetCode Target::build(Module &M, const TargetOptions &Given,
                         Report &Out) const {
  TargetOptions Options = Given;
  Options.AnyTypeAliases |=
      any_of(reachableFunctions(M.Roots),
             [](const Function *F) { return F->AliasesAnyType; });
  runPasses("schedule", M, *this, Options, Out);
  TargetCode Code = compile(M, Options, Out);

  auto PathOf = [&](StringRef File) {
    SmallString<128> Path = File;
    sys::path::make_absolute(folder(), Path);
    return Path;
  };
  auto TextOf = [&](StringRef File) -> std::string {
    SmallString<128> Path = PathOf(File);
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text = MemoryBuffer::getFile(Path);
    if (Text)
      return (*Text)->getBuffer().str() + "\n";
    Out.Others.emplace_back(Diag::FileFault, Location(), Path,
                            Text.getError().message() + "; the target '" +
                                name().str() + "' needs it");
    return "";
  };
  Needs Asked = needs();
  for (StringRef File : reverse(Asked.Includes))
    Code.Source.insert(0, TextOf(File));
  append_range(Code.Flags, Asked.Flags);
  if (!Asked.Libraries.empty())
    Code.Properties["libraries"] = join(Asked.Libraries, "\n");
  if (format() == "linked-c")
    announceLinkedKernels(*this, Code);
  if (!Asked.Device.empty()) {
    // Its text is compiled from elsewhere, but must act as if from its file.
    SmallString<128> Path = PathOf(Asked.Device);
    append_values(Asked.DeviceFlags, "-I" + Options.Headers,
                  "-iquote" + sys::path::parent_path(Path).str(),
                  "-I" + folder().str());
    Code.Companions.push_back(
        {"." + name().str() + ".device.c",
         "#line 1 " + quoted(Path.str()) + "\n" + TextOf(Asked.Device),
         Asked.DeviceFlags});
  }
  return Code;
}

} // namespace offloadcc
