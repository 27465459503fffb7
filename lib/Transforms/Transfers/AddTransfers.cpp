#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Transforms/Transfers.h"

using namespace llvm;

namespace offloadcc {

static void addTransfers(Builder &B, Function &F) {
  B.Loc = F.Loc;
  auto Launches =
      find_if(F.Body, [](const Stmt &S) { return S.K != Stmt::HostLoad; });
  Block Rest(Launches, F.Body.end());
  F.Body.erase(Launches, F.Body.end());

  struct Root {
    const Expr *Pointer;
    std::string Name;
  };
  std::vector<Root> Roots;
  VariableSet Used = usedVariables(Rest);
  auto Add = [&](Variable *V, const std::string &Name) {
    if (V->Ty->isPointer() && Used.contains(V))
      Roots.push_back({B.use(V), Name});
  };
  for (Variable *P : F.Parameters)
    Add(P, P->Name);
  for (const Stmt &HostLoad : F.Body)
    Add(HostLoad.Var, HostLoad.Text);
  Function Host{.Body = Rest};
  for (Global *G : reachableGlobals(reachableFunctions(&Host)))
    if (!G->isFunction())
      Roots.push_back({B.addressOf(B.use(G)), G->Name});

  const Expr *All = B.intrinsicValue(Intrinsic::Unbounded, B.Types.i64());
  auto IsFrame = [](const Root &R) {
    return R.Pointer->Var && R.Pointer->Var->Frame;
  };
  append_range(F.Body, B.collect([&] {
    for (const Root &R : Roots) {
      B.emitText(Stmt::Allocate, R.Name, {R.Pointer, All, All});
      if (!IsFrame(R))
        B.emit({.K = Stmt::CopyIn,
                .Follows = true,
                .FollowsWritten = true,
                .Loc = B.Loc,
                .Operands = {R.Pointer, All, All}});
    }
    // The copies out must not be passed by.
    if (!Rest.empty() && Rest.back().K == Stmt::Return)
      Rest.pop_back();
    bool Returns = false;
    expandExits(B, Rest, [&](const Stmt &) {
      B.emitText(Stmt::Goto, "offloadcc_finished");
      Returns = true;
    });
    B.emit(std::move(Rest));
    if (Returns)
      B.emitText(Stmt::Label, "offloadcc_finished");
    for (const Root &R : Roots) {
      if (!IsFrame(R))
        B.emit(Stmt::CopyOut, {R.Pointer, All, All});
      B.emit(Stmt::Free, R.Pointer);
    }
  }));
}

void addTransfers(Module &M) {
  Builder B(M);
  for (Function *F : M.Roots)
    if (F->Role == Function::Host)
      addTransfers(B, *F);
}

} // namespace offloadcc
