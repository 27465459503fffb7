#include "offloadcc/Target/GpuPipeline.h"
#include "offloadcc/IR/Walk.h"
#include "offloadcc/Transforms/Transfers.h"

using namespace llvm;

namespace offloadcc {

/// The largest tables stay with the host's data, until the rest fit.
static void limitConstants(Module &M, uint64_t Limit) {
  SmallVector<Global *, 0> Tables =
      reachableGlobals(reachableFunctions(M.Roots)).takeVector();
  sort(Tables, [](const Global *A, const Global *B) {
    return std::tie(A->Ty->Size, A->Symbol) < std::tie(B->Ty->Size, B->Symbol);
  });
  uint64_t Total = 0;
  for (Global *G : Tables)
    G->Constant = G->Constant && (Total += alignTo(G->Ty->Size, 16)) <= Limit;
}

void planLaunches(Module &M, const Target &T, const TargetOptions &Options,
                  Report &Out) {
  runPasses(M, {
                   [&] { limitConstants(M, Options.ConstantLimit); },
                   [&] {
                     if (!T.runsInOrder())
                       lowerMaps(M, Options.Standalone);
                   },
                   [&] { splitLaunches(M, Options.Standalone, Out); },
                   [&] { addTransfers(M); },
                   [&] { pruneTransfers(M, T.redundancy(), Out); },
               });
}

void legaliseForGpu(Module &M, const Target &T, const Abilities &Can,
                    const TargetOptions &Options, TargetCode &Code,
                    Report &Out) {
  checkRequirements(M, T.name(), Can, Out);
  if (none_of(M.Roots,
              [](const Function *F) { return F->Role == Function::Host; }))
    planLaunches(M, T, Options, Out);
  std::vector<std::string> &Messages = Code.Messages;
  ArenaNeeds Needs;
  runPasses(
      M,
      {
          [&] {
            contract(M, !Options.Vectors.Exact &&
                            (Can.FusedMultiplyAdd || Options.Vectors.Fuses));
          },
          [&] { dispatchMaps(M, T, Code); },
          [&] {
            Needs.Print = functionsReaching(M.Roots, Stmt::Print);
            lowerPrints(M, Options.Standalone, Messages);
          },
          [&] { duplicateBySpace(M, Out); },
          [&] {
            Needs.Addresses = functionsReaching(M.Roots, [](const Function &F) {
              return anyExpr(F.Body,
                             [](const Expr *E) { return E->Ty->isAddress(); });
            });
            Needs.Globals = lowerAddresses(M);
          },
          [&] { lowerFailures(M, Options.Standalone, Messages); },
          [&] { passArena(M); },
          [&] {
            lowerTransfers(M, Needs,
                           [&](Builder &B, const Stmt &S, const Expr *Request) {
                             T.emitTransfer(B, S, Request);
                           });
          },
          [&] { settleConstParameters(M); },
      });
}

std::string printKernels(Module &M, const Dialect &D,
                         const TargetOptions &Options) {
  std::vector<Function *> Kernels = reachableFunctions(M.Roots);
  erase_if(Kernels,
           [](const Function *F) { return F->Role != Function::Kernel; });
  erase_if(M.Roots,
           [](const Function *F) { return F->Role != Function::Host; });
  SourcePrinter Printer(D);
  Printer.print(M, Kernels, [](const Global &) { return false; });
  return Printer.finish(Options);
}

} // namespace offloadcc
