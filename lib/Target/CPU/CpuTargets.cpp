#include "../BuiltinTargets.h"
#include "../Printer/Contents.h"
#include "../TargetPasses.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/IR/Text.h"
#include "offloadcc/Target/Printer.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// In expression nodes: more code than is worth compiling three times.
constexpr size_t MaxSizeForSse2 = 2000;

bool isLarge(const Module &M) {
  size_t Size = 0;
  for (const Function *F : reachableFunctions(M.Roots))
    Size += sizeOf(F->Body);
  return Size > MaxSizeForSse2;
}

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

/// A loop whose count differs between lanes asks whether any is left, and one
/// may end in a partial group.
bool usesMasks(const Module &M) {
  return any_of(reachableFunctions(M.Roots), [](const Function *F) {
    return anyExpr(F->Body, [](const Expr *E) {
      return E->Is == Intrinsic::Any || E->Is == Intrinsic::FirstLanes;
    });
  });
}

/// One form of the code for a CPU. Any but the first is strict, or for AVX2.
struct Version {
  TargetOptions Options;
  FloatRules Floats;
  std::unique_ptr<Module> IR = nullptr;
  /// It serves only unusual callers and old CPUs.
  bool IsRare = false;

  bool isStrict() const { return Options.Vectors.Strict; }
  /// Ends the symbols and the file's name of any but the first.
  StringRef suffix() const { return isStrict() ? "strict" : "avx2"; }
};

/// Has each variant of the first version call its twin in `Other` instead, if
/// the condition of that version holds.
void handCallsOn(Module &First, bool IsStrict, const Version &Other) {
  Builder B(First);
  const Type *Bool = B.Types.boolType();
  const Expr *Unusual = B.intrinsic(Intrinsic::HasUnusualFloats, Bool);
  const Expr *When =
      Other.isStrict() ? Unusual : B.intrinsic(Intrinsic::HasAvx2, Bool);
  if (IsStrict)
    When = B.binary(Op::LogicalAnd, When, B.negation(Unusual));
  StringMap<Function *> Variants;
  for (Function *Variant : First.Roots)
    Variants[Variant->Symbol] = Variant;
  for (Function *Twin : Other.IR->Roots) {
    Function *Variant = Variants.at(Twin->Symbol);
    Twin->Symbol += ("_" + Other.suffix()).str();
    const Expr *Ran = B.intrinsic(
        Intrinsic::HandOn, Bool,
        {B.named(Op::NativeValue, Twin->Symbol, B.Types.voidType()), When,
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
    First.Options.Vectors.MayDiffer = First.Floats.permitsAny();
    std::vector<Version> Others;
    if (!Options.Standalone && !First.isStrict())
      Others = otherVersions(M, First);
    // The remarks are those of the first version that is not rare.
    Report Repeated;
    runPasses(name(), M, *this, First.Options, First.IsRare ? Repeated : Out);

    std::vector<CompanionSource> Companions;
    bool HasMasks = usesMasks(M);
    for (Version &Other : Others) {
      if (Other.isStrict())
        erase_if(Other.IR->Roots, [&](Function *Entry) {
          return !needsStrictVersion(Entry, HasMasks);
        });
      if (Other.isStrict() ? Other.IR->Roots.empty()
                           : !First.IsRare && !usesVectors(M))
        continue;
      runPasses(name(), *Other.IR, *this, Other.Options,
                First.IsRare ? Out : Repeated);
      HasMasks |= usesMasks(*Other.IR);
      handCallsOn(M, First.isStrict(), Other);
      TargetCode Code = print(*Other.IR, Other);
      if (!Other.isStrict())
        append_values(Code.Flags, "-mavx2", "-mfma");
      Companions.push_back({("." + Other.suffix() + extension()).str(),
                            std::move(Code.Source), std::move(Code.Flags),
                            /*HoldsKernels=*/true});
    }
    TargetCode Code = print(M, First);
    Code.Companions = std::move(Companions);
    return Code;
  }

private:
  /// At run time their conditions are tested from the last to the first.
  std::vector<Version> otherVersions(const Module &M, Version &First) const {
    std::vector<Version> Others;
    VectorOptions &Vectors = First.Options.Vectors;
    if (Parallel && Vectors.AnyCpu && Vectors.Architecture == Triple::x86_64 &&
        hasParallelCode(M)) {
      Others.emplace_back(First.Options, First.Floats, copyModule(M))
          .Options.Vectors.Bytes = 32;
      // One strict version then serves old CPUs too.
      if (isLarge(M)) {
        First.IsRare = Vectors.Strict = true;
        return Others;
      }
    }
    // Inactive lanes and speculation by Clang raise exceptions that the program
    // would not, and the vector math library needs rounding to nearest.
    if (computesWithReals(M.Roots))
      Others
          .emplace_back(First.Options, FloatRules(), copyModule(M),
                        /*IsRare=*/true)
          .Options.Vectors.Strict = true;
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
    // Constants that are hoisted over strict code's many branches take
    // quadratic time to give registers to.
    if (V.IsRare && !Options.Unoptimised)
      append_values(Code.Flags, "-O1", "-mllvm", "-disable-machine-licm");
    if (any_of(reachableFunctions(M.Roots),
               [](const Function *F) { return F->InlinedLate; }))
      append_values(Code.Flags, "-DOFFLOADCC_INLINED_LATE=inline", "-mllvm",
                    "-inlinehint-threshold=100000");
    if (M.Wraps) {
      Code.Source +=
          "#ifndef __clang__\n#pragma GCC optimize(\"wrapv\")\n#endif\n\n";
      Code.Flags.emplace_back("-fwrapv");
    }
    if (Options.AnyTypeAliases)
      Code.Flags.emplace_back("-fno-strict-aliasing");
    Code.Source += Printer.finish(Options);
    // LLVM's OpenMP pass looks at the whole module for each function, and has
    // nothing to gain on calls that openmp.h defines.
    if (Parallel)
      append_values(Code.Flags, "-fopenmp", "-include",
                    "offloadcc/device/openmp.h", "-mllvm",
                    "-openmp-opt-disable");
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
