#include "../BuiltinTargets.h"
#include "../Printer/Contents.h"
#include "../TargetPasses.h"
#include "offloadcc/Analysis/Features.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/Target/GpuPipeline.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Such as `uchar`, `float4`, `double2x2` and `image2d_t`.
bool isOpenCLType(StringRef Name) {
  if (Name.consume_front("image"))
    return Name.find_first_of("123") == 0 && Name.ends_with("_t");
  auto [Vector, Columns] = Name.split('x');
  StringRef Scalar = Vector.take_until(isDigit);
  return is_contained({"char", "uchar", "short", "ushort", "int", "uint",
                       "long", "ulong", "float", "double", "half", "quad",
                       "bool"},
                      Scalar) &&
         is_contained({"", "2", "3", "4", "8", "16"},
                      Vector.substr(Scalar.size())) &&
         !Name.ends_with("x") && all_of(Columns, isDigit);
}

bool isInOpenCLFamily(StringRef Name) {
  constexpr StringLiteral List =
      "as_ convert_ atom_ atomic_ native_ half_ fast_ cl_ cles_ clk_ CLK_ "
      "async_work_group_ work_group_ sub_group_ memory_ intel_ amd_ pocl_ "
      "vload vstore read_image write_image get_image read_pipe write_pipe "
      "get_pipe get_work get_global get_local get_group get_num get_sub "
      "get_max get_enqueued get_fence get_kernel get_default reserve_read_pipe "
      "reserve_write_pipe commit_read_pipe commit_write_pipe";
  static const auto Prefixes = to_vector(split(List, ' '));
  return any_of(Prefixes,
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// The keywords, types and built-in functions of OpenCL C, up to version 3.0.
/// An implementation may define any of them as a macro.
bool isReservedInOpenCL(StringRef Name) {
  constexpr StringLiteral List =
      "global local constant private generic kernel read_only write_only "
      "read_write uniform pipe complex imaginary vec_step kernel_exec size_t "
      "ptrdiff_t sampler_t dev_sampler_t dev_image_t event_t queue_t ndrange_t "
      "reserve_id_t barrier mem_fence read_mem_fence write_mem_fence prefetch "
      "wait_group_events to_global to_local to_private enqueue_kernel "
      "enqueue_marker retain_event release_event create_user_event "
      "is_valid_event is_valid_reserve_id set_user_event_status "
      "capture_event_profiling_info abs abs_diff add_sat sub_sat hadd rhadd "
      "clamp clz ctz mad mad24 mad_hi mad_sat max min mul24 mul_hi popcount "
      "rotate upsample bit_reverse bitfield_insert degrees radians mix step "
      "smoothstep sign cross dot distance length normalize any all select "
      "bitselect shuffle shuffle2 isequal isnotequal isgreater isgreaterequal "
      "isless islessequal islessgreater isfinite isinf isnan isnormal "
      "isordered isunordered signbit acospi asinpi atanpi atan2pi cospi sinpi "
      "tanpi fract frexp lgamma_r maxmag minmag modf nan pown powr remquo "
      "rootn rsqrt sincos dot_acc_sat";
  static const StringSet<> Words(from_range, split(List, ' '));
  return Words.contains(Name) || isOpenCLType(Name) || isInOpenCLFamily(Name);
}

/// A device that lacks doubles cannot even parse their name. Code that computes
/// nothing in that type can still hold it, as a field that it never reads.
bool onlyHoldsDoubles(const Module &M) {
  return none_of(M.Roots,
                 [](Function *Root) {
                   return featuresOf(Root).contains("fp64");
                 }) &&
         anyTypeIn(kernelCode(M),
                   [](const Type *T) { return T->isFloat() && T->Bits == 64; });
}

/// An access through a tagged pointer names only the scalar's type, so the
/// device's compiler cannot see that it is to a member of a union.
bool hidesUnions(const Module &M) {
  std::vector<Function *> Functions = kernelCode(M);
  return anyTypeIn(Functions, [](const Type *T) { return T->Union; }) &&
         anyTypeIn(Functions,
                   [](const Type *T) { return T->isPointerTo(Space::Tagged); });
}

/// Intel's CPU driver interleaves the private memory of the work-items that it
/// vectorises, which breaks arithmetic on its addresses. It leaves a kernel
/// alone that claims to use vectors already.
StringRef kernelSpecifiers(const Module &M) {
  auto Tags = [](const Expr *E) {
    return E->K == Op::Cast && E->operand(0)->Ty->isPointerTo(Space::Private) &&
           !E->Ty->isBool() && !E->Ty->isPointerTo(Space::Private);
  };
  bool TagsPrivate = any_of(
      kernelCode(M), [&](const Function *F) { return anyExpr(F->Body, Tags); });
  return TagsPrivate ? "__kernel __attribute__((vec_type_hint(int4))) "
                     : "__kernel ";
}

class OpenCLTarget : public Target {
public:
  StringRef name() const override { return "opencl"; }
  StringRef context() const override { return name(); }
  StringRef format() const override { return "opencl-c"; }
  std::string extension() const override { return ".cl"; }
  bool splits() const override { return true; }
  std::vector<std::string> flagsFor(bool Unoptimised,
                                    bool Debug) const override {
    std::vector<std::string> Flags;
    if (Unoptimised)
      Flags.emplace_back("-cl-opt-disable");
    if (Debug)
      Flags.emplace_back("-g");
    return Flags;
  }
  std::vector<Property> properties() const override {
    return {{.Name = "group_size", .Most = 1024}};
  }

  Abilities abilities() const override {
    return {.LongDouble = false,
            .VariableArrays = false,
            .OpenMP = false,
            .BesselFunctions = false,
            // A device need take only 1,024 bytes of arguments.
            .MostArguments = 128,
            .FusedMultiplyAdd = true,
            .ReadsLongDouble = true,
            .Groups = {.Largest = 256}};
  }

  TargetCode compile(Module &M, const TargetOptions &Options,
                     Report &Out) const override {
    TargetCode Code;
    Code.Flags = {"-cl-std=CL1.2", "-w"};
    bool FusesFreely =
        floatRulesOf(M.Roots, Options.Vectors.Exact).FuseAnywhere;
    legaliseForGpu(M, *this, abilities(), Options, Code, Out, name());
    recordPrivateMemory(M, Code);
    Code.Source = supportCode(Options, "device/opencl.cl");
    if (!Options.Standalone && onlyHoldsDoubles(M))
      Code.Source += "#ifndef cl_khr_fp64\n#define double ulong\n#endif\n\n";
    // Frames of all types follow each other in the same bytes of a stack.
    if (Options.AnyTypeAliases || hidesUnions(M) ||
        Code.Properties.contains("recursive"))
      Code.Source += supportCode(Options, "device/any_alias.cl");
    if (!FusesFreely)
      Code.Source += "#pragma OPENCL FP_CONTRACT OFF\n\n";
    // PoCL 3.1 drops the calls of a static function that reaches printf, unless
    // it is inlined. Only emitted source has a real printf.
    bool Prints = !functionsReaching(M.Roots, Stmt::Print).empty();
    StringRef Specifiers = kernelSpecifiers(M);
    Code.Source += printKernels(
        M,
        {.IsReserved = isReservedInOpenCL,
         .Outer = "__global ",
         .Constant = "__constant ",
         .Shared = "__local ",
         .SharedVariable = "__local ",
         .ConstantVariable = "__constant ",
         .Function = Prints ? "" : "static ",
         .InlinedFunction = Prints ? "" : "static inline ",
         .Kernel = Specifiers,
         .ExportedKernel = Specifiers,
         .OverloadedMath = true,
         .SpellsWrapping = true,
         .PlainLongFormats = true,
         .HalvesAreBits = true,
         .PairsWords = true,
         // PoCL 3.1 crashes if a kernel's `__local` variable gets
         // into a function that is left.
         .SharingFunction = "static inline __attribute__((always_inline)) "},
        Options);
    return Code;
  }
};

} // namespace

void addOpenCLTarget(TargetRegistry &Registry) {
  Registry.add(std::make_unique<OpenCLTarget>());
}

} // namespace offloadcc
