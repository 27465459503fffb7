// The passes that move data, for devices that have their own memory.
//
// Allocate, CopyIn, CopyOut and Free stand at the top level of a host function,
// and name a root: a pointer that it is given or peeks at, or a global's
// address. Their bounds count bytes from there. The runtime cuts them down to
// the allocation, for all of which OFFLOADCC_UNBOUNDED stands, and unites those
// of roots that turn out to be aliases. The text of an Allocate is the root's
// name. A copy has flags:
//
//   Follows         In: also all that pointers in those bytes lead to.
//   FollowsWritten  With that: it is copied out too.
//   Overwritten     Out: the device is sure to write every byte. Otherwise only
//                   the bytes that change are stored on the host, and to tell
//                   which those are, the rest are copied in.

#ifndef OFFLOADCC_TRANSFORMS_TRANSFERS_H
#define OFFLOADCC_TRANSFORMS_TRANSFERS_H

#include "offloadcc/Analysis/Accesses.h"
#include "offloadcc/Transforms/Passes.h"

namespace offloadcc {

/// Null if the statement names no root, as a file of saved IR might.
inline OuterRoot transferredRoot(const Stmt &Transfer) {
  const Expr *Pointer = Transfer.operand(0);
  if (Pointer->K == Op::AddressOf)
    return Pointer->operand(0)->Object;
  return Pointer->Var;
}

/// Has each host function copy all that it can reach in, and out again. Needs
/// split launches.
void addTransfers(Module &M);

/// Removes and narrows transfers, by what the launches access, and remarks on
/// those that are left. Needs them as addTransfers leaves them.
void pruneTransfers(Module &M, Redundancy Rules, Report &Out);

/// Emits a transfer, given the call of the runtime that asks for it.
using TransferEmitter =
    llvm::function_ref<void(Builder &, const Stmt &, const Expr *)>;

/// Turns transfers, HostLoad and Fetch into calls of the runtime. Needs
/// passArena.
void lowerTransfers(Module &M, const ArenaNeeds &Needs, TransferEmitter Emit);

} // namespace offloadcc

#endif
