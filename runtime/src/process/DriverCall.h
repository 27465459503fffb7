// Drivers behave as if the process were theirs. Whatever may load one, or have
// it compile or start threads, goes through here.

#ifndef OFFLOADCC_RUNTIME_PROCESS_DRIVERCALL_H
#define OFFLOADCC_RUNTIME_PROCESS_DRIVERCALL_H

#include <functional>
#include <optional>

namespace offloadcc::runtime {

/// Does `Work`, and leaves the program's signal handlers, and the calling
/// thread's mask, alternate stack and floating-point state, as they were. The
/// program's handlers wait for it, and the threads that it starts block
/// asynchronous signals. `Await` follows, for what the driver's own threads
/// have yet to do. It may take long, so handlers run meanwhile.
///
/// It costs about as much as starting a thread, so a launch that is like an
/// earlier one does without.
void callDriver(const std::function<void()> &Work,
                const std::function<void()> &Await = {});

template <typename Question> auto askDriver(Question Ask) {
  std::optional<decltype(Ask())> Answer;
  callDriver([&] { Answer.emplace(Ask()); });
  return std::move(*Answer);
}

} // namespace offloadcc::runtime

#endif
