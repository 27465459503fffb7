#include "process/CallerState.h"

#include <algorithm>

#ifdef __x86_64__
#include <fpu_control.h>
#include <xmmintrin.h>
#endif

namespace offloadcc::runtime {

#ifdef __x86_64__

static uint16_t x87Flags() {
  uint16_t Status = 0;
  asm volatile("fnstsw %0" : "=a"(Status));
  return Status & FE_ALL_EXCEPT;
}

WithoutTraps::WithoutTraps(bool KeepsModes)
    : Sse(_mm_getcsr()), X87Flags(x87Flags()) {
  _FPU_GETCW(X87Control);
  const fpu_control_t Masked =
      KeepsModes ? X87Control | FE_ALL_EXCEPT : _FPU_DEFAULT;
  _FPU_SETCW(Masked);
  _mm_setcsr((KeepsModes ? Sse : Sse & _MM_EXCEPT_MASK) | _MM_MASK_MASK);
}

WithoutTraps::~WithoutTraps() {
  // A flag counts in either unit, and only SSE's can be set without a trap.
  if (x87Flags() != X87Flags) {
    std::feclearexcept(FE_ALL_EXCEPT);
    Sse |= X87Flags;
  }
  _FPU_SETCW(X87Control);
  _mm_setcsr(Sse);
}

// fegetround and fegetexcept read the x87's control word, which a program that
// sets only SSE's leaves alone.

/// The x87 has the same field three bits lower, and the `FE_` modes name that.
static int roundingMode() { return int(_MM_GET_ROUNDING_MODE() >> 3); }

bool hasTrapsEnabled() { return _MM_GET_EXCEPTION_MASK() != _MM_MASK_MASK; }

#else

WithoutTraps::WithoutTraps(bool KeepsModes) {
  std::feholdexcept(&Before);
  if (!KeepsModes)
    std::fesetenv(FE_DFL_ENV);
}

WithoutTraps::~WithoutTraps() { std::fesetenv(&Before); }

static int roundingMode() { return std::fegetround(); }

bool hasTrapsEnabled() { return fegetexcept() > 0; }

#endif

const char *directedRounding() {
  switch (roundingMode()) {
  case FE_UPWARD:
    return "upwards";
  case FE_DOWNWARD:
    return "downwards";
  case FE_TOWARDZERO:
    return "towards zero";
  default:
    return nullptr;
  }
}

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
