#ifndef OFFLOADCC_RUNTIME_DEVICE_TARGETCHOICE_H
#define OFFLOADCC_RUNTIME_DEVICE_TARGETCHOICE_H

#include "device/Device.h"

namespace offloadcc::runtime {

struct Choice {
  const offloadcc_variant *Variant;
  /// Null for a variant that runs on the host.
  Device *Where;
};

/// Obeys OFFLOADCC_TARGET, or else takes the best target that is usable and
/// that the entry was built for. Throws the reason if there is none. A driver
/// is loaded only when a variant could use it.
Choice chooseTarget(const offloadcc_entry &Entry);

/// The opened device of a target, or null for one that runs on the host. Throws
/// if it is unknown or not available. With no target given it obeys
/// OFFLOADCC_TARGET, or else takes the best target that the program was built
/// for.
Device *deviceOfTarget(const char *Target);

} // namespace offloadcc::runtime

#endif
