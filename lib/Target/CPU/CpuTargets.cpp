#include "../BuiltinTargets.h"
#include "../Printer/Contents.h"
#include "../TargetPasses.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Target/Printer.h"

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

/// A loop whose count differs between lanes asks whether any is left.
bool usesMasks(const Module &M) {
  return any_of(reachableFunctions(M.Roots), [](const Function *F) {
    return anyExpr(F->Body,
                   [](const Expr *E) { return E->Is == Intrinsic::Any; });
  });
}

/// One form of the code for a CPU.
struct Version {
  /// Ends the symbols and the file's name of any but the first.
  StringRef Suffix;
  /// When the first hands its calls on to this one.
  Intrinsic When = Intrinsic::None;
  TargetOptions Options;
  FloatRules Floats;
  std::unique_ptr<Module> IR = nullptr;
};

/// Has each variant of the first version call its twin in `Other` instead, if
/// the condition of that version holds.
void handCallsOn(Module &First, const Version &Other) {
  Builder B(First);
  StringMap<Function *> Variants;
  for (Function *Variant : First.Roots)
    Variants[Variant->Symbol] = Variant;
  for (Function *Twin : Other.IR->Roots) {
    Function *Variant = Variants.at(Twin->Symbol);
    Twin->Symbol += ("_" + Other.Suffix).str();
    const Type *Bool = B.Types.boolType();
    const Expr *Ran = B.intrinsic(
        Intrinsic::HandOn, Bool,
        {B.named(Op::NativeValue, Twin->Symbol, B.Types.voidType()),
         B.intrinsic(Other.When, Bool), B.use(Variant->Parameters[0]),
         B.use(Variant->Parameters[1])});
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

  bool runsInOrder() const override { return !Parallel; }
  std::vector<Property> properties() const override {
    if (!Parallel)
      return {};
    return {{.Name = "lanes", .Most = 64, .PowerOfTwo = true}};
  }

  TargetCode compile(Module &M, const TargetOptions &Options,
                     Report &Out) const override {
    Version First{.Options = Options,
                  .Floats = floatRulesOf(M.Roots, Options.Vectors.Exact)};
    // Source that stands alone has no second version to turn to.
    First.Options.Vectors.Strict =
        First.Floats.SeesExceptions ||
        (Options.Standalone && First.Floats.ChangesRounding);
    std::vector<Version> Others;
    if (!Options.Standalone && !First.Options.Vectors.Strict)
      Others = otherVersions(M, First);
    runPasses(name(), M, *this, First.Options, Out);

    std::vector<CompanionSource> Companions;
    bool HasMasks = usesMasks(M);
    for (Version &Other : Others) {
      bool IsStrict = Other.Options.Vectors.Strict;
      if (IsStrict)
        erase_if(Other.IR->Roots, [&](Function *Entry) {
          return !needsStrictVersion(Entry, HasMasks);
        });
      if (IsStrict ? Other.IR->Roots.empty() : !usesVectors(M))
        continue;
      Report Repeated;
      runPasses(name(), *Other.IR, *this, Other.Options, Repeated);
      HasMasks |= usesMasks(*Other.IR);
      handCallsOn(M, Other);
      TargetCode Code = print(*Other.IR, Other);
      // Constants that are hoisted over strict code's many branches take
      // quadratic time to give registers to.
      if (IsStrict)
        append_values(Code.Flags, "-mllvm", "-disable-machine-licm");
      else
        append_values(Code.Flags, "-mavx2", "-mfma");
      Companions.push_back({("." + Other.Suffix + extension()).str(),
                            std::move(Code.Source), std::move(Code.Flags)});
    }
    TargetCode Code = print(M, First);
    Code.Companions = std::move(Companions);
    return Code;
  }

private:
  /// At run time their conditions are tested from the last to the first.
  std::vector<Version> otherVersions(const Module &M,
                                     const Version &First) const {
    std::vector<Version> Others;
    const VectorOptions &Vectors = First.Options.Vectors;
    if (Parallel && Vectors.AnyCpu && Vectors.Architecture == Triple::x86_64 &&
        hasParallelCode(M)) {
      Version &Wider =
          Others.emplace_back("avx2", Intrinsic::HasAvx2, First.Options,
                              First.Floats, copyModule(M));
      Wider.Options.Vectors.Bytes = 32;
    }
    // Inactive lanes and speculation by Clang raise exceptions that the program
    // would not, and the vector math library needs rounding to nearest.
    if (computesWithReals(M.Roots)) {
      Version &Strict =
          Others.emplace_back("strict", Intrinsic::HasUnusualFloats,
                              First.Options, FloatRules(), copyModule(M));
      Strict.Options.Vectors.Strict = true;
    }
    return Others;
  }

  TargetCode print(Module &M, const Version &V) const {
    const TargetOptions &Options = V.Options;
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
    Code.Flags = {"-fno-math-errno"};
    if (Options.Vectors.Strict || !V.Floats.FuseAnywhere)
      Code.Source += supportCode(Options, "device/unfused.h");
    if (Options.Vectors.Strict) {
      Code.Source += supportCode(Options, "device/strict.h");
    } else {
#define PERMISSION(Rule, Word, Option)                                         \
  if (V.Floats.Rule)                                                           \
    Code.Flags.emplace_back(Option);
#include "offloadcc/IR/FloatRules.def"
    }
    if (M.Wraps) {
      Code.Source +=
          "#ifndef __clang__\n#pragma GCC optimize(\"wrapv\")\n#endif\n\n";
      Code.Flags.emplace_back("-fwrapv");
    }
    Code.Source += Printer.finish(Options);
    if (Parallel)
      append_values(Code.Flags, "-fopenmp", "-include",
                    "offloadcc/device/openmp.h");
    return Code;
  }

  bool Parallel;
};

} // namespace

void addCpuTargets(TargetRegistry &Registry) {
  Registry.add(std::make_unique<CpuTarget>(/*Parallel=*/false));
  Registry.add(std::make_unique<CpuTarget>(/*Parallel=*/true));
}

} // namespace offloadcc
