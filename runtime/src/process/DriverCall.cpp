#include "process/DriverCall.h"

#include "memory/OwnAllocations.h"
#include "process/CallerState.h"
#include "process/DriverLibraries.h"
#include "process/DriverNeeds.h"
#include "process/OwnThread.h"
#include "process/SignalHandlers.h"

#include <algorithm>
#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <set>
#include <unistd.h>

namespace offloadcc::runtime {
namespace {

class DriverCall {
public:
  DriverCall();
  DriverCall(const DriverCall &) = delete;
  DriverCall &operator=(const DriverCall &) = delete;
  ~DriverCall();

  void admitSignals();

private:
  void watch();
  void admitUnhandled() const;

  BlockedSignals Blocked;
  WithoutTraps Arithmetic;
  DriverNeeds Needs;
  bool ProgramMayRun;
  LoadingDrivers Loading;
  stack_t AlternateStack = {};

  /// Guards the next two, and `ProgramMayRun`.
  std::mutex Lock;
  SignalHandlers Handlers;
  bool HasEnded = false;
  std::condition_variable Ended;
  std::optional<OwnThread> Watcher;
};

} // namespace

static constinit thread_local bool IsInDriver = false;

/// Whether the program has ever been seen with a second thread. Those that
/// appear during a call, while it has none, are the driver's.
static bool hasOtherThreads(bool IsAfterCall) {
  static std::mutex Lock;
  static auto &Known = *new std::set<std::string>;
  static bool HasOthers = false;
  const std::scoped_lock Guard(Lock);
  HasOthers |= gettid() != getpid();
  if (HasOthers)
    return true;
  Known.insert(std::to_string(getpid()));
  std::error_code Unreadable;
  for (std::filesystem::directory_iterator Each("/proc/self/task", Unreadable);
       !Unreadable && Each != end(Each); Each.increment(Unreadable))
    HasOthers |= Known.insert(Each->path().filename()).second && !IsAfterCall;
  return HasOthers |= static_cast<bool>(Unreadable);
}

DriverCall::DriverCall()
    : ProgramMayRun(hasOtherThreads(false)), Loading(ProgramMayRun) {
  sigaltstack(nullptr, &AlternateStack);
  Watcher.emplace([this] { watch(); });
  IsInDriver = true;
}

DriverCall::~DriverCall() {
  IsInDriver = false;
  {
    const std::scoped_lock Guard(Lock);
    HasEnded = true;
    Handlers.repair(ProgramMayRun, /*IsRunning=*/false);
  }
  Ended.notify_one();
  Watcher.reset();
  sigaltstack(&AlternateStack, nullptr);
  hasOtherThreads(true);
}

/// The program's other threads take signals all the while.
void DriverCall::watch() {
  constexpr std::chrono::milliseconds Interval(2);
  std::unique_lock Guard(Lock);
  while (!Ended.wait_for(Guard, Interval, [&] { return HasEnded; })) {
    Handlers.repair(ProgramMayRun, /*IsRunning=*/true);
    admitUnhandled();
  }
}

/// So Ctrl-C ends a program in the middle of a long compilation. A signal with
/// no handler does the same whichever thread takes it.
void DriverCall::admitUnhandled() const {
  sigset_t Due;
  sigpending(&Due);
  for (int Signal = 1; Signal < NSIG; ++Signal)
    if (!Handlers.isDefault(Signal) || Signal == SIGCHLD ||
        sigismember(&Blocked.maskBefore(), Signal))
      sigdelset(&Due, Signal);
  if (sigisemptyset(&Due))
    return;
  pthread_sigmask(SIG_UNBLOCK, &Due, nullptr);
  pthread_sigmask(SIG_BLOCK, &Due, nullptr);
}

void DriverCall::admitSignals() {
  {
    const std::scoped_lock Guard(Lock);
    Handlers.repair(ProgramMayRun, /*IsRunning=*/false);
    ProgramMayRun = true;
  }
  sigset_t Mask = Blocked.maskBefore();
  sigaddset(&Mask, SIGCHLD);
  pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
}

void callDriver(const std::function<void()> &Work,
                const std::function<void()> &Await) {
  const OwnAllocations Own;
  withRoomOnStack([&] {
    std::optional<DriverCall> Outermost;
    if (!IsInDriver)
      Outermost.emplace();
    Work();
    if (!Await)
      return;
    if (Outermost)
      Outermost->admitSignals();
    Await();
  });
}

} // namespace offloadcc::runtime
