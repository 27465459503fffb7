#ifndef OFFLOADCC_RUNTIME_DEVICE_TARGETCHOICE_H
#define OFFLOADCC_RUNTIME_DEVICE_TARGETCHOICE_H

#include "device/Placement.h"

#include <exception>

namespace offloadcc::runtime {

struct Choice {
  const offloadcc_variant *Variant;
  /// Null for a variant that runs on the host.
  Placement *Where = nullptr;
  /// Whether a failure on the device leaves the CPU to run the call.
  bool HasHostBehind = false;
  /// For the host: whether no later call can go to a device either.
  bool IsLasting = false;
};

/// The devices that one call has not run on. The trace is told of each.
class PassedOver {
public:
  explicit PassedOver(const offloadcc_entry &Entry) : Entry(Entry) {}

  void note(const char *Target, const Candidate &Which, std::string_view Why);
  /// For the exception being handled. That device is not chosen again.
  void noteFailure(const Placement &Where, std::string_view Why);

  bool hasFailed(const Candidate &Which) const;
  /// Does nothing if there was none.
  void rethrowFirstFailure() const;

  /// The host has code of its own for the call; a device has left it to that.
  bool IsOffered = false, IsDeclined = false;

private:
  const offloadcc_entry &Entry;
  std::vector<const Candidate *> Noted, Failed;
  std::exception_ptr FirstFailure;
};

bool isHostTarget(std::string_view Name);

/// Obeys OFFLOADCC_TARGET, or else takes the best target and device for a call
/// that this thread makes now. Throws the reason if there is none. A driver is
/// loaded only when a variant could use it.
Choice chooseTarget(const offloadcc_entry &Entry, PassedOver *Others = nullptr);

/// The device of a target, or null for one that runs on the host. Throws if it
/// is unknown or not available. With no target given it obeys OFFLOADCC_TARGET,
/// or else takes the best target that the program was built for.
Device *deviceOfTarget(const char *Target);

} // namespace offloadcc::runtime

#endif
