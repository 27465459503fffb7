#include "capture/Capture.h"

#include "Error.h"
#include "calls/Caller.h"
#include "calls/HeldOutput.h"
#include "capture/CaptureFile.h"
#include "capture/Footprint.h"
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

static std::string readBytes(uint64_t Address, uint64_t Size) {
  std::string Bytes(Size, '\0');
  readHost({Address, Address + Size, Span::MayFault}, Bytes.data());
  return Bytes;
}

static Footprint captureMemory(const offloadcc_signature &Signature,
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

  for (const offloadcc_parameter &P :
       std::span(Signature.parameters, Signature.parameter_count)) {
    Call.Arguments.resize(
        std::max<size_t>(Call.Arguments.size(), P.argument + size_t(1)));
    Call.Arguments[P.argument] = toAddress(Arguments[P.argument]);
  }
  Footprint Used = findFootprint(Signature, Arguments, *Own, CallerFrame);
  Call.Names = Used.Names;
  for (const Span &Each : Used.Room)
    Call.Data.push_back({Each.Begin, readBytes(Each.Begin, Each.size()), {}});
  return Used;
}

/// Code under a CPU's context guard may write more than the footprint says,
/// so after a run there the words that have changed can stay. Beside an
/// asynchronous block they are more likely the host's.
static void clearUnused(CapturedCall::Memory &Piece, const Footprint &Used,
                        bool KeepsChanges) {
  auto &[Address, Before, After] = Piece;
  const std::vector<Span> Unread =
      subtract({{Address, Address + Before.size()}}, Used.Read);
  for (const Span &Each : intersect(Unread, Used.Overwritten))
    std::fill_n(&Before[Each.Begin - Address], Each.size(), 0);
  for (const Span &Each : subtract(Unread, Used.Overwritten))
    for (uint64_t At = Each.Begin; At < Each.End; At = (At | 7) + 1) {
      const size_t First = At - Address;
      const size_t Size = std::min(Each.End, (At | 7) + 1) - At;
      if (KeepsChanges && Before.compare(First, Size, After, First, Size) != 0)
        continue;
      std::fill_n(&Before[First], Size, 0);
      std::fill_n(&After[First], Size, 0);
    }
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
  const offloadcc_variant &Variant = *chooseTarget(Entry).Variant;
  Call.Target = Variant.target;
  Call.EntryAddress = toAddress(&Entry);
  Call.ThreadCount = caller().ThreadCount;
  synchronise();
  const Footprint Used = captureMemory(Signature, Arguments, CallerFrame, Call);

  const HeldOutput Held;
  std::FILE *Output = std::exchange(caller().Output, Held.stream());
  Run(&Entry, Arguments);
  caller().Output = Output;
  synchronise();
  for (CapturedCall::Memory &Each : Call.Data) {
    Each.After = readBytes(Each.Address, Each.Before.size());
    clearUnused(Each, Used, !Variant.image && !caller().LauncherFrames.size());
  }
  Call.Output = Held.contents().Text;
  writeCapture(Call, Path);
  Held.contents().deliverTo(Output ? Output : stdout);
}

} // namespace offloadcc::runtime
