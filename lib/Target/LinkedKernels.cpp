#include "Printer/Contents.h"
#include "TargetPasses.h"
#include "offloadcc/Target/GpuPipeline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offloadcc {

static void takeArgumentsByAddress(Builder &B, Function &Kernel) {
  const Type *Address = B.Types.pointer(B.Types.voidType(), Space::Private);
  Variable *List =
      B.variable("arguments", B.Types.pointer(Address, Space::Private));
  Kernel.Body = B.collect([&] {
    for (auto [I, P] : enumerate(drop_begin(Kernel.Parameters))) {
      const Expr *Given =
          B.deref(B.offset(B.use(List), B.i64(static_cast<int64_t>(I))));
      B.declare(P,
                B.deref(B.cast(Given, B.Types.pointer(P->Ty, Space::Private))));
    }
    B.emit(std::move(Kernel.Body));
  });
  Kernel.Parameters = {Kernel.Parameters.front(), List};
}

void takeArgumentsByAddress(Module &M) {
  Builder B(M);
  for (Function *Kernel : launchedKernels(M))
    takeArgumentsByAddress(B, *Kernel);
}

TargetCode compileLinkedKernels(Module &M, const Target &T,
                                const TargetOptions &Options, Report &Out) {
  TargetCode Code;
  legaliseForGpu(M, T, T.abilities(), Options, Code, Out, "linked-c");
  std::string Starters, List;
  for (const Function *F : launchedKernels(M)) {
    Starters += "OFFLOADCC_STARTER(" + F->Symbol + ")\n";
    List += "    OFFLOADCC_KERNEL(" + F->Symbol + "),\n";
  }
  Code.Source = supportCode(Options, "device.h") +
                supportCode(Options, "device/linked.h") +
                printKernels(M,
                             {.InlinedFunction = "static inline ",
                              .Kernel = "static ",
                              .ExportedKernel = "__attribute__((weak)) ",
                              .Prototypes = true,
                              .SourceLines = Options.SourceLines},
                             Options) +
                Starters +
                "static const offloadcc_kernel offloadcc_kernel_list[] = {\n" +
                List + "    {0, 0}};\n";
  // The arena is bytes that kernels read as any type.
  Code.Flags = {"-fno-math-errno", "-fno-strict-aliasing"};
  if (M.Wraps)
    Code.Flags.emplace_back("-fwrapv");
  return Code;
}

void announceLinkedKernels(const Target &T, TargetCode &Code) {
  std::string Name = Code.Properties["linked"] =
      utohexstr(xxh3_64bits(join(Code.Flags, " ") + Code.Source));
  Code.Source += "OFFLOADCC_KERNELS(" + quoted(Name) + ");\n";
  Code.Companions.push_back(
      {T.extension(), Code.Source, Code.Flags, /*HoldsKernels=*/true});
}

} // namespace offloadcc
