#include "capture/Replay.h"

#include "Error.h"
#include "calls/Caller.h"
#include "calls/HeldOutput.h"
#include "capture/CaptureFile.h"
#include "capture/Comparison.h"
#include "capture/LoadedModule.h"
#include "device/TargetChoice.h"
#include "memory/HostPages.h"
#include "memory/HostRead.h"
#include "memory/Mappings.h"
#include "memory/Registrations.h"

#include <algorithm>
#include <charconv>
#include <cinttypes>
#include <cstdlib>
#include <cstring>

namespace offloadcc::runtime {
namespace {

/// Puts the captured memory into this process. Addresses differ from one
/// process to the next, so every aligned word that points into that memory, or
/// into the module, is taken for a pointer and moved along.
class Restoration {
public:
  Restoration(const CapturedCall &Call, const LoadedModule &Module);

  uint64_t moved(uint64_t Address) const;
  /// What the memory of that number should hold after the call, and what it
  /// does.
  std::pair<std::string, std::string> outcome(size_t Number) const;

private:
  bool isInModule(uint64_t Address) const {
    return Address - Call.ModuleBase < Module.Image.size();
  }
  /// Captured bytes as they are to be here.
  std::string adapted(uint64_t Address, std::string Bytes,
                      const std::string &Present) const;
  std::string present(size_t Number) const;

