// Runs the parallel regions of device code on the process's OpenMP library.

#ifndef OFFLOADCC_RUNTIME_OPENMP_TEAM_H
#define OFFLOADCC_RUNTIME_OPENMP_TEAM_H

#include "openmp/SharedLoop.h"

#include <exception>

namespace offloadcc::runtime {

void requestThreads(int Count);

/// Every thread works in the caller's floating-point modes, and the exceptions
/// that they raise are flagged in the caller. Gives the C++ exception that the
/// caller is to throw, if there is one.
std::exception_ptr runTeam(void *Body, void *const *Arguments, long Count);

/// As `offloadcc_openmp_team_on_throw`.
void onThrow(uint64_t (*Note)());

void enterTeamOfOne();
void leaveTeamOfOne();

/// This thread's state in the loops of its innermost team.
SharedLoop &currentLoop();

} // namespace offloadcc::runtime

#endif
