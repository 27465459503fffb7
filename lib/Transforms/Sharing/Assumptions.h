// Keeps a loop in lanes if its dependences lie behind settings, as in
// `if (log) log->entries[log->count++] = x[i]`.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_ASSUMPTIONS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_ASSUMPTIONS_H

#include "Summary.h"

namespace offloadcc {

/// Outcomes of branches that all iterations agree on, under which none of the
/// `Unwanted` visits takes place. Empty if there are none, or if nothing would
/// be left to store.
Conditions assumptionsAgainst(const Trace &Run,
                              llvm::ArrayRef<const Visit *> Unwanted);

/// Whether all of them hold. It is false where they cannot be computed.
const Expr *testOf(Builder &B, const Conditions &Assumed);

/// The iteration without the arms that are ruled out, in copies of the
/// functions on the way to those visits. It still computes their conditions, so
/// that a store which could change one is found. The trace is used up.
Block iterationAssuming(Builder &B, Trace &Run, const Conditions &Assumed,
                        llvm::ArrayRef<const Visit *> Unwanted);

} // namespace offloadcc

#endif
