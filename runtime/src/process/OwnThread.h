#ifndef OFFLOADCC_RUNTIME_PROCESS_OWNTHREAD_H
#define OFFLOADCC_RUNTIME_PROCESS_OWNTHREAD_H

#include <cstddef>
#include <functional>
#include <pthread.h>

namespace offloadcc::runtime {

/// What compilers count on, since it is the usual limit of a main thread.
inline constexpr size_t RoomyStack = 8 << 20;

/// A thread of the runtime. It blocks asynchronous signals, and has at least a
/// `RoomyStack`.
class OwnThread {
public:
  /// Throws if the thread cannot be started.
  explicit OwnThread(std::function<void()> Work);
  OwnThread(const OwnThread &) = delete;
  OwnThread &operator=(const OwnThread &) = delete;
  /// Waits for the work to end.
  ~OwnThread() { pthread_join(Handle, nullptr); }

private:
  std::function<void()> Work;
  pthread_t Handle = {};
};

/// Whether enough of the calling thread's stack is left to call a driver.
bool hasRoomOnStack();

/// Waits while another thread does the work in this one's stead, and passes on
/// what that throws.
void runOnOwnThread(const std::function<void()> &Work);

template <typename Action> void withRoomOnStack(Action Act) {
  if (hasRoomOnStack())
    Act();
  else
    runOnOwnThread(Act);
}

} // namespace offloadcc::runtime

#endif
