// The steps that take classes and lambdas apart. Only inlineAll and
// removeForwardJumps may be given a function that has labels.

#ifndef OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_ABSTRACTIONS_H
#define OFFLOADCC_LIB_TRANSFORMS_ABSTRACTIONS_ABSTRACTIONS_H

#include "offloadcc/Analysis/Address.h"
#include "offloadcc/Analysis/CallGraph.h"

namespace offloadcc {

/// What a call returns, in terms of its arguments, if its callee is one
/// `return`. The arguments have no effects, but may be repeated.
const Expr *returnedBy(Builder &B, const Expr *Call);

/// Replaces the calls of `Callees` in F by their bodies, with no `goto`.
void inlineStructured(Builder &B, Function &F, const FunctionSet &Callees);

/// Does so again and again, with `goto` for `return`. None may be recursive.
void inlineAll(Builder &B, Function &F, const FunctionSet &Callees);

/// Replaces each `goto` that leads forward and out of statements by `else`,
/// `break` and a flag.
void removeForwardJumps(Builder &B, Function &F);

/// A byte of a variable.
using Position = Address<Variable *>;
Position positionOf(const Expr *Place);
Position targetOf(const Expr *Pointer);

/// Simplifies one node whose operands are simplified: integers, and what can be
/// done with the address of a variable.
const Expr *fold(Builder &B, const Expr *E);

/// Whether F has no label, nor anything else that these steps cannot take.
bool isPlain(const Function &F);

/// Lanes test each case of a switch in turn, where scalar code jumps. So they
/// take turns at calling a function that has such a switch.
inline bool hasManyCases(const Stmt &S) {
  constexpr size_t MaxDivergentCases = 64;
  return S.K == Stmt::Switch && S.Bodies[0].size() > MaxDivergentCases;
}

/// Where those cases differ only in their numbers, leaves one that reads them
/// from a table.
void tabulateSwitches(Builder &B, Function &F);

enum class Purpose : uint8_t {
  Scalars,
  /// Also unrolls the loops that step through memory, whose accesses can then
  /// be made together.
  Lanes,
  /// Also folds reals, and unrolls the loops that use a `long double`.
  LongDoubles,
};

/// Puts constants, copies and the addresses of variables where they are used,
/// folds what that allows, and unrolls short loops. An access through a choice
/// of addresses becomes a choice of accesses.
void propagate(Builder &B, Function &F, Purpose For = Purpose::Scalars);

/// Turns what inlining has made of `&&`, `||` and a loop's test back into them.
void rejoinTests(Builder &B, Function &F);

/// Removes the variables that are never read.
void removeDeadVariables(Builder &B, Function &F);

/// Gives each scalar of a small aggregate a variable of its own, if nothing
/// else is asked of the aggregate. Returns whether there was one.
bool splitAggregates(Builder &B, Function &F);

} // namespace offloadcc

#endif
