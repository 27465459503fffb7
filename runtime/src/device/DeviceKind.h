#ifndef OFFLOADCC_RUNTIME_DEVICE_DEVICEKIND_H
#define OFFLOADCC_RUNTIME_DEVICE_DEVICEKIND_H

#include "device/Device.h"

#include <atomic>
#include <deque>
#include <mutex>

namespace offloadcc::runtime {

/// A reason that is given at most once, and that any thread may read.
class FailureReason {
public:
  /// Null until it is given.
  const std::string *get() const { return Text.load(); }
  void give(const std::string &Reason);

private:
  std::atomic<const std::string *> Text = nullptr;
};

/// A device that was found.
struct Candidate {
  Device &Where;
  /// Why this process cannot use it, or can do so no longer.
  FailureReason Lost = {};

  /// Claims it, or else gives the verdict.
  bool claim();
};

/// The devices of one target. They are looked for once, when first needed.
class DeviceKind {
public:
  using Lister = std::vector<Device *> (*)(const char *Target);
  constexpr DeviceKind(const char *Target, Lister List)
      : Target(Target), List(List) {}

  /// CUDA and OpenCL, in order of preference.
  static std::span<DeviceKind> builtIn();
  /// Any other target is a plugin's.
  static DeviceKind &of(std::string_view Target);

  const char *target() const { return Target; }
  /// The best comes first. If OFFLOADCC_TARGET has a number, it is alone.
  std::deque<Candidate> &candidates();
  /// Why there are none.
  const std::string &whyNone() const { return *WhyNone.get(); }
  /// Without looking for them.
  bool isKnownToLackGpu() const { return LacksGpu.load(); }
  /// The first that can be claimed. Throws the reason if there is none.
  Candidate &first();

private:
  const char *Target;
  Lister List;
  std::mutex Lock;
  std::atomic<std::deque<Candidate> *> Found = nullptr;
  std::atomic<bool> LacksGpu = false;
  FailureReason WhyNone;
};

} // namespace offloadcc::runtime

#endif
