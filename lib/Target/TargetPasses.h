// The passes that belong to one kind of target.

#ifndef OFFLOADCC_LIB_TARGET_TARGETPASSES_H
#define OFFLOADCC_LIB_TARGET_TARGETPASSES_H

#include "offloadcc/Target/Pipeline.h"

namespace offloadcc {

//--- For CPUs

/// Makes the complex functions of device_library.h, and its division, call the
/// host's own, whose last bits may differ.
void useHostsComplexMath(Module &M);

/// Makes the roots the functions through which the runtime runs each entry. If
/// `Standalone`, an exported entry also gets one with its own name.
void addVariants(Module &M, llvm::StringRef TargetName, bool Standalone);

//--- For devices that have their own memory

/// The largest tables stay with the host's data, until the rest fit.
void limitConstants(Module &M, uint64_t Limit);

/// Has the target emit each map. A launched kernel's schedule becomes the key
/// "schedule.KERNEL" of the image.
void dispatchMaps(Module &M, const Target &T, TargetCode &Code);

/// A plugin's device calls every kernel alike: with the arena, and the
/// addresses of the other arguments.
void takeArgumentsByAddress(Module &M);

/// The format "linked-c": kernels that are C, work on an arena, and are built
/// into the object for a plugin's device to call.
TargetCode compileLinkedKernels(Module &M, const Target &T,
                                const TargetOptions &Options, Report &Out);

/// Has the finished source built, under a name by which its image finds it.
void announceLinkedKernels(const Target &T, TargetCode &Code);

//--- For OpenCL and CUDA

/// printf widens a float, and the device only records the bits of that double.
/// Afterwards integer code makes those bits, so printing needs no fp64.
void widenFloatsWithoutDoubles(Module &M);

/// A pointer that becomes a host address comes back as an offset from the
/// arena, and the device's compiler then cannot see what it is based on. So
/// this drops `restrict` from the entries in which that happens. Needs lowered
/// addresses.
void dropUntraceableRestricts(Module &M);

/// Makes launched kernels take their pointers as such, and not as offsets,
/// since CUDA loads through the read-only cache only from a kernel's own
/// `restrict` parameter. The runtime learns which they are from `Code`.
void passPointersDirectly(Module &M, TargetCode &Code);

/// A kernel with more than `Most` parameters, the arena among them, reads the
/// rest from spare slots of the arena. Launches of one thread put them there.
void spillArguments(Module &M, size_t Most);

/// OpenCL lets no parameter of a kernel hold a `bool`. So an exported kernel
/// takes such a struct as one of as many bytes.
void disguiseBoolFields(Module &M);

/// Gives each launched kernel that strides a twin, NAME_once, for launches with
/// a thread for every iteration. Values hoisted out of the loop would otherwise
/// take up to twice the registers, and a CPU driver would not vectorise across
/// threads. The runtime learns of it from `Code`.
void addKernelsWithoutStride(Module &M, TargetCode &Code);

/// For CUDA. A thread seldom has more than a few iterations, and unrolling them
/// would cost it a 64-bit division.
void keepStridesRolled(Module &M);

/// A device may count each constant table as an argument, and need take only
/// eight of those. So a larger number become the fields of one struct.
void joinConstantTables(Module &M);

/// Tells the runtime of kernels whose variables are so large that a whole group
/// of work-items might not have room.
void recordPrivateMemory(const Module &M, TargetCode &Code);

/// Replaces the operations for which OpenCL allows other results than C has on
/// the host. Source that users build by themselves keeps its `/` and `sqrt`.
void settleOpenCLMath(Module &M, const TargetOptions &Options,
                      TargetCode &Code);

/// Replaces the test that starts a kernel with a thread for each iteration by
/// one that is first made for the whole group.
void guardWholeGroups(Module &M);

/// The constant tables that belong in CUDA's `__constant__` memory. The others
/// are faster, or only safe, as constants in global memory.
llvm::DenseSet<const Global *> tablesForConstantMemory(const Module &M);

/// CUDA has no constant for an infinity, a `_Float16` or a later member of a
/// union, so such a table stays with the host's data.
void leaveOddConstantsToHost(Module &M);

/// Turns each declaration in a function with labels into one without an
/// initialiser and an assignment, since C++ lets no jump pass an initialiser.
void separateInitialisers(Module &M);

} // namespace offloadcc

#endif
