#include "device/Placement.h"

#include "memory/OwnAllocations.h"
#include "openmp/OpenMPLibrary.h"
#include "process/CallerState.h"

#include <map>

namespace offloadcc::runtime {

/// An image on one device. The state of the program's image starts a list of
/// these, which only grows.
struct Placement::OfImage {
  Candidate &On;
  offloadcc_image Copy;
  Image Description = Image::embeddedAt(Copy.container);
  std::string WhyUnfit = On.Where.whyCannotRun(Description);
  bool MayLackPrivateMemory = Description.mostPrivateBytes() >
                              On.Where.mostPrivateBytes();
  FailureReason FailedCompilation = {};
  std::mutex Lock = {};
  std::map<decltype(offloadcc_variant::run), Placement> Entries = {};
  OfImage *Next = nullptr;
};

static Placement::OfImage &imageOn(offloadcc_image &Code, Candidate &On) {
  const std::atomic_ref State(Code.state);
  std::unique_ptr<Placement::OfImage> New;
  for (void *First = State.load();;) {
    for (auto *Each = static_cast<Placement::OfImage *>(First); Each;
         Each = Each->Next)
      if (&Each->On == &On)
        return *Each;
    if (!New)
      New = std::make_unique<Placement::OfImage>(
          On, offloadcc_image{Code.container, Code.messages, Code.message_count,
                              nullptr});
    New->Next = static_cast<Placement::OfImage *>(First);
    if (State.compare_exchange_strong(First, New.get()))
      return *New.release();
  }
}

Placement &Placement::of(const offloadcc_entry &Entry,
                         const offloadcc_variant &Variant, Candidate &On) {
  const OwnAllocations Own;
  OfImage &Shared = imageOn(*Variant.image, On);
  const std::scoped_lock Guard(Shared.Lock);
  return Shared.Entries.try_emplace(Variant.run, Entry, Variant, Shared)
      .first->second;
}

Placement::Placement(const offloadcc_entry &Entry,
                     const offloadcc_variant &Given, OfImage &Shared)
    : Shared(Shared), Variant{Given.target, &Shared.Copy, Given.run} {
  const auto Says = [&](std::string_view Set, const std::string &Name) {
    return Shared.Description.number(Set, Name + "@" + Entry.location)
               .value_or(0) != 0;
  };
  const Device &Where = Shared.On.Where;
  RoundsAsCaller = Where.roundsAsCaller(Shared.Description);
  NeedsRounding = !RoundsAsCaller && !Says("indifferent", "rounding");
  SharesWithTeam = Says("observes", "team");
  IsLight = Says("light", "work");
  NeedsTraps = !Says("indifferent", "traps");
  if (!Where.hasFeature("subnormals") && !Says("indifferent", "subnormals"))
    Inexact = "it flushes subnormal floats to zero";
  else if (NeedsTraps && Says("observes", "exceptions"))
    Inexact = "the program observes floating-point exceptions";
}

Candidate &Placement::candidate() const { return Shared.On; }

const std::string &Placement::whyUnfit() const { return Shared.WhyUnfit; }

const std::string *Placement::earlierFailure() const {
  return Failure.get() ? Failure.get() : Shared.FailedCompilation.get();
}

std::string Placement::whyResultsDiffer() const {
  if (SharesWithTeam && OpenMPLibrary::get().InParallel())
    return "it shares out work among the caller's OpenMP team, which a device "
           "cannot";
  const char *Mode = NeedsRounding ? directedRounding() : nullptr;
  if (!Mode)
    return "";
  return "the caller's rounding mode is " + std::string(Mode) +
         ", and device '" + Shared.On.Where.name() + "' rounds only to nearest";
}

bool Placement::wouldMissTraps() const {
  return NeedsTraps && hasTrapsEnabled();
}

bool Placement::mayLackPrivateMemory() const {
  return Shared.MayLackPrivateMemory;
}

bool Placement::isCompiled() const {
  return std::atomic_ref(Shared.Copy.state).load() != nullptr;
}

void Placement::noteFailedCompilation(const std::string &Reason) {
  Shared.FailedCompilation.give(Reason);
}

} // namespace offloadcc::runtime
