// Runs the parallel regions of device code on the process's OpenMP library.

#ifndef OFFLOADCC_RUNTIME_OPENMP_TEAM_H
#define OFFLOADCC_RUNTIME_OPENMP_TEAM_H

#include "openmp/SharedLoop.h"

namespace offloadcc::runtime {

void requestThreads(int Count);

/// Every thread works in the caller's floating-point modes, and the exceptions
/// that they raise are flagged in the caller.
void runTeam(void *Body, void *const *Arguments, long Count);

void enterTeamOfOne();
void leaveTeamOfOne();

/// This thread's state in the loops of its innermost team.
SharedLoop &currentLoop();

} // namespace offloadcc::runtime

#endif
