#include "capture/Capture.h"

#include "Error.h"
#include "calls/Caller.h"
#include "calls/HeldOutput.h"
#include "capture/CaptureFile.h"
#include "capture/LoadedModule.h"
#include "device/TargetChoice.h"
#include "memory/HostRead.h"
#include "memory/Mappings.h"
#include "memory/Registrations.h"
#include "memory/Sanitizer.h"
#include "process/Rank.h"
#include "region/Residency.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <span>

namespace offloadcc::runtime {
namespace {

/// The call to capture: "NAME", "NAME#N" or "#N".
struct Wanted {
  std::string Name;
  /// Counted from one.
  uint64_t Number = 1;
};

} // namespace

static std::atomic<uint64_t> Matches;

static const char *variable(const char *Name) {
  const char *Value = std::getenv(Name);
  return Value ? Value : "";
}

/// Settled at the first call, since the program may then change its directory.
static const std::string &capturePath() {
  static const auto *const Path = [] {
    const char *Named = variable("OFFLOADCC_CAPTURE");
    const std::string Given = *Named ? pathOfRank(Named) : "";
    std::error_code Failure;
    const auto Absolute = std::filesystem::absolute(Given, Failure);
    return new std::string(Failure ? Given : Absolute.string());
  }();
  return *Path;
}

bool isCapturing() {
  static const bool Capturing =
      *variable("OFFLOADCC_CAPTURE") && !capturePath().empty();
  return Capturing;
}

static Wanted wanted() {
  const std::string Text = variable("OFFLOADCC_CAPTURE_CALL");
  const size_t Mark = Text.rfind('#');
  if (Mark == std::string::npos || Mark + 1 == Text.size() ||
      Text.find_first_not_of("0123456789", Mark + 1) != std::string::npos)
    return {Text};
  return {Text.substr(0, Mark), std::strtoull(&Text[Mark + 1], nullptr, 10)};
}

bool isCallToCapture(const offloadcc_entry &Entry) {
  const Wanted Call = wanted();
  // A block has no name of its own, and is known by "FILE:LINE".
  const bool IsThere =
      std::string("/").append(Entry.location).find("/" + Call.Name + ":") !=
      std::string::npos;
  return (Call.Name.empty() || Call.Name == Entry.name || IsThere) &&
         ++Matches == Call.Number;
}

[[gnu::destructor]] static void reportNoCapture() {
  if (isCapturing() && !isOverridden("offloadcc_call") &&
      (Matches < wanted().Number || !wanted().Number))
    std::fprintf(stderr,
                 "offloadcc: warning: nothing was captured: %llu calls match "
                 "OFFLOADCC_CAPTURE_CALL='%s'\n",
                 static_cast<unsigned long long>(Matches),
                 variable("OFFLOADCC_CAPTURE_CALL"));
}

static void synchronise() {
  if (Residency::isInUse())
    Residency::take()->synchronise();
}

static std::vector<Root> findRoots(const offloadcc_signature &Signature,
                                   void **Arguments, ExtentFinder &Finder,
                                   CapturedCall &Call) {
  std::vector<Root> Roots;
  const auto Add = [&](const char *Name, uint64_t Address, uint64_t Size) {
    if (!Address)
      return;
    for (Span Extent : Size ? std::vector<Span>{{Address, Address + Size}}
                            : extentsAround(Address, Finder)) {
      Extent.Flags |= Span::Follow;
      Roots.push_back({Extent, Name});
      Call.Names.push_back({Name, Address, Extent.End});
    }
  };
  for (const offloadcc_parameter &P :
       std::span(Signature.parameters, Signature.parameter_count)) {
    Call.Arguments.resize(
        std::max<size_t>(Call.Arguments.size(), P.argument + size_t(1)));
    Call.Arguments[P.argument] = toAddress(Arguments[P.argument]);
    if (!P.is_pointer) {
      Add(P.name, Call.Arguments[P.argument], P.size);
      continue;
    }
    Roots.push_back(
        {{Call.Arguments[P.argument], Call.Arguments[P.argument] + P.size},
         P.name});
    Add(P.name, *static_cast<const uint64_t *>(Arguments[P.argument]), 0);
  }
  return Roots;
}

static std::string readBytes(uint64_t Address, uint64_t Size) {
  std::string Bytes(Size, '\0');
  readHost({Address, Address + Size, Span::MayFault}, Bytes.data());
  return Bytes;
}

static void captureMemory(const offloadcc_signature &Signature,
                          void **Arguments, const void *CallerFrame,
                          CapturedCall &Call) {
  const std::vector<LoadedModule> Modules = loadedModules();
  const auto Own = std::ranges::find_if(Modules, [&](const LoadedModule &Each) {
    return Each.Image.contains(Call.EntryAddress);
  });
  if (Own == Modules.end())
    throw Error("cannot capture code that is in no program or library");
  Call.ModuleHash = Own->hash();
  Call.ModuleBase = Own->Image.Begin;
  Call.Mapped = processMappings();

  const uint64_t Frame = toAddress(CallerFrame);
  ExtentFinder Finder(Signature.entry, {Frame, Frame});
  std::vector<Root> Roots = findRoots(Signature, Arguments, Finder, Call);
  if (Signature.uses_globals)
    for (const Span &Each : Own->Writable)
      Roots.push_back({{Each.Begin, Each.End, Span::Follow}, "globals"});
  std::vector<Span> Found = findReachable(Roots, Finder, UINT64_MAX).Spans;
  // The replay has the module's constants, and its own C library.
  std::erase_if(Found, [&](const Span &Each) {
    return Each.has(Span::OtherLibrary) &&
           std::ranges::none_of(
               Roots, [&](const Root &R) { return R.Where.overlaps(Each); });
  });
  sortSpans(Found);
  coalesce(Found);
  std::vector<Span> Kept = subtract(Found, {Own->Image});
  std::ranges::copy(intersect(Found, Own->Writable), std::back_inserter(Kept));
  sortSpans(Kept);
  for (const Span &Each : Kept)
    Call.Data.push_back({Each.Begin, readBytes(Each.Begin, Each.size()), {}});
}

/// An earlier run's capture must not pass for that of a call that fails. A link
/// is followed, and a device or a pipe is never replaced.
static std::string clearCapturePath() {
  namespace fs = std::filesystem;
  std::error_code Absent;
  const fs::path File = fs::canonical(capturePath(), Absent);
  if (!fs::exists(capturePath(), Absent))
    return capturePath();
  if (!fs::is_regular_file(File, Absent))
    throw Error("cannot write the capture '" + capturePath() +
                "': it is not a regular file");
  fs::remove(File, Absent);
  return File;
}

void captureCall(const offloadcc_signature &Signature, void **Arguments,
                 const void *CallerFrame, Runner Run) {
  const offloadcc_entry &Entry = *Signature.entry;
  const std::string Path = clearCapturePath();
  if (isOverridden("malloc") && !hasSanitizer() && registeredMemory()->empty())
    throw Error("cannot capture, since the runtime does not see this program's "
                "allocations; run it with LD_PRELOAD=liboffloadcc.so.1");
  CapturedCall Call;
  Call.Entry = Entry.name;
  Call.Location = Entry.location;
  Call.Target = chooseTarget(Entry).Variant->target;
  Call.EntryAddress = toAddress(&Entry);
  Call.ThreadCount = caller().ThreadCount;
  synchronise();
  captureMemory(Signature, Arguments, CallerFrame, Call);

  const HeldOutput Held;
  std::FILE *Output = std::exchange(caller().Output, Held.stream());
  Run(&Entry, Arguments);
  caller().Output = Output;
  synchronise();
  for (CapturedCall::Memory &Each : Call.Data)
    Each.After = readBytes(Each.Address, Each.Before.size());
  Call.Output = Held.text();
  writeCapture(Call, Path);
  std::fwrite(Call.Output.data(), 1, Call.Output.size(),
              Output ? Output : stdout);
}

} // namespace offloadcc::runtime
