#ifndef OFFLOADCC_RUNTIME_CALLS_WORKER_H
#define OFFLOADCC_RUNTIME_CALLS_WORKER_H

#include "process/OwnThread.h"

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <sys/types.h>
#include <unistd.h>

namespace offloadcc::runtime {

/// A thread that runs one asynchronous block after another. A new thread, with
/// a new team of OpenMP threads, takes far longer than a brief block does.
class Worker {
public:
  /// Has a worker of the calling thread start the task. Throws if it needs a
  /// new thread, and cannot have one.
  static std::unique_ptr<Worker> start(std::function<void()> Task);
  /// Waits for the task. The thread that has started it keeps the worker until
  /// it ends itself; any other thread ends the worker.
  static void finish(std::unique_ptr<Worker> Busy);

  explicit Worker(std::function<void()> First) : Task(std::move(First)) {}
  Worker(const Worker &) = delete;
  Worker &operator=(const Worker &) = delete;
  ~Worker();

  /// Whether its thread exists: a forked child has only the parent's record.
  bool isOfThisProcess() const { return Process == getpid(); }

private:
  void serve();
  void announce(bool Busy);
  void await(bool Busy);

  pid_t Process = getpid();
  pthread_t Owner = pthread_self();
  /// An empty one ends the thread.
  std::function<void()> Task;
  std::atomic<bool> IsBusy = true;
  /// The processors from which it was last announced as idle, and as busy.
  std::atomic<int> Announcers[2] = {-1, -1};
  std::mutex Lock;
  std::condition_variable Changed;
  /// It starts after the other members, and is joined before they end.
  OwnThread Thread{[this] { serve(); }};
};

} // namespace offloadcc::runtime

#endif
