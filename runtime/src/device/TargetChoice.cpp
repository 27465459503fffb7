#include "device/TargetChoice.h"

#include "Error.h"
#include "cpu/HostRun.h"
#include "cuda/CudaDevice.h"
#include "device/Features.h"
#include "memory/OwnAllocations.h"
#include "opencl/OpenCLDevice.h"
#include "plugin/PluginDevice.h"
#include "process/Notes.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace offloadcc::runtime {
namespace {

/// The parts of OFFLOADCC_TARGET. The name is empty if it is not set.
struct Request {
  std::string Target;
  std::optional<unsigned> Index;
  std::optional<unsigned> Platform;
};

/// A kind of device, opened at most once.
struct DeviceKind {
  const char *Target;
  Device *(*Open)(const char *Target, const Request &Wanted);
  std::string (*WhyCannotRun)(const Device &Opened, const Image &Code);
  std::mutex Lock = {};
  std::atomic<bool> Tried = false;
  Device *Opened = nullptr;
  const std::string *WhyNot = nullptr;
};

} // namespace

/// In order of preference.
static constinit DeviceKind DeviceKinds[] = {
    {"cuda",
     [](const char *, const Request &Wanted) {
       return cuda::openDevice(Wanted.Index);
     },
     cuda::whyCannotRun},
    {"opencl",
     [](const char *, const Request &Wanted) {
       return openOpenCLDevice(Wanted.Platform, Wanted.Index);
     },
     whyOpenCLCannotRun}};

/// Any target but those above is a plugin's.
static DeviceKind &kindOf(std::string_view Target) {
  for (DeviceKind &Kind : DeviceKinds)
    if (Target == Kind.Target)
      return Kind;
  static std::mutex Lock;
  const std::scoped_lock Guard(Lock);
  const OwnAllocations Own;
  static auto &Plugins = *new std::map<std::string, DeviceKind *, std::less<>>;
  auto &[Name, Kind] = *Plugins.emplace(Target, nullptr).first;
  if (!Kind)
    Kind = new DeviceKind{
        Name.c_str(),
        [](const char *Target, const Request &Wanted) {
          return openPluginDevice(Target, Wanted.Index);
        },
        [](const Device &, const Image &) { return std::string(); }};
  return *Kind;
}

static Request parseRequest() {
  const char *Value = std::getenv("OFFLOADCC_TARGET");
  const std::string Text = Value ? Value : "";
  Request Result{Text.substr(0, Text.find(':')), {}, {}};
  const char *End = Text.data() + Text.size();
  for (const char *Colon = Text.data() + Result.Target.size(); Colon != End;) {
    unsigned Number = 0;
    const auto Parsed = std::from_chars(Colon + 1, End, Number);
    const bool HasRoom =
        !Result.Index || (Result.Target == "opencl" && !Result.Platform);
    if (Result.Target.empty() || *Colon != ':' || Parsed.ec != std::errc() ||
        !HasRoom)
      throw Error("OFFLOADCC_TARGET is '" + Text +
                  "', which is not NAME or NAME:NUMBER, nor "
                  "opencl:PLATFORM:DEVICE");
    Result.Platform = std::exchange(Result.Index, Number);
    Colon = Parsed.ptr;
  }
  return Result;
}

static const Request &request() {
  static const Request *const Parsed = new Request(parseRequest());
  return *Parsed;
}

static Device *open(DeviceKind &Kind) {
  if (Kind.Tried.load(std::memory_order_acquire))
    return Kind.Opened;
  const std::scoped_lock Guard(Kind.Lock);
  if (!Kind.Tried) {
    const OwnAllocations Own;
    try {
      Kind.Opened = Kind.Open(Kind.Target, request());
    } catch (const Error &Failure) {
      Kind.WhyNot = new std::string(Failure.what());
    }
    Kind.Tried = true;
  }
  return Kind.Opened;
}

/// Why this kind of device cannot run a variant, or the empty string.
static std::string whyUnusable(DeviceKind &Kind,
                               const offloadcc_variant &Variant) {
  if (!open(Kind))
    return *Kind.WhyNot;
  const bool IsLoaded = std::atomic_ref(Variant.image->state).load();
  if (IsLoaded)
    return "";
  const OwnAllocations Own;
  return Kind.WhyCannotRun(*Kind.Opened,
                           Image::embeddedAt(Variant.image->container));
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
  for (const DeviceKind &Kind : DeviceKinds)
    Note(Kind.Target);
  Note("printf");
  if (IsKnown)
    throw Error("target '" + Target +
                "' was not built: " + describeBuild(Entry));
  throw Error("unknown target '" + Target +
              "' in OFFLOADCC_TARGET; the known targets are " + Known +
              " and those of plugins, and " + describeBuild(Entry));
}

