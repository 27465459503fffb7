#include "process/SignalHandlers.h"

#include "process/CallerState.h"
#include "process/DriverLibraries.h"

namespace offloadcc::runtime {

SignalHandlers::SignalHandlers() : Programs(NSIG) {
  for (int Signal = 1; Signal < NSIG; ++Signal)
    sigaction(Signal, nullptr, &Programs[Signal]);
}

static bool isSame(const struct sigaction &A, const struct sigaction &B) {
  return A.sa_handler == B.sa_handler && A.sa_flags == B.sa_flags;
}

static bool isDrivers(const struct sigaction &Action) {
  return isInDriverLibrary(reinterpret_cast<const void *>(Action.sa_handler));
}

void SignalHandlers::repair(bool MayHaveRun, bool IsRunning) {
  for (int Signal = 1; Signal < NSIG; ++Signal) {
    struct sigaction Present{};
    struct sigaction &Wanted = Programs[Signal];
    if (sigaction(Signal, nullptr, &Present) != 0 || isSame(Present, Wanted))
      continue;
    if (MayHaveRun && !isDrivers(Present)) {
      Wanted = Present;
    } else if (!IsRunning || isAsynchronous(Signal)) {
      struct sigaction Replaced{};
      sigaction(Signal, &Wanted, &Replaced);
      // Another thread came between the two calls.
      if (MayHaveRun && !isDrivers(Replaced))
        sigaction(Signal, &(Wanted = Replaced), nullptr);
    }
  }
}

} // namespace offloadcc::runtime
