#include "../BuiltinTargets.h"
#include "offloadcc/Target/Printer.h"
#include "offloadcc/Transforms/Output.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// On a CPU all spaces are one, so no function is duplicated for them.
class CpuTarget : public Target {
public:
  explicit CpuTarget(bool Parallel) : Parallel(Parallel) {}

  StringRef name() const override {
    return Parallel ? "cpu_openmp" : "cpu_serial";
  }
  StringRef context() const override { return name(); }
  StringRef format() const override { return "native"; }
  std::string extension() const override { return "." + name().str() + ".c"; }

  TargetCode compile(Module &M, const TargetOptions &Options,
                     Report &Out) const override {
    runPasses(M, {
                     [&] {
                       if (Parallel)
                         removeAbstractions(M);
                     },
                     [&] {
                       Parallel ? parallelise(M, Options.Vectors, Out)
                                : serialiseMaps(M);
                     },
                     [&] { addRoots(M, Options.Standalone); },
                     [&] { passOutput(M); },
                     [&] { settleConstParameters(M); },
                 });

    // The glue has an exported kernel's name too, and is the one to be called
    // if both are linked.
    SourcePrinter Printer(
        {.Function = "static ",
         .InlinedFunction = "static inline __attribute__((always_inline)) ",
         .Kernel = "__attribute__((visibility(\"hidden\"))) ",
         .ExportedKernel = "__attribute__((weak)) ",
         .Prototypes = true,
         .SourceLines = Options.SourceLines});
    Printer.print(M, M.Roots,
                  [&](const Global &) { return Options.Standalone; });
    std::string Body = Printer.finish();

    TargetCode Code;
    Code.Source = supportCode(Options, "device/cpu.h");
    if (StringRef(Body).contains("offloadcc_chunk("))
      Code.Source += supportCode(Options, "device/threads.h");
    if (StringRef(Body).contains("OFFLOADCC_VECTOR("))
      Code.Source += supportCode(Options, "device/vector.h");
    if (Options.Vectors.Exact)
      Code.Source += "#ifdef __clang__\n#pragma STDC FP_CONTRACT OFF\n#else\n"
                     "#pragma GCC optimize(\"fp-contract=off\")\n#endif\n\n";
    if (M.Wraps)
      Code.Source +=
          "#ifndef __clang__\n#pragma GCC optimize(\"wrapv\")\n#endif\n\n";
    Code.Source += Body;
    Code.Flags = {"-fno-math-errno", Options.Vectors.Exact ? "-ffp-contract=off"
                                     : Parallel ? "-ffp-contract=fast"
                                                : "-ffp-contract=on"};
    if (M.Wraps)
      Code.Flags.emplace_back("-fwrapv");
    if (Parallel)
      Code.Flags.emplace_back("-fopenmp");
    return Code;
  }

private:
  void addRoots(Module &M, bool Standalone) const {
    Builder B(M);
    for (Function *Entry : std::exchange(M.Roots, {})) {
      if (Standalone && Entry->Exported) {
        Function *Named = M.Roots.emplace_back(makeExported(B, *Entry));
        SmallVector<const Expr *> Arguments;
        for (Variable *P : Named->Parameters)
          Arguments.push_back(B.use(P));
        Named->Body = B.collect([&] { B.evaluate(B.call(Entry, Arguments)); });
      }
      M.Roots.push_back(makeVariant(M, *Entry, name()));
      Entry->Name += "_on_cpu";
    }
  }

  bool Parallel;
};

} // namespace

void addCpuTargets(TargetRegistry &Registry) {
  Registry.add(std::make_unique<CpuTarget>(/*Parallel=*/false));
  Registry.add(std::make_unique<CpuTarget>(/*Parallel=*/true));
}

} // namespace offloadcc
