// The steps that make GPU kernels of an entry.

#ifndef OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_KERNELS_H
#define OFFLOADCC_LIB_TRANSFORMS_LAUNCHES_KERNELS_H

#include "offloadcc/Analysis/CallGraph.h"

namespace offloadcc {

/// Stands for the arena until passArena makes it a parameter.
const Expr *arena(Builder &B);
/// A function of gpu.h that takes the arena first.
const Expr *arenaCall(Builder &B, Intrinsic Id, const Type *Result,
                      Builder::Exprs Arguments = {});

/// Replaces an intrinsic value by a first parameter of the functions that need
/// it, and returns those. Kernels have no such parameter if they hold the value
/// `InKernel`, and all have one if it goes `ToAllKernels`.
FunctionSet passValue(Builder &B, const Expr *Value, llvm::StringRef Name,
                      bool ToAllKernels, const Expr *InKernel = nullptr);

/// The index of a text among the messages, to which it is added.
const Expr *numberOf(Builder &B, llvm::StringRef Text,
                     std::vector<std::string> &Messages);

/// Emits a map as a kernel holds it: with this count, and an index of 64 bits.
void emitLaunchedMap(Builder &B, const Stmt &Map, const Expr *Count);

/// A kernel that runs Body. Its parameters stand for `Given`, which are all the
/// variables that Body does not declare. Pointers arrive as offsets into the
/// arena, unless the kernel is `Exported`.
Function *makeKernel(Builder &B, const Function &Entry, const Block &Body,
                     llvm::ArrayRef<Variable *> Given, bool Exported);

/// The entry as one kernel with its own parameters, or null if it takes more.
Function *exportedKernel(Builder &B, Function &Entry, bool IndexesThreads);

/// Has the host read the pointers and scalars that an entry loads from fixed
/// places in outer memory and never changes, such as a vector's start and end.
/// The device then takes them as arguments: it translates no address to use
/// them, and what they point to is a root with transfers of its own.
///
/// Returns the HostLoad statements that define them, which must come before the
/// entry's body. Needs parameters that are scalars and are never assigned.
Block hoistLoads(Builder &B, Function &Entry, bool KeepsCalls);

} // namespace offloadcc

#endif
