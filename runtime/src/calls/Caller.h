#ifndef OFFLOADCC_RUNTIME_CALLS_CALLER_H
#define OFFLOADCC_RUNTIME_CALLS_CALLER_H

#include "memory/Span.h"

#include <cstdio>

namespace offloadcc::runtime {

/// What the calls made by one host thread have in common. The thread of an
/// asynchronous block takes it from the thread that launched the block.
struct Caller {
  /// From `offloadcc_set_threads`.
  std::optional<int64_t> ThreadCount;
  /// Where device code prints, if not to standard output.
  std::FILE *Output = nullptr;
  /// For an asynchronous block: the stack that was live at its launch.
  Span LauncherFrames;
  /// How many kernels or blocks the runtime is running for it, and how many of
  /// those have got as far as their code for a CPU.
  unsigned Calls = 0, RunsOnHost = 0;
  /// Whether a map runs in order in the launch that is traced next.
  bool RunsInOrder = false;
  /// Whether the host has code of its own for this call, and is to run that.
  bool IsOffered = false, HasDeclined = false;
  /// What `offloadcc_require_cpu` has left to the call that follows it.
  const char *UncheckedCpuFeatures = nullptr;
};

inline Caller &caller() {
  static constinit thread_local Caller Current;
  return Current;
}

} // namespace offloadcc::runtime

#endif
