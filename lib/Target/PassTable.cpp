// Every pass, with the constructs that it refuses and those that it removes.
// Its function is declared in a header, which says more.

#include "TargetPasses.h"
#include "offloadcc/Analysis/Limits.h"
#include "offloadcc/IR/Verifier.h"
#include "offloadcc/Transforms/Output.h"
#include "offloadcc/Transforms/Settings.h"

using namespace llvm;

namespace offloadcc {

static MapRules mapRules(const PassRun &R) {
  bool InOrder = R.For.runsInOrder(), IsNative = R.For.isNative();
  return {.InOrder = InOrder,
          .Launches = !IsNative,
          .KeepsRounding = IsNative && !InOrder && R.Options.Vectors.Exact,
          .ByTypes = !R.Options.AnyTypeAliases,
          .IsOneLaunch = !IsNative && R.Options.Standalone,
          // A plugin's dispatcher is promised each map as it was written.
          .Reshapes = R.For.abilities().Groups.Largest > 1 &&
                      !R.Options.Standalone && !R.Options.Unoptimised,
          .Groups = R.For.abilities().Groups};
}

ArrayRef<Pass> allPasses() {
  using enum Constructs::Kind;
  // What the passes of one stage cannot take.
  constexpr uint32_t Written = Launch | Lowered | SupportCode | Clause,
                     Checked = IndirectCall | Refusal | Setting,
                     Judged = Checked | UnjudgedMap | SerialMap,
                     OnCpu = Judged | Launch | Lowered,
                     Planned = Judged | Entry | Clause,
                     Dispatched = Planned | Map,
                     Legal = Dispatched | Transfer | Arena | Fail;
  // clang-format off
#define PASS(Name, Summary, Refuses, Removes, ...) {Name, Summary, Refuses, Removes, [](PassRun &R) { __VA_ARGS__; }}
  static constexpr Pass All[] = {
    PASS("check-offers", "Rules out the optional entries that the host runs better itself",
         Written, 0, checkOffers(R.M, R.Out)),
    PASS("call-host", "Has a CPU run the host's own code for what could not be lowered",
         Written, 0, if (R.For.isNative()) callHost(R.M)),
    PASS("choose-throws", "Has the host's code build an exception's message on a CPU, and drafts it elsewhere",
         Written, 0, chooseThrows(R.M, R.For.isNative())),
    PASS("devirtualise", "Makes indirect calls direct",
         Written, IndirectCall, devirtualise(R.M, R.Out)),
    PASS("report-refusals", "Rules out entries that reach what could not be lowered",
         IndirectCall, Refusal, reportRefusals(R.M, R.Out)),
    PASS("check-limits", "Rules out entries that are too deep or too large",
         IndirectCall, 0, checkLimits(R.M, R.Out)),
    PASS("take-settings", "Moves each OFFLOADCC_SCHEDULE and OFFLOADCC_INDEPENDENT onto its map",
         Written | IndirectCall, Setting,
         takeSettings(R.M, R.For.isNative() && !R.For.runsInOrder(), R.Out)),
    PASS("fold-long-doubles", "Computes the constants that alone give a function a long double",
         Written | Checked, 0, foldLongDoubles(R.M)),
    PASS("check-spaces", "Finds local addresses that escape",
         Written | Checked, 0, checkSpaces(R.M, R.Out)),
    PASS("serialise-inner-maps", "Turns maps inside maps into loops, except in perfect nests",
         Written | Checked, 0, serialiseInnerMaps(R.M, R.Out)),
    PASS("locate-failures", "Has what fails in a library name the line of the user's call",
         Written, 0, locateFailures(R.M)),
    PASS("join-prints", "Makes one print of the pieces of a message",
         Written, 0, joinPrints(R.M, !R.For.isNative())),
    PASS("privatise", "Moves scratch variables into the maps that use them",
         Written | Checked, 0, privatise(R.M)),
    PASS("check-maps", "Gives each map its verdict and its clauses",
         Checked, UnjudgedMap, checkMaps(R.M, mapRules(R), R.Out)),
    PASS("serialise-in-order-maps", "Turns maps with a reason to run in order into loops",
         UnjudgedMap, SerialMap, serialiseInOrderMaps(R.M, !R.For.runsInOrder())),
    PASS("repeat-selections", "Makes a selection again, in order, if a NaN has upset it",
         UnjudgedMap, 0, repeatSelections(R.M)),
    PASS("apply-schedule", "Gives each map the target's own schedule",
         Setting, 0, applySchedule(R.M, R.For, R.Out)),
    PASS("contract", "Turns each mul-add into fma, or into a product and a sum",
         IndirectCall, MulAdd,
         contract(R.M, !R.Options.Vectors.Exact && (R.Can.FusedMultiplyAdd || R.Options.Vectors.Fuses))),

    PASS("decline-offers", "Leaves optional entries to the host, in a strict version",
         Checked, 0, if (R.Options.Vectors.Strict) declineOffers(R.M)),
    PASS("use-hosts-complex-math", "Calls the host's complex functions, if math is exact or strict",
         Checked, 0, if (R.Options.Vectors.Exact || R.Options.Vectors.Strict) useHostsComplexMath(R.M)),
    PASS("simplify", "Inlines small functions of C++, and takes their objects apart",
         Checked | Launch | Lowered, 0,
         if (!R.Options.Unoptimised && !R.Options.Vectors.Strict) removeAbstractions(R.M)),
    PASS("narrow-conversions", "Converts to a real through 32 bits each word that fits them",
         Checked | Launch | Lowered, 0, if (!R.Options.Unoptimised) narrowConversions(R.M)),
    PASS("serialise-maps", "Turns all maps into loops",
         Checked | Launch, Map | Clause, serialiseMaps(R.M)),
    PASS("offer-inner-loops", "Marks as simd the loops in maps that lanes may run along",
         OnCpu, 0, if (!R.Options.Unoptimised && !R.Options.Vectors.Strict) offerInnerLoops(R.M, !R.Options.AnyTypeAliases)),
    PASS("check-loops", "Gives each simd loop its verdict and its clauses",
         OnCpu, UnjudgedLoop,
         checkLoops(R.M, {.InOrder = R.Options.Vectors.Strict, .KeepsRounding = R.Options.Vectors.Exact,
                          .ByTypes = !R.Options.AnyTypeAliases}, R.Out)),
    PASS("defer-atomics", "Lets a thread sum up atomic additions before it makes them",
         OnCpu, 0, if (!R.Options.Vectors.Strict) deferAtomics(R.M, mapRules(R))),
    PASS("spread", "Spreads maps over threads and lanes",
         OnCpu | InOrderMap | UnjudgedLoop, Map | Clause | SimdLoop, parallelise(R.M, R.Options.Vectors, !R.Options.AnyTypeAliases, R.Out)),
    PASS("set-fallbacks-aside", "Marks as seldom run the loops for maps whose tests fail",
         Checked | Map | SimdLoop | Launch, 0, setFallbacksAside(R.M)),
    PASS("wrap-lane-macros", "Puts the macros that loop over lanes into functions, if there are many",
         Checked | Map | SimdLoop | Launch, 0,
         if (!R.Options.Unoptimised) wrapLaneMacros(R.M)),
    PASS("split-long-functions", "Moves runs of loops out of each function that has very many",
         Checked | Map | SimdLoop | Launch, 0,
         if (!R.Options.Unoptimised) splitLongFunctions(R.M)),
    PASS("add-variants", "Makes the functions through which the runtime runs entries",
         Checked | Map | Launch, 0, addVariants(R.M, R.For.name(), R.Options.Standalone)),
    PASS("pass-output", "Hands down the stream that a CPU prints to",
         Checked | Map | BareLaunch, Print, passOutput(R.M)),

    PASS("check-requirements", "Rules out entries that need what the target lacks",
         IndirectCall, 0, checkRequirements(R.M, R.For.name(), R.Can, R.Out)),
    PASS("leave-odd-constants", "Leaves to the host the tables that CUDA cannot spell",
         IndirectCall, 0, leaveOddConstantsToHost(R.M)),
    PASS("limit-constants", "Leaves to the host the tables that do not fit a device",
         IndirectCall, 0, limitConstants(R.M, R.Options.ConstantLimit)),
    PASS("share-rows", "Has a team of threads run each iteration that holds long inner maps",
         OnCpu, 0, if (MapRules Rules = mapRules(R); Rules.Reshapes && Rules.Groups.Warp > 1) shareRows(R.M, Rules, R.Out)),
    PASS("lower-maps", "Collapses nests, and turns clauses into maps over partial results",
         OnCpu, Clause, lowerMaps(R.M, R.Can.Groups, R.Options.Standalone, R.Out)),
    PASS("allocate-variable-arrays", "Turns arrays of variable length and alloca into allocation",
         OnCpu | Clause, 0, if (!R.Can.VariableArrays) allocateVariableArrays(R.M)),
    PASS("split-launches", "Splits entries into host functions and kernels",
         OnCpu | Clause, Entry, splitLaunches(R.M, {R.Options.Standalone, R.Options.Unoptimised}, R.Out)),
    PASS("add-transfers", "Has each host function copy all that it reaches, in and out",
         Planned | Transfer, 0, addTransfers(R.M)),
    PASS("prune-transfers", "Removes and narrows transfers",
         Planned, 0, pruneTransfers(R.M, R.For.redundancy(), R.Out)),
    PASS("dispatch-maps", "Has the target emit the loop of each map",
         Planned, Map, dispatchMaps(R.M, R.For, R.Code)),
    PASS("lower-allocations", "Makes allocation use the pool in the arena",
         Planned, 0, lowerAllocations(R.M, R.Code.Messages)),
    PASS("lower-prints", "Makes each print write a record for the host to format",
         Planned, 0, R.Arena.Print = functionsReaching(R.M.Roots, Stmt::Print);
         lowerPrints(R.M, R.Options.Standalone, R.Code.Messages)),
    PASS("duplicate", "Copies functions by the spaces of their arguments",
         Judged | Clause, 0, duplicateBySpace(R.M, R.Out)),
    PASS("lower-addresses", "Spells out host addresses and tags",
         Planned, 0, lowerAddresses(R.M, R.Arena)),
    PASS("cache-updates", "Has each group collect its atomic updates in its own memory",
         Dispatched, 0, cacheUpdates(R.M)),
    PASS("lower-recursion", "Turns recursive calls into jumps, with an explicit stack",
         Dispatched, 0, lowerRecursion(R.M)),
    PASS("lower-failures", "Makes each fail record its message, and return from the kernel",
         Dispatched, Fail, lowerFailures(R.M, R.Options.Standalone, R.Code.Messages)),
    PASS("pass-arena", "Makes the arena a parameter",
         Planned, Arena, passArena(R.M)),
    PASS("lower-transfers", "Turns transfers into calls of the runtime",
         Dispatched | Arena, Transfer,
         lowerTransfers(R.M, R.Arena, std::bind_front(&Target::emitTransfer, &R.For))),
    PASS("settle-const", "Keeps const only on the parameters whose uses honour it",
         Checked, 0, settleConstParameters(R.M)),
    PASS("take-arguments-by-address", "Gives kernels the signature that a plugin's device calls",
         Legal | BareLaunch, 0, takeArgumentsByAddress(R.M)),

    PASS("keep-access-order", "Keeps PoCL from swapping the accesses of one iteration",
         Planned, 0, keepAccessOrder(R.M)),
    PASS("widen-floats", "Prints floats without using doubles",
         Legal, 0, widenFloatsWithoutDoubles(R.M)),
    PASS("lower-halves", "Computes with each _Float16 as a float, and rounds a long double by its bits",
         Legal, 0, lowerHalves(R.M)),
    PASS("lower-int128", "Turns each operator on 128-bit integers into a call",
         Legal, 0, lowerInt128(R.M)),
    PASS("drop-restricts", "Drops restrict where a pointer may become a host address, or a team shares it",
         Legal, 0, dropUntraceableRestricts(R.M)),
    PASS("spill-arguments", "Passes through the arena the arguments that a launch has no room for",
         Legal | BareLaunch, 0, spillArguments(R.M, R.Can.MostArguments)),
    PASS("disguise-bools", "Hides bool fields from OpenCL's check of kernel arguments",
         Legal, 0, disguiseBoolFields(R.M)),
    PASS("add-kernels-without-stride", "Gives each map a kernel with a thread for each iteration",
         Legal, 0, addKernelsWithoutStride(R.M, R.Code)),
    PASS("guard-whole-groups", "Tests a whole group against the count before each thread",
         Legal, 0, guardWholeGroups(R.M)),
    PASS("narrow-threads", "Tells CUDA that a thread for each iteration has an index of 31 bits",
         Legal, 0, narrowThreads(R.M)),
    PASS("join-tables", "Makes one struct of more constant tables than OpenCL promises",
         Legal, 0, if (!R.Options.Standalone) joinConstantTables(R.M)),
    PASS("settle-opencl-math", "Replaces the operations that OpenCL defines otherwise than C",
         Legal, 0, settleOpenCLMath(R.M, R.Options, R.Code)),
    PASS("pass-pointers-directly", "Has CUDA kernels take pointers in place of offsets",
         Legal | BareLaunch, 0, passPointersDirectly(R.M, R.Code)),
    PASS("keep-strides-rolled", "Keeps CUDA from unrolling the loop that threads stride over",
         Legal, 0, keepStridesRolled(R.M)),
    PASS("separate-initialisers", "Splits the declarations that a jump of C++ may not pass",
         Legal, 0, separateInitialisers(R.M)),
  };
#undef PASS
  // clang-format on
  return All;
}

} // namespace offloadcc
