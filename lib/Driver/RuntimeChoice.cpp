#include "RuntimeChoice.h"
#include "SharedDependencies.h"
#include "offloadcc/System/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace offloadcc {

bool namesOnlyCpus(const Options &Given) {
  return all_of(Given.Targets, [](const Target *T) { return T->isNative(); });
}

constexpr StringLiteral OpenMPLibrary = "-l:libomp.so.5";

std::vector<std::string> linkFlags(StringRef Runtime, StandardLibraries With) {
  std::string Libraries = installedPath("lib");
  std::vector<std::string> Flags = {"-L" + Libraries};
  if (StringRef(Libraries).contains(','))
    append_values(Flags, "-Xlinker", "-rpath", "-Xlinker", Libraries);
  else
    Flags.push_back("-Wl,-rpath," + Libraries);
  // The runtime comes first, since it stands in for the C library's allocator.
  append_values(Flags, "-Wl,--push-state,--as-needed", Runtime.str(),
                OpenMPLibrary.str());
  if (With.Cxx)
    Flags.emplace_back(With.StaticCxx ? "-l:libstdc++.a" : "-lstdc++");
  if (With.Math)
    Flags.emplace_back("-lm");
  Flags.emplace_back("-Wl,--pop-state");
  return Flags;
}

/// Whatever its format, a file that calls a function spells out its name.
static bool namesRuntime(StringRef Bytes) {
  constexpr StringLiteral Prefix = "offloadcc_";
  constexpr size_t UnitIdLength = 12;
  for (size_t At = Bytes.find(Prefix); At != StringRef::npos;
       At = Bytes.find(Prefix, At + 1))
    // Any object may have symbols of its own that start so.
    if (!all_of(Bytes.substr(At + Prefix.size(), UnitIdLength), isHexDigit))
      return true;
  return Bytes.contains("offloadThread");
}

namespace {
enum class Use : uint8_t { None, Unknown, OnCpu, OnDevices };
} // namespace

/// What the inputs before the argument `End` need of the runtime.
static Use useOfRuntime(const LinkerInputs &Inputs, size_t End,
                        const std::string &Libraries) {
  // The allocator's hooks work only if the program itself names the runtime.
  SharedDependencies Indirect = findSharedDependencies(Inputs, End);
  if (Indirect.Names.contains("liboffloadcc.so.1"))
    return Use::OnDevices;
  Use Most = Indirect.MayLoadMore ? Use::Unknown : Use::None;
  for (const LinkerInputs::File &Input : Inputs.Files) {
    auto File = MemoryBuffer::getFile(Input.Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
    if (!File || Input.Argument >= End ||
        StringRef(Input.Path).starts_with(Libraries + "/liboffloadcc"))
      continue;
    // A thin archive does not hold its members, so they could be anything.
    StringRef Bytes = (*File)->getBuffer();
    bool Names = namesRuntime(Bytes);
    if ((Names && Bytes.contains("offloadcc_upload")) ||
        (Bytes.starts_with("!<thin>") && !Inputs.Static))
      return Use::OnDevices;
    if (Names &&
        (Bytes.contains("offloadcc_call") || Bytes.contains("offloadcc_run")))
      Most = Use::OnCpu;
    // A program with no kernel of its own may be there to load those of others.
    else if (Names || (!Inputs.Static && Bytes.contains("dlopen")))
      Most = std::max(Most, Use::Unknown);
  }
  return Most;
}

void chooseRuntime(opt::ArgStringList &Arguments, const LinkerInputs &Inputs,
                   const Options &Given, DiagnosticPrinter &Printer) {
  // Ours come after the user's, who may have named the runtime too.
  auto Last = find_if(reverse(Arguments),
                      [](StringRef Each) { return Each == FullRuntime; });
  if (Last == Arguments.rend())
    return;
  size_t Ours = Arguments.rend() - Last - 1;
  auto *Runtime = Arguments.begin() + Ours;
  std::string Libraries = installedPath("lib");
  Use Found = useOfRuntime(Inputs, Ours, Libraries);
  if (Found == Use::None) {
    // Before the runtime stand its run path, and two flags that stay.
    Arguments.erase(Runtime, Runtime + 2);
    Arguments.erase(Runtime - 4, Runtime - 2);
    return;
  }
  if (StringRef(Libraries).contains(':')) {
    Diagnostic Unnamed(Diag::FileFault, {}, Libraries,
                       "a run path cannot hold a colon, so the program will "
                       "not find the runtime there");
    Unnamed.Level = Severity::Warning;
    Printer.print(Unnamed);
  }
  if (Found == Use::OnCpu || (Found == Use::Unknown && namesOnlyCpus(Given)))
    std::ranges::replace_if(
        Arguments, [](StringRef Each) { return Each == FullRuntime; },
        CpuRuntime.data());
  // The C library's allocator would win if it came first.
  std::fill(std::remove_if(Arguments.begin(), Runtime + 1,
                           [](StringRef Each) { return Each == "-lc"; }),
            Runtime + 1, "-lc");
}

} // namespace offloadcc
