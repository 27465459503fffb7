#ifndef OFFLOADCC_RUNTIME_TARGETCHOICE_H
#define OFFLOADCC_RUNTIME_TARGETCHOICE_H

#include "Device.h"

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

} // namespace offloadcc::runtime

#endif
