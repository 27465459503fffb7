// The passes that serve more than one target. lib/Target/PassTable.cpp names
// them, and says what the verifier checks before and after each.

#ifndef OFFLOADCC_TRANSFORMS_PASSES_H
#define OFFLOADCC_TRANSFORMS_PASSES_H

#include "offloadcc/Analysis/Requirements.h"
#include "offloadcc/Transforms/PassOptions.h"

namespace offloadcc {

//--- For every target

/// Rules out the optional entries that need the host's code or its threads, or
/// that call through a pointer.
void checkOffers(Module &M, Report &Out);

/// Computes once each term that a function's bounds repeat, if it has many. A
/// device's own code may be left alone, since its jumps may pass no
/// declaration.
void shareBounds(Module &M, bool OnlyOnHost);

/// Has each optional entry decline at once.
void declineOffers(Module &M);

/// Replaces the body of each function that has host code by a call of its
/// thunk. One whose body the link may still find keeps its refusal.
void callHost(Module &M);

/// Keeps one of the two forms of each `throw`: on a CPU that in which the
/// host's code builds the message, and elsewhere the draft.
void chooseThrows(Module &M, bool OnCpu);

/// Has what fails in a library's function name the line of the user's call.
void locateFailures(Module &M);

/// Turns each indirect call into a choice among the functions whose address the
/// file takes. Leaves no CallIndirect.
void devirtualise(Module &M, Report &Out);

/// Computes the constants of each function in which only they have the type
/// `long double`, so that it is left with none. Other functions stay as they
/// are.
void foldLongDoubles(Module &M);

/// Finds local addresses that escape, and takes `Constant` from the globals
/// whose address must be the host's. Needs direct calls. Duplicates nothing.
void checkSpaces(Module &M, Report &Out);

/// Turns every map that runs inside another into a loop, but for those that are
/// perfectly nested and have a fixed count. A function that is called both
/// inside and outside a map is copied.
void serialiseInnerMaps(Module &M, Report &Out);

/// Moves into each map and independent loop the variables that every iteration
/// writes before it reads them, and that nothing reads later.
void privatise(Module &M);

/// What the verdict on a map needs to know of the target.
struct MapRules {
  /// It runs all maps in order, as they were written.
  bool InOrder = false;
  /// It launches each map from the host.
  bool Launches = false;
  /// A reduction of reals must round as the sequential one does.
  bool KeepsRounding = false;
  /// C's rules on aliasing hold.
  bool ByTypes = true;
  /// Its kernels are for another launcher, which starts each once.
  bool IsOneLaunch = false;
  /// Maps may be joined, or shared out otherwise than they were written.
  bool Reshapes = false;
  GroupSizes Groups = {};
  /// The plain loops of a block may become maps.
  bool MapsLoops = false;
};

/// Gives each map that has none its verdict, and rules out the entries in which
/// a value is carried between iterations. A parallel map gets a copy of each
/// shared object, and a clause for it. One that is independent only for some
/// arguments becomes `if (test) map else loop`. An inner map that cannot be
/// collapsed becomes a loop, and a plain loop of a block may become a map.
/// Needs serialiseInnerMaps.
void checkMaps(Module &M, const MapRules &Rules, Report &Out);

/// Turns into loops the maps whose verdict gives a reason to run in order. If
/// `Marked`, the trace shows that they do.
void serialiseInOrderMaps(Module &M, bool Marked);

/// Follows each map whose selections a NaN may upset by a loop that makes them
/// again, in order, if one did.
void repeatSelections(Module &M);

/// Turns each MulAdd into `fma`, or else into a product and a sum. Nothing
/// after this fuses, so scalar, vector and device code round alike.
void contract(Module &M, bool Fuse);

//--- For CPUs

/// Marks as `simd` the loops inside maps that may be a better axis for lanes
/// than the map is. A nest that adds to one row in each pass
/// also gets a form with its loops interchanged.
void offerInnerLoops(Module &M, bool ByTypes);

/// Turns all maps into loops.
void serialiseMaps(Module &M);

/// In code that comes from C++, inlines small functions and takes the objects
/// apart that only they were given, so that maps see scalars as they do in C.
void removeAbstractions(Module &M);

/// Converts an unsigned word to a real through 32 bits, where its function
/// shows that it fits them.
void narrowConversions(Module &M);

/// Gives each `simd` loop its verdict. One that must run in order becomes an
/// ordinary loop. One that needs a test or clauses gets a form for lanes before
/// it; see docs/ir.md. Its bound must have no calls, so removeAbstractions
/// comes first.
void checkLoops(Module &M, const MapRules &Rules, Report &Out);

/// Marks each `atomicAdd` of a map whose result is dropped, and after which its
/// iteration accesses nothing of that type.
void deferAtomics(Module &M, const MapRules &Rules);

/// Spreads each map over threads and lanes, and each independent loop over
/// lanes. Needs checked maps and loops, and leaves none.
void parallelise(Module &M, const VectorOptions &Options, bool ByTypes,
                 Report &Out);

/// Tells the C compiler that the loop for a map whose test fails is seldom run,
/// so that it spends little time and room on it. A large iteration is shared
/// with the map. Needs parallelise.
void setFallbacksAside(Module &M);

/// If a module has many macros that loop over lanes, gives each kind a function
/// that the C compiler optimises only once.
void wrapLaneMacros(Module &M);

/// Moves runs of loops out of each function that has very many.
void splitLongFunctions(Module &M);

//--- For devices that have their own memory

/// Has a team of threads run each iteration of a map whose inner maps gain by
/// that. Needs checked maps, and a target that has warps.
void shareRows(Module &M, const MapRules &Rules, Report &Out);

/// Collapses nests, and turns reductions and last values into maps of groups
/// that merge partial results. Needs checked maps, and leaves no clause.
/// If `Standalone`, a nest stays one launch even if it is then not collapsed.
void lowerMaps(Module &M, const GroupSizes &Sizes, bool Standalone,
               Report &Out);

/// Turns arrays of variable length and `alloca` into allocation. Needs maps
/// without clauses.
void allocateVariableArrays(Module &M);

struct LaunchOptions {
  /// An exported entry that is a single launch is also kept as a kernel with
  /// its own parameters.
  bool Standalone = false;
  /// The author's functions stay as they were written.
  bool KeepsCalls = false;
};

/// Replaces each entry by a host function that launches kernels. Variables
/// that outlive a launch move to the host, or else to a frame in outer memory.
/// Leaves each map as a kernel's whole body, but for serial code after a single
/// group, and offloadcc_in_order only on the host, before the launch that it
/// speaks of.
void splitLaunches(Module &M, const LaunchOptions &Options, Report &Out);

/// Starts with offloadcc_keep_order each iteration, and each kernel that
/// indexes its threads, in which PoCL 3.1 might swap two accesses.
void keepAccessOrder(Module &M);

/// Makes one Print of neighbours, if any has a directive. A message then stays
/// whole, and of several iterations that end the run, only one speaks. A
/// device orders only prints so, and gets one for each of several failures.
void joinPrints(Module &M, bool OnDevice);

/// Makes allocation use the pool, and adds each place where the author's code
/// allocates or frees to `Messages`. Needs split launches.
void lowerAllocations(Module &M, std::vector<std::string> &Messages);

/// Makes Print write a record for the host to format, and adds the format to
/// `Messages`. If `Standalone`, a kernel without an arena prints by itself.
void lowerPrints(Module &M, bool Standalone,
                 std::vector<std::string> &Messages);

/// Copies each function once for each mix of spaces that reaches it. Afterwards
/// every pointer has a space, and a Convert stands wherever one changes.
void duplicateBySpace(Module &M, Report &Out);

using Slots = llvm::MapVector<Global *, unsigned>;
/// What each host function must have the runtime put in its arena.
struct ArenaNeeds {
  /// The globals that are not constant, and their slots.
  llvm::DenseMap<const Function *, Slots> Globals;
  /// The host functions whose kernels hold host addresses, or print.
  FunctionSet Addresses, Print;
};

/// Spells out addresses and tags. Leaves kernels with no Convert, no access
/// through a Host or Tagged pointer, and only constant globals. Needs spaces.
void lowerAddresses(Module &M, ArenaNeeds &Needs);

/// Has each group collect deferred atomics in its own memory, and makes all
/// others take place at once. Needs lowerAddresses.
void cacheUpdates(Module &M);

/// Merges the functions that call each other into one, which keeps their frames
/// in an array of the kernel. Its overflow is a Fail. Needs lowerAddresses.
void lowerRecursion(Module &M);

/// Makes Fail record its message in the arena and return from every function
/// up to the kernel, since a device cannot stop a thread in any other way.
void lowerFailures(Module &M, bool Standalone,
                   std::vector<std::string> &Messages);

/// Gives the arena as a first parameter to the kernels and functions that use
/// it, and likewise the numbers of the launch and of the iteration.
void passArena(Module &M);

//--- Last

/// Keeps `const` on a parameter only where generated source honours it.
void settleConstParameters(Module &M);

} // namespace offloadcc

#endif
