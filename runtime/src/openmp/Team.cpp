#include "openmp/Team.h"

#include "openmp/CallWithArguments.h"
#include "openmp/Deputy.h"
#include "openmp/OpenMPLibrary.h"
#include "process/CallerState.h"

#include <array>
#include <cfenv>
#include <memory>
#include <pthread.h>
#include <utility>
#include <vector>

namespace offloadcc::runtime {
namespace {

struct Team {
  void *Body;
  void *const *Arguments;
  long Count;
  SliceCounter *Counters;
  pthread_t Caller = pthread_self();
  femode_t Modes{};
  /// The exceptions that the caller had flagged before, and the further ones.
  int Flagged = std::fetestexcept(FE_ALL_EXCEPT);
  std::atomic<int> Raised = 0;
};

/// A thread's place in a team.
struct Member {
  SharedLoop Loop;
  Member *Outer = nullptr;
};

struct ThreadState {
  /// For `omp for` outside any region of device code.
  Member Outside;
  Member *Innermost = nullptr;
  unsigned Requested = 0;
};

} // namespace

static constinit thread_local ThreadState ThisThread;

static void runBody(const Team &T) {
  Member Self{SharedLoop(T.Counters), ThisThread.Innermost};
  ThisThread.Innermost = &Self;
  callWithArguments(T.Body, T.Arguments, T.Count);
  ThisThread.Innermost = Self.Outer;
}

/// Changing flags is slow, so only those that differ are touched.
static void changeFlags(int From, int To) {
  if (From & ~To)
    std::feclearexcept(From & ~To);
  if (To & ~From)
    fesetexcept(To & ~From);
}

static void runMember(void *Data) {
  Team &T = *static_cast<Team *>(Data);
  if (pthread_equal(pthread_self(), T.Caller))
    return runBody(T);
  femode_t OwnModes;
  fegetmode(&OwnModes);
  const int OwnFlags = std::fetestexcept(FE_ALL_EXCEPT);
  changeFlags(OwnFlags, OwnFlags & T.Flagged);
  fesetmode(&T.Modes);
  runBody(T);
  const int Flags = std::fetestexcept(FE_ALL_EXCEPT);
  if (Flags & ~T.Flagged)
    T.Raised.fetch_or(Flags, std::memory_order_relaxed);
  fesetmode(&OwnModes);
  changeFlags(Flags, OwnFlags);
}

void requestThreads(int Count) { ThisThread.Requested = Count > 0 ? Count : 0; }

void runTeam(void *Body, void *const *Arguments, long Count) {
  const KeptErrno Errno;
  const OpenMPLibrary &OpenMP = OpenMPLibrary::get();
  const unsigned Requested = std::exchange(ThisThread.Requested, 0);
  const unsigned Most = Requested ? Requested : OpenMP.MaxThreads();
  // A small team is over too soon to pay for an allocation.
  std::array<SliceCounter, 9> Few;
  std::vector<SliceCounter> Many(Most < Few.size() ? 0 : size_t{Most} + 1);
  Team T{Body, Arguments, Count, Many.empty() ? Few.data() : Many.data()};
  fegetmode(&T.Modes);
  if (Most > 1 && OpenMP.lostThreadsOfCaller())
    runOnDeputy([&] { OpenMP.Parallel(runMember, &T, Most, 0); });
  else
    OpenMP.Parallel(runMember, &T, Requested, 0);
  changeFlags(0, T.Raised.load(std::memory_order_relaxed));
}

void enterTeamOfOne() {
  const KeptErrno Errno;
  ThisThread.Requested = 0;
  ThisThread.Innermost = new Member{SharedLoop(), ThisThread.Innermost};
  // The task is for the other threads, of which there are none.
  OpenMPLibrary::get().ParallelStart([](void *) {}, nullptr, 1);
}

void leaveTeamOfOne() {
  OpenMPLibrary::get().ParallelEnd();
  const std::unique_ptr<Member> Left(ThisThread.Innermost);
  ThisThread.Innermost = Left->Outer;
}

SharedLoop &currentLoop() {
  return (ThisThread.Innermost ? *ThisThread.Innermost : ThisThread.Outside)
      .Loop;
}

} // namespace offloadcc::runtime