static Choice chooseNamed(const offloadcc_entry &Entry, const Request &Wanted) {
  const offloadcc_variant *Variant = findVariant(Entry, Wanted.Target.c_str());
  if (!Variant)
    refuseMissing(Entry, Wanted.Target);
  if (!Variant->image) {
    if (Wanted.Index.value_or(0) != 0)
      throw Error("target '" + Wanted.Target + "' has only device 0");
    return {Variant, nullptr};
  }
  DeviceKind &Kind = kindOf(Wanted.Target);
  const std::string Reason = whyUnusable(Kind, *Variant);
  if (!Reason.empty() && Kind.Opened)
    requireFeatures(*Kind.Opened, *Variant);
  if (!Reason.empty())
    throw Error("target '" + Wanted.Target + "' is not available: " + Reason);
  return {Variant, Kind.Opened};
}

static Choice chooseBest(const offloadcc_entry &Entry) {
  for (DeviceKind &Kind : DeviceKinds) {
    const bool KnownToLackGpu = Kind.Tried.load(std::memory_order_acquire) &&
                                !(Kind.Opened && Kind.Opened->isGpu());
    if (KnownToLackGpu)
      continue;
    if (const offloadcc_variant *Variant = findVariant(Entry, Kind.Target))
      if (Device *Where = open(Kind);
          Where && Where->isGpu() && whyUnusable(Kind, *Variant).empty())
        return {Variant, Where};
  }
  for (const char *Target : HostTargets)
    if (const offloadcc_variant *Variant = findVariant(Entry, Target))
      return {Variant, nullptr};

  // A plugin's target comes last, in the order of the build.
  std::vector<const offloadcc_variant *> Others;
  for (const DeviceKind &Kind : DeviceKinds)
    if (const offloadcc_variant *Variant = findVariant(Entry, Kind.Target))
      Others.push_back(Variant);
  for (const offloadcc_variant &Variant : variants(Entry))
    if (Variant.run && std::ranges::find(Others, &Variant) == Others.end())
      Others.push_back(&Variant);
  std::string Reasons;
  for (const offloadcc_variant *Variant : Others) {
    if (!Variant->image)
      return {Variant, nullptr};
    DeviceKind &Kind = kindOf(Variant->target);
    const std::string Reason = whyUnusable(Kind, *Variant);
    if (Reason.empty())
      return {Variant, Kind.Opened};
    Reasons += "; " + std::string(Kind.Target) + ": " + Reason;
  }
  for (const offloadcc_variant *Variant : Others)
    if (const Device *Opened = kindOf(Variant->target).Opened)
      requireFeatures(*Opened, *Variant);
  throw Error("no target is available: " + describeBuild(Entry) + Reasons);
}

static bool isHostTarget(std::string_view Name) {
  return std::ranges::find(HostTargets, Name) != std::end(HostTargets);
}

/// What `chooseBest` gives an entry that needs no feature.
static Device *bestDevice() {
  const std::vector<std::string> Built = notedTargets();
  for (DeviceKind &Kind : DeviceKinds)
    if (Built.empty() || std::ranges::count(Built, Kind.Target))
      if (Device *Where = open(Kind); Where && Where->isGpu())
        return Where;
  if (Built.empty() || std::ranges::any_of(Built, isHostTarget))
    return nullptr;
  for (DeviceKind &Kind : DeviceKinds)
    if (Kind.Tried && Kind.Opened && std::ranges::count(Built, Kind.Target))
      return Kind.Opened;
  for (const std::string &Target : Built)
    if (Device *Where = open(kindOf(Target)))
      return Where;
  return nullptr;
}

Device *deviceOfTarget(const char *Target) {
  const std::string Name = Target ? Target : request().Target;
  if (Name.empty())
    return bestDevice();
  if (isHostTarget(Name))
    return nullptr;
  DeviceKind &Kind = kindOf(Name);
  if (!open(Kind))
    throw Error("target '" + Name + "' is not available: " + *Kind.WhyNot);
  return Kind.Opened;
}

Choice chooseTarget(const offloadcc_entry &Entry) {
  const Request &Wanted = request();
  return Wanted.Target.empty() ? chooseBest(Entry) : chooseNamed(Entry, Wanted);
}

} // namespace offloadcc::runtime
