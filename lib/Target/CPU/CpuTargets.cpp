#include "../BuiltinTargets.h"
#include "../Printer/Contents.h"
#include "ExactComplex.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Target/Printer.h"
#include "offloadcc/Transforms/Output.h"

using namespace llvm;

namespace offloadcc {
namespace {

bool hasParallelCode(const Module &M) {
  return any_of(reachableFunctions(M.Roots), [](const Function *F) {
    return anyStmt(F->Body,
                   [](const Stmt &S) { return S.K == Stmt::Map || S.Simd; });
  });
}

bool usesVectors(const Module &M) {
  return anyTypeIn(reachableFunctions(M.Roots),
                   [](const Type *T) { return T->isVector(); });
}

bool dividesAmongThreads(const Expr *E) {
  return E->K == Op::Native &&
         (E->Name == "offloadcc_chunk" || E->Name == "offloadcc_begin");
}

/// Each variant of the baseline first offers its call to its twin for AVX2.
void handCallsOn(Module &Baseline, Module &ForAvx2) {
  Builder B(Baseline);
  for (auto [Variant, Twin] : zip_equal(Baseline.Roots, ForAvx2.Roots)) {
    Twin->Symbol += "_avx2";
    const Expr *Ran =
        B.named(Op::Native, "offloadcc_hand_on", B.Types.boolType(),
                {B.named(Op::NativeValue, Twin->Symbol, B.Types.voidType()),
                 B.use(Variant->Parameters[0]), B.use(Variant->Parameters[1])});
    Variant->Body =
        B.collect([&] { B.emitIf(B.negation(Ran), std::move(Variant->Body)); });
  }
}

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

  std::vector<Property> properties() const override {
    if (!Parallel)
      return {};
    return {{.Name = "lanes", .Most = 64, .PowerOfTwo = true}};
  }

  TargetCode compile(Module &M, const TargetOptions &Options,
                     Report &Out) const override {
    bool MayChoose = Parallel && !Options.Standalone &&
                     Options.Vectors.AnyCpu &&
                     Options.Vectors.Architecture == Triple::x86_64;
    std::unique_ptr<Module> ForAvx2 =
        MayChoose && hasParallelCode(M) ? copyModule(M) : nullptr;
    lower(M, Options, Out);
    if (!ForAvx2 || !usesVectors(M))
      return print(M, Options);

    TargetOptions Wider = Options;
    Wider.Vectors.Bytes = 32;
    Report Repeated;
    lower(*ForAvx2, Wider, Repeated);
    runPasses(M, {[&] { handCallsOn(M, *ForAvx2); }});
    TargetCode Code = print(M, Options), Newer = print(*ForAvx2, Wider);
    append_values(Newer.Flags, "-mavx2", "-mfma");
    Code.Companions.push_back({".avx2" + extension(), std::move(Newer.Source),
                               std::move(Newer.Flags)});
    return Code;
  }

private:
  void lower(Module &M, const TargetOptions &Options, Report &Out) const {
    runPasses(M, {
                     [&] {
                       if (Options.Vectors.Exact)
                         useHostsComplexMath(M);
                     },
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
  }

  TargetCode print(Module &M, const TargetOptions &Options) const {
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

    TargetCode Code;
    Code.Source = supportCode(Options, "device/cpu.h");
    std::vector<Function *> Functions = reachableFunctions(M.Roots);
    if (anyExprIn(Functions, dividesAmongThreads))
      Code.Source += supportCode(Options, "device/threads.h");
    if (usesVectors(M))
      Code.Source += supportCode(Options, "device/vector.h");
    if (anyExprIn(Functions, isHostsComplexMath))
      Code.Source += supportCode(Options, "device/exact_complex.h");
    if (Options.Vectors.Exact)
      Code.Source += "#ifdef __clang__\n#pragma STDC FP_CONTRACT OFF\n#else\n"
                     "#pragma GCC optimize(\"fp-contract=off\")\n#endif\n\n";
    // With this Clang also fuses a product that is used twice.
    else if (Parallel)
      Code.Source +=
          "#ifdef __clang__\n#pragma STDC FP_CONTRACT ON\n#endif\n\n";
    if (M.Wraps)
      Code.Source +=
          "#ifndef __clang__\n#pragma GCC optimize(\"wrapv\")\n#endif\n\n";
    Code.Source += Printer.finish();
    Code.Flags = {"-fno-math-errno", Options.Vectors.Exact ? "-ffp-contract=off"
                                     : Parallel ? "-ffp-contract=fast"
                                                : "-ffp-contract=on"};
    if (M.Wraps)
      Code.Flags.emplace_back("-fwrapv");
    if (Parallel)
      append_values(Code.Flags, "-fopenmp", "-include",
                    Options.Headers + "/offloadcc/device/openmp.h");
    return Code;
  }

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
