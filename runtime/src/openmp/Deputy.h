#ifndef OFFLOADCC_RUNTIME_OPENMP_DEPUTY_H
#define OFFLOADCC_RUNTIME_OPENMP_DEPUTY_H

#include <functional>

namespace offloadcc::runtime {

/// Runs `Work` on a thread that lives as long as the process, and waits for it.
/// In a child of `fork`, that thread leads teams in place of the main thread,
/// which alone may call this.
void runOnDeputy(const std::function<void()> &Work);

} // namespace offloadcc::runtime

#endif
