#include "offloadcc/Target/GpuPipeline.h"
#include "Printer/Contents.h"
#include "TargetPasses.h"

using namespace llvm;

namespace offloadcc {

void limitConstants(Module &M, uint64_t Limit) {
  SmallVector<Global *, 0> Tables =
      reachableGlobals(reachableFunctions(M.Roots)).takeVector();
  sort(Tables, [](const Global *A, const Global *B) {
    return std::tie(A->Ty->Size, A->Symbol) < std::tie(B->Ty->Size, B->Symbol);
  });
  uint64_t Total = 0;
  for (Global *G : Tables)
    G->Constant = G->Constant && (Total += alignTo(G->Ty->Size, 16)) <= Limit;
}

void legaliseForGpu(Module &M, const Target &T, const Abilities &Can,
                    const TargetOptions &Options, TargetCode &Code, Report &Out,
                    StringRef Pipeline) {
  PassRun Run{M, T, Options, Out, Can, std::move(Code)};
  runPasses(Pipeline, Run);
  Code = std::move(Run.Code);
}

std::string printKernels(Module &M, const Dialect &D,
                         const TargetOptions &Options) {
  std::vector<Function *> Kernels = kernelsOf(M);
  erase_if(M.Roots,
           [](const Function *F) { return F->Role != Function::Host; });
  SourcePrinter Printer(D);
  Printer.print(M, Kernels, [](const Global &) { return false; });
  return Printer.finish(Options);
}

} // namespace offloadcc