  const CapturedCall &Call;
  const LoadedModule &Module;
  HostPages Room;
  /// Where each of the captured pieces of memory is.
  std::vector<uint64_t> Places;
};

} // namespace

Restoration::Restoration(const CapturedCall &Call, const LoadedModule &Module)
    : Call(Call), Module(Module) {
  constexpr uint64_t Alignment = 256;
  uint64_t Size = Alignment;
  for (const CapturedCall::Memory &Each : Call.Data)
    Size += Each.Before.size() + (2 * Alignment);
  Room.resize(Size);
  uint64_t Next = toAddress(Room.bytes().data());
  for (const auto &[Address, Before, After] : Call.Data) {
    if (isInModule(Address)) {
      const Span Here{moved(Address), moved(Address) + Before.size()};
      if (!subtract({Here}, Module.Writable).empty())
        throw Error("the capture is damaged: it has data among constants");
      Places.push_back(Here.Begin);
      continue;
    }
    Next += Alignment + ((Address - Next) % Alignment);
    Places.push_back(Next);
    // With the byte after it, so that a pointer to its end finds it too.
    registerMemory(Next, Before.size() + 1);
    Next += Before.size();
  }
  for (size_t I = 0; I < Places.size(); ++I) {
    const std::string Bytes =
        adapted(Call.Data[I].Address, Call.Data[I].Before, present(I));
    // This copy too goes unseen by sanitizers, whose red zones are among it.
    readHost({toAddress(Bytes.data()), toAddress(Bytes.data()) + Bytes.size()},
             toPointer(Places[I]));
  }
}

uint64_t Restoration::moved(uint64_t Address) const {
  if (isInModule(Address) || isInModule(Address - 1))
    return Address - Call.ModuleBase + Module.Image.Begin;
  const auto After = std::ranges::upper_bound(Call.Data, Address, {},
                                              &CapturedCall::Memory::Address);
  if (After == Call.Data.begin())
    return Address;
  const uint64_t Offset = Address - std::prev(After)->Address;
  return Offset <= std::prev(After)->Before.size()
             ? Places[After - Call.Data.begin() - 1] + Offset
             : Address;
}

std::string Restoration::adapted(uint64_t Address, std::string Bytes,
                                 const std::string &Present) const {
  for (size_t At = -Address % 8; At + 8 <= Bytes.size(); At += 8) {
    uint64_t Word = 0;
    std::memcpy(&Word, &Bytes[At], sizeof Word);
    if (const uint64_t Here = moved(Word); Here != Word || isInModule(Word))
      std::memcpy(&Bytes[At], &Here, sizeof Here);
    // The module's links to other libraries must stay those of this process.
    else if (isInModule(Address) && findSpan(Call.Mapped, Word))
      std::memcpy(&Bytes[At], &Present[At], sizeof Word);
  }
  return Bytes;
}

std::string Restoration::present(size_t Number) const {
  std::string Bytes(Call.Data[Number].Before.size(), '\0');
  readHost({Places[Number], Places[Number] + Bytes.size()}, Bytes.data());
  return Bytes;
}

std::pair<std::string, std::string> Restoration::outcome(size_t Number) const {
  const CapturedCall::Memory &Captured = Call.Data[Number];
  std::string Actual = present(Number);
  std::string Expected = adapted(Captured.Address, Captured.After, Actual);
  // A target links itself to its libraries and its device as it runs.
  if (isInModule(Captured.Address)) {
    const std::vector<Span> Mapped = processMappings();
    for (size_t At = -Captured.Address % 8; At + 8 <= Actual.size(); At += 8) {
      uint64_t Word = 0;
      std::memcpy(&Word, &Actual[At], sizeof Word);
      if (findSpan(Mapped, Word) && !Module.Image.contains(Word) &&
          Word - toAddress(Room.bytes().data()) >= Room.bytes().size())
        std::memcpy(&Expected[At], &Word, sizeof Word);
    }
  }
  return {std::move(Expected), std::move(Actual)};
}

bool isReplaying() {
  const char *Path = std::getenv("OFFLOADCC_REPLAY");
  return Path && *Path && !isOverridden("offloadcc_call");
}

static double tolerance() {
  const char *Text = std::getenv("OFFLOADCC_REPLAY_TOLERANCE");
  if (!Text)
    return 0;
  double Value = -1;
  const char *End = Text + std::strlen(Text);
  if (std::from_chars(Text, End, Value).ptr != End || !(Value >= 0))
    throw Error("the tolerance '" + std::string(Text) +
                "' is not a number from zero up");
  return Value;
}

static std::string nameOf(const CapturedCall &Call, uint64_t Address) {
  const CapturedCall::Name *Best = nullptr;
  for (const CapturedCall::Name &Each : Call.Names)
    if (Each.Address <= Address && Address < Each.End &&
        (!Best || Each.Address > Best->Address))
      Best = &Each;
  if (!Best)
    return "the captured address " + formatAddress(Address);
  return "byte " + std::to_string(Address - Best->Address) + " of '" +
         Best->Text + "'";
}

static bool compare(const CapturedCall &Call, const Restoration &Memory,
                    const std::string &Output, Leeway Tolerance) {
  constexpr unsigned MostShown = 20;
  uint64_t Total = 0, Changed = 0, Different = 0, Tolerated = 0, Shown = 0;
  for (size_t I = 0; I < Call.Data.size(); ++I) {
    const auto &[Address, Before, After] = Call.Data[I];
    const auto [Expected, Actual] = Memory.outcome(I);
    const Comparison Result(Address, Expected, Actual, Tolerance);
    Total += Before.size();
    Changed += Comparison(Address, Before, After, {}).Different;
    Different += Result.Different;
    Tolerated += Result.Tolerated;
    if (Result.Different && Shown++ < MostShown)
      std::printf("%" PRIu64 " bytes differ, from %s\n", Result.Different,
                  nameOf(Call, Address + Result.First).c_str());
  }
  if (Output != Call.Output)
    std::printf("the printed output differs; captured:\n%s\nreplayed:\n%s\n",
                Call.Output.c_str(), Output.c_str());
  const bool Agree = !Different && Output == Call.Output;
  std::printf("the outputs %s: of %" PRIu64 " bytes, the captured call changed "
              "%" PRIu64 "; %" PRIu64 " differ, and %" PRIu64
              " more are within the tolerance\n",
              Agree ? "agree" : "differ", Total, Changed, Different, Tolerated);
  return Agree;
}

void replay(Runner Run) {
  const Leeway Tolerance{tolerance(),
                         std::getenv("OFFLOADCC_REPLAY_FLOATS") != nullptr};
  const CapturedCall Call = readCapture(std::getenv("OFFLOADCC_REPLAY"));
  // Nothing that a driver starts is to replay too.
  unsetenv("OFFLOADCC_REPLAY");
  const std::vector<LoadedModule> Modules = loadedModules();
  const auto Module =
      std::ranges::find(Modules, Call.ModuleHash, &LoadedModule::hash);
  if (Module == Modules.end())
    throw Error("the capture of '" + Call.Entry + "' at " + Call.Location +
                " was made by another program, or another build of this one");
  const uint64_t Offset = Call.EntryAddress - Call.ModuleBase;
  const auto *Entry = toPointer<offloadcc_entry>(Module->Image.Begin + Offset);
  offloadcc_entry Seen = {};
  if (Offset < Module->Image.size())
    readHost({toAddress(Entry), toAddress(Entry + 1), Span::MayFault}, &Seen);
  if (Seen.abi_version != OFFLOADCC_ABI_VERSION ||
      !findSpan(Module->Constant, toAddress(Seen.name)) ||
      Call.Entry != Seen.name)
    throw Error("the capture is damaged: it names no kernel of this program");

  const Restoration Memory(Call, *Module);
  std::vector<void *> Arguments;
  for (const uint64_t Address : Call.Arguments)
    Arguments.push_back(toPointer(Memory.moved(Address)));
  const char *Target = chooseTarget(*Entry).Variant->target;
  std::printf("'%s' at %s: captured on %s, replayed on %s\n", Entry->name,
              Entry->location, Call.Target.c_str(), Target);
  const HeldOutput Held;
  caller() = {Call.ThreadCount, Held.stream(), {}};
  Run(Entry, Arguments.data());
  const bool Agree = compare(Call, Memory, Held.contents().Text, Tolerance);
  std::fflush(stdout);
  std::_Exit(Agree ? 0 : 2);
}

} // namespace offloadcc::runtime
