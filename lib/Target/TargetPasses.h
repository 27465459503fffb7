// The passes that belong to one kind of target. PassTable.cpp says what each
// does, and a comment here only why or how.

#ifndef OFFLOADCC_LIB_TARGET_TARGETPASSES_H
#define OFFLOADCC_LIB_TARGET_TARGETPASSES_H

#include "offloadcc/Target/Pipeline.h"

namespace offloadcc {

//--- For CPUs

/// The last bits of those in device_library.h, and of its division, may differ.
void useHostsComplexMath(Module &M);

/// If `Standalone`, an exported entry also gets one with its own name.
void addVariants(Module &M, llvm::StringRef TargetName, bool Standalone);

//--- For devices that have their own memory

/// The largest tables stay with the host's data, until the rest fit.
void limitConstants(Module &M, uint64_t Limit);

/// A launched kernel's schedule becomes the key "schedule.KERNEL" of the image,
/// and the size of its groups "group.KERNEL".
void dispatchMaps(Module &M, const Target &T, TargetCode &Code);

/// Each takes the arena, and the addresses of its other arguments.
void takeArgumentsByAddress(Module &M);

/// The format "linked-c": kernels that are C, work on an arena, and are built
/// into the object for a plugin's device to call.
TargetCode compileLinkedKernels(Module &M, const Target &T,
                                const TargetOptions &Options, Report &Out);

/// Has the finished source built, under a name by which its image finds it.
void announceLinkedKernels(const Target &T, TargetCode &Code);

//--- For OpenCL and CUDA

/// The device only records the bits of the double, which integer code can make.
void widenFloatsWithoutDoubles(Module &M);

/// Kernels are left only to move halves, so any device can hold them as bits. A
/// float is so much wider that rounding twice changes no result.
void lowerHalves(Module &M);

/// Kernels are left only to move such integers, which OpenCL holds as pairs.
void lowerInt128(Module &M);

/// A pointer that becomes a host address comes back as an offset from the
/// arena, and the device's compiler then cannot see what it is based on. Nor
/// would it expect another thread of a team to store through one.
void dropUntraceableRestricts(Module &M);

/// CUDA loads through the read-only cache only from a kernel's own `restrict`
/// parameter. The runtime learns which are pointers from `Code`.
void passPointersDirectly(Module &M, TargetCode &Code);

/// A kernel with more than `Most` parameters, the arena among them, reads the
/// rest from spare slots of the arena. Launches of one thread put them there.
void spillArguments(Module &M, size_t Most);

/// An exported kernel takes a struct with a `bool` as one of as many bytes.
void disguiseBoolFields(Module &M);

/// Values hoisted out of the stride loop take up to twice the registers, and a
/// CPU driver does not vectorise across threads. The runtime learns of the
/// twin, NAME_once, from `Code`.
void addKernelsWithoutStride(Module &M, TargetCode &Code);

/// For CUDA. A thread seldom has more than a few iterations, and unrolling them
/// would cost it a 64-bit division.
void keepStridesRolled(Module &M);

/// A device may count each as an argument, and need take only eight of those.
void joinConstantTables(Module &M);

/// Tells the runtime of kernels whose variables are so large that a whole group
/// of work-items might not have room, and of those that have a stack.
void recordPrivateMemory(const Module &M, TargetCode &Code);

/// Source that users build by themselves keeps its `/` and `sqrt`.
void settleOpenCLMath(Module &M, const TargetOptions &Options,
                      TargetCode &Code);

/// A CPU driver then needs masks only in the last group.
void guardWholeGroups(Module &M);

/// Indices are then computed in 32 bits. The runtime gives a larger count to
/// the kernel that strides.
void narrowThreads(Module &M);

/// The constant tables that belong in CUDA's `__constant__` memory. The others
/// are faster, or only safe, as constants in global memory.
llvm::DenseSet<const Global *> tablesForConstantMemory(const Module &M);

/// It has no constant for an infinity or a union's later member.
void leaveOddConstantsToHost(Module &M);

/// In a function with labels, each initialiser becomes an assignment.
void separateInitialisers(Module &M);

} // namespace offloadcc

#endif
