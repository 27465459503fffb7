// How much a loop does, as far as code before it can tell.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_LOOPWORK_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_LOOPWORK_H

#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// E with these values for its variables, and folded.
const Expr *withValues(Builder &B, const Expr *E, const Substitution &Values);

/// If S only declares or assigns a scalar variable, notes its value in terms of
/// what held before all such statements. Returns whether it does.
bool noteValue(Builder &B, const Stmt &S, Substitution &Values);

/// Does so for the leading statements, and returns the others.
Statements afterValues(Builder &B, Statements Code, Substitution &Values);

/// Whether E can be computed earlier than it was written, with no fault but by
/// a null pointer. It may read through a variable only if the program `IsSure`
/// to do so too.
bool canComputeEarly(const Expr *E, bool IsSure);

/// How many steps there are from `First` to `Bound`, as an `int64_t`. It is
/// the number of passes if the loop has any, and its counter does not wrap.
const Expr *countOfPasses(Builder &B, const SteppedLoop &Loop,
                          const Expr *First, const Expr *Bound);

/// What a counter holds after some passes.
const Expr *counterAfter(Builder &B, const Induction &Counter,
                         const Expr *First, const Expr *Passes);

/// The expression nodes that one pass of a loop evaluates, as a `uint64_t`.
/// `Typical` has values for its counters. Where the count of an inner loop
/// cannot be computed before the outer one, it is guessed.
const Expr *workOfPass(Builder &B, const Stmt &Loop, Substitution Typical);

} // namespace offloadcc

#endif
