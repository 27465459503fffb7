// Each target's passes in order, and how they are run.

#include "offloadcc/Target/Pipeline.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/IR/Verifier.h"

using namespace llvm;

namespace offloadcc {

ArrayRef<Pipeline> allPipelines() {
  // clang-format off
  static const Pipeline All[] = {
      // The errors of the language, which are the same for every target.
      {"check-entries", {"check-offers", "call-host", "choose-throws", "devirtualise", "report-refusals",
                         "check-limits", "take-settings", "check-spaces", "serialise-inner-maps",
                         "locate-failures", "join-prints", "privatise", "fold-long-doubles"}},
      // These run for every target, before its own list.
      {"schedule", {"check-maps", "serialise-in-order-maps", "repeat-selections",
                    "apply-schedule"}},
      {"check", {"check-entries", "check-maps", "serialise-in-order-maps"}},

      {"cpu_serial", {"decline-offers", "contract", "use-hosts-complex-math", "serialise-maps",
                      "add-variants", "pass-output", "settle-const"}},
      {"cpu_openmp", {"decline-offers", "contract", "use-hosts-complex-math", "simplify",
                      "narrow-conversions", "parallelise",
                      "set-fallbacks-aside", "wrap-lane-macros", "split-long-functions",
                      "share-bounds", "add-variants", "pass-output", "settle-const"}},
      {"parallelise", {"offer-inner-loops", "check-loops", "defer-atomics", "spread"}},

      // Any device that has its own memory. IR is saved between these two.
      {"plan-launches", {"limit-constants", "defer-atomics", "share-rows", "lower-maps",
                         "allocate-variable-arrays", "split-launches",
                         "add-transfers", "prune-transfers"}, /*DoneIf=*/Constructs::Launch},
      {"lower-launches", {"lower-kernels", "finish-kernels"}},
      {"lower-kernels", {"contract", "dispatch-maps", "lower-allocations", "lower-prints",
                         "duplicate", "lower-addresses", "cache-updates"}},
      {"finish-kernels", {"lower-failures", "pass-arena", "lower-transfers", "share-bounds",
                          "settle-const"}},
      {"any-device", {"check-requirements", "plan-launches", "lower-launches"}},

      {"opencl", {"check-requirements", "plan-launches", "keep-access-order", "lower-kernels",
                  "lower-recursion", "finish-kernels", "widen-floats", "lower-halves", "lower-int128",
                  "drop-restricts", "spill-arguments", "disguise-bools",
                  "add-kernels-without-stride", "guard-whole-groups", "join-tables",
                  "settle-opencl-math"}},
      {"cuda", {"leave-odd-constants", "any-device", "lower-halves",
                "drop-restricts", "spill-arguments",
                "add-kernels-without-stride", "narrow-threads", "pass-pointers-directly",
                "keep-strides-rolled", "separate-initialisers"}},
      {"linked-c", {"any-device", "take-arguments-by-address"}},
  };
  // clang-format on
  return All;
}

/// `Present` describes the module before, and then after.
static Error run(StringRef Name, PassRun &Run, Constructs &Present) {
  auto IsIt = [&](const auto &Each) { return Each.Name == Name; };
  if (const auto *List = find_if(allPipelines(), IsIt);
      List != allPipelines().end()) {
    if (Present.Bits & List->DoneIf)
      return Error::success();
    for (StringRef Step : List->Steps)
      if (Error E = run(Step, Run, Present))
        return E;
    return Error::success();
  }
  const Pass *P = find_if(allPasses(), IsIt);
  if (P == allPasses().end())
    return createStringError("unknown pass '" + Name +
                             "'; --list-passes shows them all");
  if (StringRef What = Present.describeAny(P->Refuses); !What.empty())
    return createStringError("the pass '" + Name +
                             "' cannot take IR that holds " + What);
  P->Run(Run);
  if (Error E = verify(Run.M, &(Present = {})))
    return createStringError("after the pass '" + Name +
                             "': " + toString(std::move(E)));
  if (StringRef What = Present.describeAny(P->Removes); !What.empty())
    return createStringError("the pass '" + Name + "' has left " + What);
  if (raw_ostream *Out = Run.Options.PrintAfterEachPass)
    *Out << "; after " << Name << '\n' << writeModule(Run.M);
  return Error::success();
}

Error tryPasses(StringRef Name, PassRun &Run) {
  Constructs Present;
  if (Error E = verify(Run.M, &Present))
    return E;
  return run(Name, Run, Present);
}

void runPasses(StringRef Name, PassRun &Run) {
  if (Error E = tryPasses(Name, Run))
    reportFatalUsageError("internal error: " + Twine(toString(std::move(E))));
}

void runPasses(StringRef Name, Module &M, const Target &T,
               const TargetOptions &Options, Report &Out) {
  PassRun Run{M, T, Options, Out};
  runPasses(Name, Run);
}

} // namespace offloadcc
