#ifndef OFFLOADCC_RUNTIME_DEVICE_PLACEMENT_H
#define OFFLOADCC_RUNTIME_DEVICE_PLACEMENT_H

#include "device/DeviceKind.h"

namespace offloadcc::runtime {

/// One entry on one device, with what is known of how they go together. It is
/// thread-safe, and is never destroyed.
class Placement {
public:
  struct OfImage;

  /// Throws if the variant's image is damaged.
  static Placement &of(const offloadcc_entry &Entry,
                       const offloadcc_variant &Variant, Candidate &On);
  Placement(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
            OfImage &Shared);

  Candidate &candidate() const;
  /// The entry's variant, with an image whose state is this device's own.
  const offloadcc_variant &variant() const { return Variant; }

  /// Why the device cannot run the image at all, or the empty string.
  const std::string &whyUnfit() const;
  /// Why an earlier call rules it out, or null.
  const std::string *earlierFailure() const;
  /// Why no call would have the effect that it has on the CPU, or null.
  const char *whyInexact() const { return Inexact; }

  /// It does too little work to pay for copying its data.
  bool isLight() const { return IsLight; }

  /// Then the device computes in the caller's own rounding mode.
  bool roundsAsCaller() const { return RoundsAsCaller; }
  /// The rest go by the calling thread's present state. Why the results would
  /// be rounded or shared out otherwise, or the empty string.
  std::string whyResultsDiffer() const;
  bool wouldMissTraps() const;

  /// Whether some kernel of the image says that it needs too much private
  /// memory.
  bool mayLackPrivateMemory() const;

  bool isCompiled() const;
  /// No entry of the image is to be tried here again.
  void noteFailedCompilation(const std::string &Reason);
  /// This one entry is not to be tried here again.
  void noteFailure(const std::string &Reason) { Failure.give(Reason); }

private:
  OfImage &Shared;
  offloadcc_variant Variant;
  bool RoundsAsCaller, NeedsRounding, NeedsTraps, IsLight, SharesWithTeam;
  const char *Inexact = nullptr;
  FailureReason Failure;
};

} // namespace offloadcc::runtime

#endif
