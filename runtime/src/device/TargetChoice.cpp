#include "device/TargetChoice.h"

#include "Error.h"
#include "cpu/HostRun.h"
#include "device/Features.h"
#include "device/TargetRequest.h"
#include "process/Notes.h"
#include "region/Residency.h"
#include "trace/Trace.h"

#include <algorithm>
#include <cstring>

namespace offloadcc::runtime {

void PassedOver::note(const char *Target, const Candidate &Which,
                      std::string_view Why) {
  if (!isTracing() || std::ranges::count(Noted, &Which))
    return;
  Noted.push_back(&Which);
  TraceEvent Event("skip", "pass over", {Target, Entry.name, Entry.location});
  Event.add("device", Which.Where.name());
  Event.add("reason", Why);
  Event.finish();
}

void PassedOver::noteFailure(const Placement &Where, std::string_view Why) {
  Failed.push_back(&Where.candidate());
  if (!FirstFailure)
    FirstFailure = std::current_exception();
  note(Where.variant().target, Where.candidate(), Why);
}

bool PassedOver::hasFailed(const Candidate &Which) const {
  return std::ranges::count(Failed, &Which) != 0;
}

void PassedOver::rethrowFirstFailure() const {
  if (FirstFailure)
    std::rethrow_exception(FirstFailure);
}

static std::span<const offloadcc_variant>
variants(const offloadcc_entry &Entry) {
  return {Entry.variants, Entry.variant_count};
}

static const offloadcc_variant *findVariant(const offloadcc_entry &Entry,
                                            const char *Target) {
  for (const offloadcc_variant &Variant : variants(Entry))
    if (Variant.run && std::strcmp(Variant.target, Target) == 0)
      return &Variant;
  return nullptr;
}

static std::string describeBuild(const offloadcc_entry &Entry) {
  std::string Built;
  for (const offloadcc_variant &Variant : variants(Entry))
    if (Variant.run)
      Built += (Built.empty() ? "" : ", ") + std::string(Variant.target);
  return "the code was built for " + (Built.empty() ? "no target" : Built);
}

[[noreturn]] static void refuseMissing(const offloadcc_entry &Entry,
                                       const std::string &Target) {
  std::string Known;
  bool IsKnown = false;
  const auto Note = [&](const char *Name) {
    Known += (Known.empty() ? "" : ", ") + std::string(Name);
    IsKnown |= Target == Name;
  };
  for (const char *Name : HostTargets)
    Note(Name);
  for (const DeviceKind &Kind : DeviceKind::builtIn())
    Note(Kind.target());
  Note("printf");
  if (IsKnown)
    throw Error("target '" + Target +
                "' was not built: " + describeBuild(Entry));
  throw Error("unknown target '" + Target +
              "' in OFFLOADCC_TARGET; the known targets are " + Known +
              " and those of plugins, and " + describeBuild(Entry));
}

static void requireSameResults(const Placement &Where) {
  if (const std::string Reason = Where.whyResultsDiffer(); !Reason.empty())
    throw Error(Reason);
}

bool isHostTarget(std::string_view Name) {
  return std::ranges::find(HostTargets, Name) != std::end(HostTargets);
}

static Choice chooseNamed(const offloadcc_entry &Entry,
                          const TargetRequest &Wanted) {
  const offloadcc_variant *Variant = findVariant(Entry, Wanted.Target.c_str());
  if (!Variant)
    refuseMissing(Entry, Wanted.Target);
  if (!Variant->image) {
    if (Wanted.Index.value_or(0) != 0 && isHostTarget(Wanted.Target))
      throw Error("target '" + Wanted.Target + "' has only device 0");
    return {.Variant = Variant, .IsLasting = true};
  }
  Candidate &On = DeviceKind::of(Wanted.Target).first();
  Placement &Where = Placement::of(Entry, *Variant, On);
  if (!Where.whyUnfit().empty()) {
    requireFeatures(On.Where, *Variant);
    throw Error("target '" + Wanted.Target +
                "' is not available: " + Where.whyUnfit());
  }
  requireSameResults(Where);
  return {Variant, &Where};
}

namespace {

/// Goes through the devices for a call that names no target.
class Search {
public:
  Search(const offloadcc_entry &Entry, PassedOver *Others)
      : Entry(Entry), Others(Others) {}

  Choice best();

private:
  /// What a device must be, from the most that is asked to the least.
  enum Demand { ExactGpu, Exact, Able };

  Placement *findDevice(const offloadcc_variant &Variant, Demand Wanted);
  Placement *consider(const offloadcc_variant &Variant, Candidate &On,
                      Demand Wanted);
  std::string whyNotNow(const Placement &Where, Demand Wanted) const;
  Choice bestWithoutHost();
  [[noreturn]] void refuse(std::span<const offloadcc_variant *const> Tried);

