#include "process/OwnThread.h"

#include "Error.h"
#include "calls/Caller.h"
#include "memory/OwnAllocations.h"
#include "memory/Stacks.h"
#include "process/CallerState.h"

#include <algorithm>
#include <cstring>
#include <exception>

namespace offloadcc::runtime {

OwnThread::OwnThread(std::function<void()> Given) : Work(std::move(Given)) {
  pthread_attr_t Attributes;
  pthread_attr_init(&Attributes);
  size_t Usual = 0;
  pthread_attr_getstacksize(&Attributes, &Usual);
  pthread_attr_setstacksize(&Attributes, std::max(Usual, RoomyStack));
  const BlockedSignals Inherited;
  const int Fault = pthread_create(
      &Handle, &Attributes,
      [](void *Self) -> void * {
        static_cast<OwnThread *>(Self)->Work();
        return nullptr;
      },
      this);
  pthread_attr_destroy(&Attributes);
  if (Fault)
    throw Error(std::string("cannot start a thread: ") + std::strerror(Fault));
}

bool hasRoomOnStack() {
  // A CPU driver may put 1 MiB of a work-group's variables on this stack. With
  // no limit on stacks, a thread has 2 MiB.
  constexpr uint64_t Needed = 3 << 19;
  const uint64_t Here = toAddress(__builtin_frame_address(0));
  const Span Stack = ownStack();
  // The size of a coroutine's stack is unknown.
  return Stack.contains(Here) && Here - Stack.Begin >= Needed;
}

void runOnOwnThread(const std::function<void()> &Work) {
  const Caller Waiting = caller();
  std::exception_ptr Failure;
  {
    const OwnAllocations Own;
    const OwnThread Deputy([&] {
      const OwnAllocations Too;
      caller() = Waiting;
      try {
        Work();
      } catch (...) {
        Failure = std::current_exception();
      }
    });
  }
  if (Failure)
    std::rethrow_exception(Failure);
}

} // namespace offloadcc::runtime
