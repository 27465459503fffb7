#include "GpuPipeline.h"
#include "Restrict.h"
#include "StridedLoops.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The keywords, types and built-in functions of OpenCL C, up to version 3.0.
/// An implementation may define any of them as a macro.
bool isReservedInOpenCL(StringRef Name) {
  static const Regex Families("^((u?(char|short|int|long)|float|double|half|"
                              "quad|bool)(2|3|4|8|16)?(x[0-9]+)?|"
                              "(as|convert|atom|atomic|native|half|fast|cl|clk|"
                              "async_work_group|work_group|sub_group|"
                              "memory|intel|amd|pocl)_.*|v(load|store).*|(read|"
                              "write|get)_(image|pipe).*|"
                              "get_(work|global|local|group|num|sub|max|"
                              "enqueued|fence|kernel|default).*|"
                              "(reserve|commit)_.*pipe|image[123]d.*_t)$");
  static const StringSet<> Words = [] {
    SmallVector<StringRef> List;
    SplitString("global local constant private generic kernel read_only "
                "write_only read_write uniform "
                "pipe complex imaginary vec_step kernel_exec size_t ptrdiff_t "
                "sampler_t event_t queue_t "
                "ndrange_t reserve_id_t barrier mem_fence read_mem_fence "
                "write_mem_fence prefetch "
                "wait_group_events to_global to_local to_private "
                "enqueue_kernel enqueue_marker "
                "retain_event release_event create_user_event is_valid_event "
                "is_valid_reserve_id "
                "set_user_event_status capture_event_profiling_info abs "
                "abs_diff add_sat sub_sat hadd "
                "rhadd clamp clz ctz mad mad24 mad_hi mad_sat max min mul24 "
                "mul_hi popcount rotate "
                "upsample bit_reverse bitfield_insert degrees radians mix step "
                "smoothstep sign cross dot "
                "distance length normalize any all select bitselect shuffle "
                "shuffle2 isequal isnotequal "
                "isgreater isgreaterequal isless islessequal islessgreater "
                "isfinite isinf isnan isnormal "
                "isordered isunordered signbit acospi asinpi atanpi atan2pi "
                "cospi sinpi tanpi fract frexp "
                "lgamma_r maxmag minmag modf nan pown powr remquo rootn rsqrt "
                "sincos dot_acc_sat",
                List);
    return StringSet<>(from_range, List);
  }();
  return Words.contains(Name) || Families.match(Name);
}

bool usesDouble(const Module &M) {
  return any_of(reachableFunctions(M.Roots), [](const Function *F) {
    return F->Role != Function::Host && anyExpr(F->Body, [](const Expr *E) {
             return E->Ty->isFloat() && E->Ty->Bits == 64;
           });
  });
}

class OpenCLTarget : public Target {
public:
  StringRef name() const override { return "opencl"; }
  StringRef context() const override { return name(); }
  StringRef format() const override { return "opencl-c"; }
  std::string extension() const override { return ".cl"; }

  TargetCode compile(Module &M, const TargetOptions &Options,
                     Report &Out) const override {
    TargetCode Code;
    Code.Flags = {"-cl-std=CL1.2", "-w"};
    Code.Messages = legaliseForGpu(M, *this,
                                   {.Recursion = false,
                                    .LongDouble = false,
                                    .Int128 = false,
                                    .VariableArrays = false,
                                    .OpenMP = false,
                                    .BesselFunctions = false},
                                   Options, Out);
    runPasses(M, {
                     [&] { dropUntraceableRestricts(M); },
                     [&] { addKernelsWithoutStride(M, Code); },
                 });
    if (usesDouble(M))
      Code.Properties["doubles"] = "1";
    Code.Source = supportCode(Options, "device/opencl.cl");
    if (Options.Vectors.Exact)
      Code.Source += "#pragma OPENCL FP_CONTRACT OFF\n\n";
    Code.Source += printKernels(M,
                                {.IsReserved = isReservedInOpenCL,
                                 .Outer = "__global ",
                                 .Constant = "__constant ",
                                 .Shared = "__local ",
                                 .SharedVariable = "__local ",
                                 .ConstantVariable = "__constant ",
                                 .InlinedFunction = "static inline ",
                                 .Kernel = "__kernel ",
                                 .ExportedKernel = "__kernel ",
                                 .OverloadedMath = true,
                                 .SpellsWrapping = true,
                                 .PlainLongFormats = true},
                                Options);
    return Code;
  }
};

} // namespace

void addOpenCLTarget(TargetRegistry &Registry) {
  Registry.add(std::make_unique<OpenCLTarget>());
}

} // namespace offloadcc