  const offloadcc_entry &Entry;
  PassedOver *Others;
  /// Whether a device was passed over that another call may get.
  bool MayChange = false;
};

} // namespace

std::string Search::whyNotNow(const Placement &Where, Demand Wanted) const {
  if (Wanted != Able && Where.wouldMissTraps())
    return "the caller has enabled floating-point traps";
  if (Wanted == ExactGpu && Where.isLight() && !Residency::isInUse())
    return "copying the data would take longer than the CPU needs for the work";
  // A call that has changed resident data could not start again elsewhere.
  if (Wanted != Able && Residency::isInUse() && Where.mayLackPrivateMemory())
    return "a kernel of the image needs more private memory than it has";
  return Where.whyResultsDiffer();
}

Placement *Search::consider(const offloadcc_variant &Variant, Candidate &On,
                            Demand Wanted) {
  const auto PassOver = [&](std::string_view Why) {
    if (Others)
      Others->note(Variant.target, On, Why);
    return nullptr;
  };
  if (On.Lost.get())
    return PassOver(*On.Lost.get());
  Placement *Where = nullptr;
  try {
    Where = &Placement::of(Entry, Variant, On);
  } catch (const Error &Failure) {
    return PassOver(Failure.what());
  }
  if (!Where->whyUnfit().empty())
    return PassOver(Where->whyUnfit());
  if (Wanted != Able && Where->earlierFailure())
    return PassOver(*Where->earlierFailure());
  if (Wanted != Able && Where->whyInexact())
    return PassOver(Where->whyInexact());
  if (const std::string Why = whyNotNow(*Where, Wanted);
      !Why.empty() || (Others && Others->hasFailed(On))) {
    MayChange = true;
    return PassOver(Why);
  }
  // Last, since it takes time and the device's memory.
  return On.claim() ? Where : PassOver(*On.Lost.get());
}

Placement *Search::findDevice(const offloadcc_variant &Variant, Demand Wanted) {
  for (Candidate &On : DeviceKind::of(Variant.target).candidates())
    if (Wanted != ExactGpu || On.Where.isGpu())
      if (Placement *Where = consider(Variant, On, Wanted))
        return Where;
  return nullptr;
}

Choice Search::best() {
  const offloadcc_variant *OnHost = nullptr;
  for (const char *Target : HostTargets)
    if (!OnHost)
      OnHost = findVariant(Entry, Target);
  for (const DeviceKind &Kind : DeviceKind::builtIn())
    if (!Kind.isKnownToLackGpu())
      if (const offloadcc_variant *Variant = findVariant(Entry, Kind.target());
          Variant && Variant->image)
        if (Placement *Where = findDevice(*Variant, ExactGpu))
          return {Variant, Where, OnHost != nullptr};
  if (OnHost)
    return {.Variant = OnHost, .IsLasting = !MayChange};
  return bestWithoutHost();
}

Choice Search::bestWithoutHost() {
  // A plugin's target comes last, in the order of the build.
  std::vector<const offloadcc_variant *> Built;
  for (const DeviceKind &Kind : DeviceKind::builtIn())
    if (const offloadcc_variant *Variant = findVariant(Entry, Kind.target()))
      Built.push_back(Variant);
  for (const offloadcc_variant &Variant : variants(Entry))
    if (Variant.run && std::ranges::find(Built, &Variant) == Built.end())
      Built.push_back(&Variant);
  for (const Demand Wanted : {Exact, Able})
    for (const offloadcc_variant *Variant : Built) {
      if (!Variant->image)
        return {.Variant = Variant, .IsLasting = !MayChange};
      if (Placement *Where = findDevice(*Variant, Wanted))
        return {Variant, Where};
    }
  refuse(Built);
}

void Search::refuse(std::span<const offloadcc_variant *const> Tried) {
  if (Others)
    Others->rethrowFirstFailure();
  std::string Reasons;
  for (const offloadcc_variant *Variant : Tried) {
    DeviceKind &Kind = DeviceKind::of(Variant->target);
    const std::string Start = "; " + std::string(Kind.target()) + ": ";
    if (Kind.candidates().empty())
      Reasons += Start + Kind.whyNone();
    for (Candidate &On : Kind.candidates()) {
      if (On.Lost.get()) {
        Reasons += Start + *On.Lost.get();
        continue;
      }
      const Placement &Where = Placement::of(Entry, *Variant, On);
      requireFeatures(On.Where, *Variant);
      Reasons += Start + (Where.whyUnfit().empty() ? Where.whyResultsDiffer()
                                                   : Where.whyUnfit());
    }
  }
  throw Error("no target is available: " + describeBuild(Entry) + Reasons);
}

/// What `Search` gives an entry that asks nothing of a device.
static Device *bestDevice() {
  const std::vector<std::string> Built = notedTargets();
  const auto FirstOf = [](DeviceKind &Kind, bool MustBeGpu) -> Device * {
    for (Candidate &On : Kind.candidates())
      if ((!MustBeGpu || On.Where.isGpu()) && On.claim())
        return &On.Where;
    return nullptr;
  };
  for (const bool MustBeGpu : {true, false}) {
    for (DeviceKind &Kind : DeviceKind::builtIn())
      if (Built.empty() || std::ranges::count(Built, Kind.target()))
        if (Device *Where = FirstOf(Kind, MustBeGpu))
          return Where;
    if (Built.empty() || std::ranges::any_of(Built, isHostTarget))
      return nullptr;
  }
  for (const std::string &Target : Built)
    if (Device *Where = FirstOf(DeviceKind::of(Target), false))
      return Where;
  return nullptr;
}

Device *deviceOfTarget(const char *Target) {
  const std::string Name = Target ? Target : request().Target;
  if (Name.empty())
    return bestDevice();
  return isHostTarget(Name) ? nullptr : &DeviceKind::of(Name).first().Where;
}

Choice chooseTarget(const offloadcc_entry &Entry, PassedOver *Others) {
  const TargetRequest &Wanted = request();
  return Wanted.Target.empty() ? Search(Entry, Others).best()
                               : chooseNamed(Entry, Wanted);
}

} // namespace offloadcc::runtime
