#include "TargetPasses.h"
#include "offloadcc/Transforms/Dispatch.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace offloadcc {

/// An iteration's parameters keep the names that the user wrote, where the
/// kernel's own may have become fields of a frame.
static std::vector<std::string> argumentsOf(const Stmt &Map) {
  std::vector<Function *> Iterations;
  forEachCall(Map.Bodies[0], [&](Function *Callee, Location) {
    Iterations.push_back(Callee);
  });
  std::set<std::string> Names;
  for (const Function *F : Iterations)
    for (const Variable *P : drop_begin(F->Parameters, !F->Parameters.empty()))
      Names.insert(P->Name);
  for (const Global *G : reachableGlobals(reachableFunctions(Iterations)))
    if (!G->Constant && !G->isFunction())
      Names.insert(G->Name);
  return {Names.begin(), Names.end()};
}

/// The runtime skips a launch of no iterations, but a dispatcher that runs in
/// order is promised every map.
static void launchEmptyMaps(Module &M) {
  Builder B(M);
  for (Function *F : M.Roots)
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K != Stmt::Launch || !contains(S.Callee->Body, Stmt::Map))
        return;
      const Expr *&Count = S.Operands[0], *One = B.integer(Count->Ty, 1);
      Count = B.select(B.binary(Op::Lt, Count, One), One, Count);
    });
}

void dispatchMaps(Module &M, const Target &T, TargetCode &Code) {
  if (T.runsInOrder())
    launchEmptyMaps(M);
  dispatchGroups(M, [&](const Function &Kernel, int64_t Size) {
    Code.Properties["group." + Kernel.Symbol] = std::to_string(Size);
  });
  replaceKernelMaps(M, [&](Builder &B, const Function &In, const Stmt &Map) {
    bool IsOutermost = In.Role == Function::Kernel;
    Schedule Values = parseSchedule(Map.Text).value_or(Schedule());
    SmallVector<std::string> InOrder;
    for (const Property &P : T.properties())
      InOrder.push_back(P.Name + "=" + std::to_string(Values[P.Name]));
    if (IsOutermost && !In.Exported && !InOrder.empty())
      Code.Properties["schedule." + In.Symbol] = join(InOrder, " ");
    T.dispatch(B, {Map.Loc, Map.Var->Name,
                   B.share("count", B.cast(Map.operand(0), B.Types.i64())),
                   argumentsOf(Map), std::move(Values), IsOutermost,
                   [&](const Expr *Index) { emitIteration(B, Map, Index); }});
  });
}

} // namespace offloadcc
