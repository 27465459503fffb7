// Scopes that leave the calling thread as they found it.

#ifndef OFFLOADCC_RUNTIME_PROCESS_CALLERSTATE_H
#define OFFLOADCC_RUNTIME_PROCESS_CALLERSTATE_H

#include <cerrno>
#include <cfenv>
#include <csignal>
#include <cstdint>
#include <utility>

namespace offloadcc::runtime {

class KeptErrno {
public:
  KeptErrno() { Innermost = this; }
  KeptErrno(const KeptErrno &) = delete;
  KeptErrno &operator=(const KeptErrno &) = delete;
  ~KeptErrno() {
    errno = Before;
    Innermost = Outer;
  }

  /// Runs the program's own code, which sees its `errno` and may change it.
  static void lend(const auto &Code) {
    KeptErrno *Keepers = std::exchange(Innermost, nullptr);
    for (const KeptErrno *Each = Keepers; Each; Each = Each->Outer)
      errno = Each->Before;
    Code();
    for (KeptErrno *Each = Innermost = Keepers; Each; Each = Each->Outer)
      Each->Before = errno;
  }

private:
  static inline constinit thread_local KeptErrno *Innermost = nullptr;
  KeptErrno *Outer = Innermost;
  int Before = errno;
};

/// While one exists, nothing traps, and the flags that are raised are dropped.
class WithoutTraps {
public:
  /// Unless it `KeepsModes`, it also rounds to nearest and keeps subnormals.
  explicit WithoutTraps(bool KeepsModes = false);
  WithoutTraps(const WithoutTraps &) = delete;
  WithoutTraps &operator=(const WithoutTraps &) = delete;
  ~WithoutTraps();

private:
#ifdef __x86_64__
  // fegetenv and fesetenv would add a third of a microsecond to each call.
  unsigned Sse;
  uint16_t X87Control, X87Flags;
#else
  std::fenv_t Before;
#endif
};

/// How the calling thread rounds floats and doubles, such as "upwards". Null
/// if it rounds to nearest.
const char *directedRounding();
bool hasTrapsEnabled();

/// Whether any thread may get it, unlike the signal of a fault or of `abort`.
bool isAsynchronous(int Signal);

/// Blocks the asynchronous signals, also in the threads that start meanwhile.
class BlockedSignals {
public:
  BlockedSignals();
  BlockedSignals(const BlockedSignals &) = delete;
  BlockedSignals &operator=(const BlockedSignals &) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &Before, nullptr); }

  const sigset_t &maskBefore() const { return Before; }

private:
  sigset_t Before;
};

} // namespace offloadcc::runtime

#endif
