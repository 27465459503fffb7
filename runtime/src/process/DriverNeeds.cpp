#include "process/DriverNeeds.h"

#include "process/OwnThread.h"

#include <algorithm>
#include <csignal>
#include <mutex>
#include <optional>
#include <sys/wait.h>

namespace offloadcc::runtime {

static std::mutex Lock;
static unsigned Users;
static size_t ProgramsStackSize;
/// Set if the program has its children reaped for it.
static std::optional<struct sigaction> ProgramsAction;
static bool WasPending;

/// Returns the size before.
template <typename Chooser> static size_t changeStackSize(Chooser Choose) {
  pthread_attr_t Defaults;
  size_t Size = 0;
  if (pthread_getattr_default_np(&Defaults) != 0)
    return 0;
  pthread_attr_getstacksize(&Defaults, &Size);
  if (Choose(Size) != Size) {
    pthread_attr_setstacksize(&Defaults, Choose(Size));
    pthread_setattr_default_np(&Defaults);
  }
  pthread_attr_destroy(&Defaults);
  return Size;
}

static struct sigaction actionForChildren() {
  struct sigaction Present{};
  sigaction(SIGCHLD, nullptr, &Present);
  return Present;
}

static bool leavesNoZombies(const struct sigaction &Action) {
  return Action.sa_handler == SIG_IGN || (Action.sa_flags & SA_NOCLDWAIT);
}

static struct sigaction withZombies(struct sigaction Action) {
  if (Action.sa_handler == SIG_IGN)
    Action.sa_handler = SIG_DFL;
  Action.sa_flags &= ~SA_NOCLDWAIT;
  return Action;
}

DriverNeeds::DriverNeeds() {
  const std::scoped_lock Guard(Lock);
  if (Users++ != 0)
    return;
  ProgramsStackSize =
      changeStackSize([](size_t Size) { return std::max(Size, RoomyStack); });
  sigset_t Pending;
  sigpending(&Pending);
  WasPending = sigismember(&Pending, SIGCHLD);
  if (const struct sigaction Present = actionForChildren();
      leavesNoZombies(Present)) {
    ProgramsAction = Present;
    const struct sigaction Waitable = withZombies(Present);
    sigaction(SIGCHLD, &Waitable, nullptr);
  }
}

/// The program is not to hear of a child that a driver has already waited for.
static void dropStraySignal() {
  siginfo_t Child{};
  waitid(P_ALL, 0, &Child, WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT);
  if (WasPending || Child.si_pid)
    return;
  sigset_t Only;
  sigemptyset(&Only);
  sigaddset(&Only, SIGCHLD);
  constexpr timespec Now{};
  if (sigtimedwait(&Only, nullptr, &Now) != SIGCHLD)
    return;
  // One of the program's may have ended since the first look.
  if (waitid(P_ALL, 0, &Child, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      Child.si_pid)
    kill(getpid(), SIGCHLD);
}

DriverNeeds::~DriverNeeds() {
  const std::scoped_lock Guard(Lock);
  if (--Users != 0)
    return;
  // What the program has set in the meantime stays.
  changeStackSize([](size_t Size) {
    return Size == RoomyStack ? std::min(Size, ProgramsStackSize) : Size;
  });
  dropStraySignal();
  if (ProgramsAction && actionForChildren().sa_handler ==
                            withZombies(*ProgramsAction).sa_handler) {
    sigaction(SIGCHLD, &*ProgramsAction, nullptr);
    while (waitpid(-1, nullptr, WNOHANG) > 0) {
    }
  }
  ProgramsAction.reset();
}

} // namespace offloadcc::runtime
