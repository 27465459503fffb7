#include "process/CallerState.h"

#include <algorithm>
#include <xmmintrin.h>

namespace offloadcc::runtime {

WithoutTraps::WithoutTraps(bool KeepsModes) {
  std::feholdexcept(&Before);
  if (!KeepsModes)
    std::fesetenv(FE_DFL_ENV);
}

// fegetround and fegetexcept read the x87's control word, which a program that
// sets only SSE's leaves alone.

const char *directedRounding() {
  switch (_MM_GET_ROUNDING_MODE()) {
  case _MM_ROUND_UP:
    return "upwards";
  case _MM_ROUND_DOWN:
    return "downwards";
  case _MM_ROUND_TOWARD_ZERO:
    return "towards zero";
  default:
    return nullptr;
  }
}

bool hasTrapsEnabled() { return _MM_GET_EXCEPTION_MASK() != _MM_MASK_MASK; }

void setExceptionFlags(int Flags) { _mm_setcsr(_mm_getcsr() | Flags); }

static constexpr int Synchronous[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL,
                                      SIGSEGV, SIGSYS, SIGTRAP};

bool isAsynchronous(int Signal) {
  return std::ranges::count(Synchronous, Signal) == 0;
}

BlockedSignals::BlockedSignals() {
  sigset_t Blocked;
  sigfillset(&Blocked);
  for (const int Signal : Synchronous)
    sigdelset(&Blocked, Signal);
  pthread_sigmask(SIG_BLOCK, &Blocked, &Before);
}

} // namespace offloadcc::runtime
