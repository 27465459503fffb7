#include "../BuiltinTargets.h"
#include "offloadcc/IR/Text.h"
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

  std::vector<Property> properties() const override {
    if (!Parallel)
      return {};
    return {{.Name = "lanes", .Most = 64, .PowerOfTwo = true}};
  }

  TargetCode compile(Module &M, const TargetOptions &Options,
                     Report &Out) const override {
    if (!Parallel || Options.Standalone || !Options.Vectors.AnyCpu ||
        Options.Vectors.Architecture != Triple::x86_64)
      return compileFor(M, Options, Out, Version::Only);
    TargetOptions ForNewer = Options;
    ForNewer.Vectors.Bytes = 32;
    Report Repeated;
    TargetCode Newer =
        compileFor(*copyModule(M), ForNewer, Repeated, Version::Avx2);
    if (!StringRef(Newer.Source).contains(UsesVectors))
      return compileFor(M, Options, Out, Version::Only);
    TargetCode Code = compileFor(M, Options, Out, Version::Baseline);
    append_range(Newer.Flags, ArrayRef<std::string>{"-mavx2", "-mfma"});
    Code.Companions.push_back({".avx2" + extension(), std::move(Newer.Source),
                               std::move(Newer.Flags)});
    return Code;
  }

private:
  /// The baseline hands each call on to the version for AVX2, if the CPU can
  /// run that.
  enum class Version : uint8_t { Only, Baseline, Avx2 };
  static constexpr StringLiteral UsesVectors = "OFFLOADCC_VECTOR(";

  TargetCode compileFor(Module &M, const TargetOptions &Options, Report &Out,
                        Version Which) const {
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
                     [&] { chooseByCpu(M, Which); },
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
    if (StringRef(Body).contains("offloadcc_chunk(") ||
        StringRef(Body).contains("offloadcc_begin("))
      Code.Source += supportCode(Options, "device/threads.h");
    if (StringRef(Body).contains(UsesVectors))
      Code.Source += supportCode(Options, "device/vector.h");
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

  static void chooseByCpu(Module &M, Version Which) {
    if (Which == Version::Only)
      return;
    Builder B(M);
    for (Function *Variant : M.Roots) {
      std::string Newer = Variant->Symbol + "_avx2";
      if (Which == Version::Avx2) {
        Variant->Symbol = Newer;
        continue;
      }
      const Expr *Ran = B.named(
          Op::Native, "offloadcc_hand_on", B.Types.boolType(),
          {B.named(Op::NativeValue, Newer, B.Types.voidType()),
           B.use(Variant->Parameters[0]), B.use(Variant->Parameters[1])});
      Variant->Body = B.collect(
          [&] { B.emitIf(B.negation(Ran), std::move(Variant->Body)); });
    }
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
