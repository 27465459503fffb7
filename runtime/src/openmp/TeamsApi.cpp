// The exported functions that need the OpenMP library.

#include "Error.h"
#include "offloadcc/abi.h"
#include "openmp/OpenMPLibrary.h"
#include "openmp/Team.h"

using namespace offloadcc::runtime;

/// The callers are C, and an error ends the program.
template <typename Action> static auto orExit(Action Act) {
  try {
    return Act();
  } catch (const std::exception &) {
    exitWithCurrentError(nullptr);
  }
}

void *offloadcc_openmp_function(const char *Name) {
  return orExit([&] { return OpenMPLibrary::get().find(Name); });
}

int offloadcc_offer_construct(void (*Glue)(void **), void **Arguments,
                              int Threads) {
  const OpenMPLibrary &OpenMP = *orExit([] { return &OpenMPLibrary::get(); });
  // The other threads may be working on the same data.
  if (OpenMP.InParallel())
    return 0;
  if (Threads <= 0)
    return offloadcc_offer(Glue, Arguments);
  const int Usual = OpenMP.MaxThreads();
  OpenMP.SetThreads(Threads);
  const int IsTaken = offloadcc_offer(Glue, Arguments);
  OpenMP.SetThreads(Usual);
  return IsTaken;
}

void offloadcc_openmp_team_request(int32_t Threads) { requestThreads(Threads); }

void offloadcc_openmp_team_run(void *Body, void *const *Arguments,
                               int64_t Count) {
  orExit([&] { runTeam(Body, Arguments, Count); });
}

void offloadcc_openmp_team_enter_alone() { orExit(enterTeamOfOne); }

void offloadcc_openmp_team_leave_alone() { leaveTeamOfOne(); }

void offloadcc_openmp_loop_static(int32_t Schedule, uint64_t Last,
                                  int64_t Chunk, offloadcc_iterations *Share) {
  orExit([&] { *Share = staticShare(Schedule, Last, Chunk); });
}

void offloadcc_openmp_loop_begin(int32_t Schedule, uint64_t Last,
                                 int64_t Chunk) {
  orExit([&] { currentLoop().begin(Schedule, Last, Chunk); });
}

int32_t offloadcc_openmp_loop_next(offloadcc_iterations *Share) {
  return currentLoop().next(*Share);
}
