#include "../BuiltinTargets.h"
#include "../Printer/Contents.h"
#include "../TargetPasses.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/Target/GpuPipeline.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The code stands in a namespace, which hides CUDA's other names. These it
/// uses itself, or are macros in the headers that nvcc includes.
bool isReservedInCuda(StringRef Name) {
  return Name.starts_with("cuda") ||
         is_contained(
             {"threadIdx", "blockIdx",  "blockDim",         "gridDim",
              "warpSize",  "atomicAdd", "atomicCAS",        "stdin",
              "stdout",    "stderr",    "math_errhandling", "offsetof",
              "alloca",    "isascii",   "toascii",          "issubnormal",
              "strdupa",   "strndupa",  "P_tmpdir",         "L_tmpnam",
              "L_ctermid", "L_cuserid", "toascii_l",        "assert_perror"},
             Name) ||
         (Name.starts_with("M_") || Name.starts_with("hto") ||
          Name.ends_with("toh") ||
          (Name.starts_with("is") && Name.ends_with("_l")));
}

/// The functions with C linkage that CUDA declares beyond <math.h>, and those
/// of the C library that make likely names for a kernel.
bool isTakenInCuda(StringRef Name) {
  static const Regex Taken("^((u|ll|ull)?(min|max)|l*(abs|div)|clock(64)?|"
                           "malloc|free|time|exit|index|remove|rename|"
                           "select|random|rand|system|qsort|difftime|(r?norm(["
                           "34]d)?|r(sqrt|cbrt|hypot)|(sin|cos|sincos)pi|"
                           "erfc?inv|erfcx|normcdf(inv)?|fdivide|cyl_bessel_i["
                           "01]|gamma|finite|drem|scalbl?n|frexp|modf|remquo|"
                           "nearbyint|l+(rint|round)|nan|significand)f?)$");
  return Taken.match(Name);
}

class CudaTarget : public Target {
public:
  StringRef name() const override { return "cuda"; }
  StringRef context() const override { return name(); }
  StringRef format() const override { return "cuda-c"; }
  std::string extension() const override { return ".cu"; }
  bool splits() const override { return true; }
  std::vector<std::string> flagsFor(bool Unoptimised,
                                    bool Debug) const override {
    // This is the only way to turn off every NVRTC's optimiser.
    if (Unoptimised)
      return {"--device-debug"};
    if (Debug)
      return {"--generate-line-info"};
    return {};
  }
  std::vector<Property> properties() const override {
    return {{.Name = "group_size", .Most = 1024}};
  }

  Abilities abilities() const override {
    return {.LongDouble = false,
            .VariableArrays = false,
            .OpenMP = false,
            // Before CUDA 12.1, arguments can take only 4,096 bytes.
            .MostArguments = 256,
            .FusedMultiplyAdd = true,
            .ReadsLongDouble = true,
            .Groups = {.Largest = 256, .Warp = 32}};
  }

  TargetCode compile(Module &M, const TargetOptions &Options,
                     Report &Out) const override {
    TargetCode Code;
    Code.Flags = {"--std=c++17", "-w"};
    if (!floatRulesOf(M.Roots, Options.Vectors.Exact).FuseAnywhere)
      Code.Flags.emplace_back("--fmad=false");
    legaliseForGpu(M, *this, abilities(), Options, Code, Out, name());
    if (!recursiveFunctions(M.Roots).empty())
      Code.Properties["recursive"] = "1";
    std::vector<Function *> Functions = kernelCode(M);
    // NVRTC before 11.5 refuses this option.
    if (anyTypeIn(Functions, [](const Type *T) { return T->Bits > 64; }))
      Code.Flags.emplace_back("--device-int128");
    // Only nvcc needs the header, and only NVRTC lacks it.
    if (!functionsReaching(Functions, Stmt::Print).empty())
      Code.Source = "#ifdef __NVCC__\n#include <stdio.h>\n#endif\n\n";
    Code.Source += "namespace offloadcc_device {\n\n" +
                   supportCode(Options, "device/cuda.cuh");
    auto PlaceConstant = [Chosen =
                              tablesForConstantMemory(M)](const Global &G) {
      return Chosen.contains(&G) ? "static __constant__ const "
                                 : "static __device__ const ";
    };
    Code.Source +=
        printKernels(M,
                     {.IsReserved = isReservedInCuda,
                      .IsTakenSymbol = isTakenInCuda,
                      .Restrict = "__restrict__",
                      .SharedVariable = "__shared__ ",
                      .PlaceConstant = PlaceConstant,
                      .Function = "static __device__ ",
                      .InlinedFunction = "static __device__ __forceinline__ ",
                      .Kernel = "extern \"C\" __global__ ",
                      .ExportedKernel = "extern \"C\" __global__ ",
                      .Cxx = true,
                      .SpellsWrapping = true,
                      .HalvesAreBits = true},
                     Options);
    Code.Source += "} // namespace offloadcc_device\n";
    return Code;
  }
};

} // namespace

void leaveOddConstantsToHost(Module &M) {
  for (Global *G : reachableGlobals(reachableFunctions(M.Roots)))
    G->Constant =
        G->Constant && !anyExpr(G->Init, [](const Expr *E) {
          return E->K == Op::Float ? !E->asFloat().isFinite() : E->Member != 0;
        });
}

void separateInitialisers(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    if (contains(F->Body, Stmt::Label))
      expand(B, F->Body, [&](Stmt S) {
        if (S.K != Stmt::Declare || S.Operands.empty()) {
          B.emit(std::move(S));
          return;
        }
        B.declare(S.Var);
        B.assign(B.use(S.Var), S.operand(0));
      });
}

void addCudaTarget(TargetRegistry &Registry) {
  Registry.add(std::make_unique<CudaTarget>());
}

} // namespace offloadcc
