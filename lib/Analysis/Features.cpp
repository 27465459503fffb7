#include "offloadcc/Analysis/Features.h"
#include "offloadcc/Analysis/CallGraph.h"

using namespace llvm;

namespace offloadcc {

static void noteFeatures(const Expr *Whole, Location Loc, FeatureUses &Uses) {
  forEachExpr(Whole, [&](const Expr *E) {
    auto Note = [&](StringRef Feature) { Uses[Feature].push_back(Loc); };
    if (E->Ty->isFloat() && E->Ty->Bits == 64)
      Note("fp64");
    if (E->Ty->Bits == 64 && E->K == Op::AtomicAdd)
      Note("atomic64");
  });
}

FeatureUses featuresOf(Function *Root) {
  std::vector<Function *> Launched = reachableFunctions(Root);
  erase_if(Launched,
           [](const Function *F) { return F->Role != Function::Kernel; });
  std::vector<Function *> OnDevice = reachableFunctions(
      Root->Role == Function::Host ? ArrayRef(Launched) : ArrayRef(Root));
  FunctionSet Counted(OnDevice.begin(), OnDevice.end());

  FeatureUses Uses;
  CallChains Chains(Root);
  for (const auto &[F, Way] : Chains.callers()) {
    if (!Counted.contains(F))
      continue;
    // What a library does is blamed on the user's call.
    CallChains::Call Blamed = Way;
    while (Blamed.Caller && Blamed.Caller->InLibrary)
      Blamed = Chains.callers().lookup(Blamed.Caller);
    forEachStmt(F->Body, [&](const Stmt &S) {
      Location Loc = F->InLibrary ? Blamed.Loc : S.Loc;
      for (const Expr *Operand : S.Operands)
        noteFeatures(Operand, Loc ? Loc : Root->Loc, Uses);
    });
  }
  for (const Global *G : reachableGlobals(OnDevice))
    if (G->Constant)
      noteFeatures(G->Init, G->Loc ? G->Loc : Root->Loc, Uses);
  return Uses;
}

} // namespace offloadcc
