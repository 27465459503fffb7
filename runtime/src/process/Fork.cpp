#include "process/Fork.h"

#include "Error.h"

#include <pthread.h>

namespace offloadcc::runtime {

/// Asking for the process's number would cost a system call at each launch.
static unsigned ForksBefore;

OpeningProcess::OpeningProcess() : Generation(ForksBefore) {
  [[maybe_unused]] static const int Watching =
      pthread_atfork(nullptr, nullptr, [] { ++ForksBefore; });
}

void OpeningProcess::require(const char *Driver) const {
  if (Generation != ForksBefore)
    throw Error("the " + std::string(Driver) +
                " driver was started before fork, and cannot be used in the "
                "child; fork before the first launch, or exec");
}

} // namespace offloadcc::runtime
