// Lanes meet the checks of an iteration one after the other. So a later lane
// may fail an early check before an earlier lane has come to the one that it
// would fail. Such a group starts again in scalar code, which stops where the
// plain loop does. That is possible until the group has stored something.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_RETRIEDGROUPS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_RETRIEDGROUPS_H

#include "../Lanes/LanePlan.h"

namespace offloadcc {

/// Whether it may end the run or throw, through calls too.
bool mayStop(Statements Body);

/// If an iteration has use for a retry, makes it say when that is no longer
/// possible, and returns the pointer through which it does. Otherwise null.
Variable *prepareRetry(Builder &B, Block &Iteration);

/// Emits `Groups`, which run from `Next` on. After a failure in one, it leaves
/// `Next` at that group's start. `Retry` must hold `retryPlace`.
void emitWithRetry(Builder &B, const LanePlan &P, Block Groups,
                   const Expr *Next, Variable *Retry);
const Expr *retryPlace(Builder &B);

} // namespace offloadcc

#endif
