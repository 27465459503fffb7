// The passes. Each says what it needs and what it leaves.

#ifndef OFFLOADCC_TRANSFORMS_PASSES_H
#define OFFLOADCC_TRANSFORMS_PASSES_H

#include "offloadcc/Analysis/Report.h"
#include "llvm/TargetParser/Triple.h"

namespace offloadcc {

//--- For every target

/// Turns each indirect call into a choice among the functions whose address the
/// file takes. Leaves no CallIndirect.
void devirtualise(Module &M, Report &Out);

/// Finds local addresses that escape, and takes `Constant` from the globals
/// whose address must be the host's. Needs direct calls. Duplicates nothing.
void checkSpaces(Module &M, Report &Out);

/// Turns every map that runs inside another into a loop, but for those that are
/// perfectly nested and have a fixed count. A function that is called both
/// inside and outside a map is copied.
void serialiseInnerMaps(Module &M);

/// Moves scratch variables into the maps that use them, and rules out the
/// entries in which a value is carried between iterations. Leaves maps whose
/// shared objects are all reductions or last values, and nests that may be
/// collapsed. Needs serialiseInnerMaps.
void checkMaps(Module &M, Report &Out);

/// Turns each MulAdd into `fma`, or else into a product and a sum. Nothing
/// after this fuses, so scalar, vector and device code round alike.
void contract(Module &M, bool Fuse);

//--- For CPUs

/// Turns all maps into loops.
void serialiseMaps(Module &M);

struct VectorOptions {
  /// The size of the CPU's vector registers.
  unsigned Bytes = 16;
  /// Every lane must get the bits that the scalar program would.
  bool Exact = false;
  /// The CPU has instructions that fuse a product and a sum.
  bool Fuses = false;
  /// No iteration may compute what the program would not, so no map gets lanes.
  bool Strict = false;
  /// The user chose no CPU, so code for newer ones may be added.
  bool AnyCpu = false;
  llvm::Triple::ArchType Architecture = llvm::Triple::x86_64;
};

/// In code that comes from C++, inlines small functions and takes the objects
/// apart that only they were given, so that maps see scalars as they do in C.
void removeAbstractions(Module &M);

/// Spreads each map over threads and lanes, and each independent loop over
/// lanes. Needs checked maps, and leaves none.
void parallelise(Module &M, const VectorOptions &Options, Report &Out);

//--- For devices that have their own memory

/// Collapses nests, and turns reductions and last values into maps over arrays
/// of partial results. Needs checked maps, and leaves maps that share nothing.
/// If `Standalone`, a nest stays one launch even if it is then not collapsed.
void lowerMaps(Module &M, bool Standalone);

/// Replaces each entry by a host function that launches kernels. Variables
/// that outlive a launch move to the host, or else to a frame in outer memory.
/// If `Standalone`, an exported entry that is a single launch is also kept as a
/// kernel with its own parameters. Needs checked maps, and leaves none.
void splitLaunches(Module &M, bool Standalone, Report &Out);

/// Makes Print write a record for the host to format, and adds the format to
/// `Messages`. If `Standalone`, a kernel without an arena prints by itself.
void lowerPrints(Module &M, bool Standalone,
                 std::vector<std::string> &Messages);

/// Copies each function once for each mix of spaces that reaches it. Afterwards
/// every pointer has a space, and a Convert stands wherever one changes.
void duplicateBySpace(Module &M, Report &Out);

/// Spells out addresses and tags. Leaves no Convert, no access through a Host
/// or Tagged pointer, and only constant globals. The others are returned, in
/// the order of their slots in the arena, for each root. Needs spaces.
using Slots = llvm::MapVector<Global *, unsigned>;
llvm::DenseMap<const Function *, Slots> lowerAddresses(Module &M);

/// Makes Fail record its message in the arena and return from every function
/// up to the kernel, since a device cannot stop a thread in any other way.
void lowerFailures(Module &M, bool Standalone,
                   std::vector<std::string> &Messages);

/// Gives the arena as a first parameter to the kernels and functions that use
/// it.
void passArena(Module &M);

//--- Last

/// Keeps `const` on a parameter only where generated source honours it.
void settleConstParameters(Module &M);

} // namespace offloadcc

#endif
