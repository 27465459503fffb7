#include "calls/Worker.h"

#include <chrono>
#include <sched.h>
#include <utility>
#include <vector>

namespace offloadcc::runtime {

/// Static destructors, which may launch blocks, run after those of the thread.
static constinit thread_local bool HasEndedWorkers = false;

namespace {

struct IdleWorkers {
  IdleWorkers() = default;
  IdleWorkers(const IdleWorkers &) = delete;
  IdleWorkers &operator=(const IdleWorkers &) = delete;
  ~IdleWorkers() {
    HasEndedWorkers = true;
    while (take()) {
    }
  }

  std::unique_ptr<Worker> take() {
    for (; !All.empty(); All.pop_back())
      if (Worker *Last = All.back(); Last->isOfThisProcess()) {
        All.pop_back();
        return std::unique_ptr<Worker>(Last);
      }
    return nullptr;
  }

  /// Those from before a fork are never destroyed.
  std::vector<Worker *> All;
};

} // namespace

static thread_local IdleWorkers Idle;

std::unique_ptr<Worker> Worker::start(std::function<void()> Task) {
  std::unique_ptr<Worker> Kept = HasEndedWorkers ? nullptr : Idle.take();
  if (!Kept)
    return std::make_unique<Worker>(std::move(Task));
  Kept->Task = std::move(Task);
  Kept->announce(true);
  return Kept;
}

void Worker::finish(std::unique_ptr<Worker> Busy) {
  constexpr size_t MostIdle = 8;
  Busy->await(false);
  if (!HasEndedWorkers && pthread_equal(Busy->Owner, pthread_self()) &&
      Idle.All.size() < MostIdle)
    Idle.All.push_back(Busy.release());
}

Worker::~Worker() {
  await(false);
  Task = nullptr;
  announce(true);
}

void Worker::serve() {
  while (Task) {
    Task();
    announce(false);
    await(true);
  }
}

void Worker::announce(bool Busy) {
  Announcers[Busy] = sched_getcpu();
  {
    const std::scoped_lock Guard(Lock);
    IsBusy = Busy;
  }
  Changed.notify_all();
}

void Worker::await(bool Busy) {
  // About as long as it takes to wake a thread that sleeps.
  constexpr std::chrono::microseconds Spin(10);
  const auto End = std::chrono::steady_clock::now() + Spin;
  // On the other thread's processor, spinning would only hold that one up.
  while (Announcers[Busy] != sched_getcpu() &&
         std::chrono::steady_clock::now() < End)
    if (IsBusy == Busy)
      return;
  std::unique_lock Guard(Lock);
  Changed.wait(Guard, [&] { return IsBusy == Busy; });
}

} // namespace offloadcc::runtime
