#include "offloadcc/IR/Reachable.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace offloadcc {

void forEachCall(Statements Body, function_ref<void(Function *, Location)> F) {
  forEachStmt(Body, [&](const Stmt &S) {
    if (S.Callee)
      F(S.Callee, S.Loc);
    for (const Expr *Operand : S.Operands)
      forEachExpr(Operand, [&](const Expr *E) {
        if (E->Callee)
          F(E->Callee, E->Loc);
      });
  });
}

static void visit(Function *F, SmallPtrSetImpl<Function *> &Seen,
                  std::vector<Function *> &Order) {
  if (!Seen.insert(F).second)
    return;
  forEachCall(F->Body,
              [&](Function *Callee, Location) { visit(Callee, Seen, Order); });
  Order.push_back(F);
}

std::vector<Function *> reachableFunctions(ArrayRef<Function *> Roots) {
  SmallPtrSet<Function *, 32> Seen;
  std::vector<Function *> Order;
  for (Function *Root : Roots)
    visit(Root, Seen, Order);
  return Order;
}

std::vector<Function *> reachableFrom(Statements Body) {
  std::vector<Function *> Callees;
  forEachCall(Body, [&](Function *F, Location) { Callees.push_back(F); });
  return reachableFunctions(Callees);
}

std::vector<Function *> allFunctions(const Module &M) {
  std::vector<Function *> Roots = M.Roots;
  for (const IndirectCallee &Callee : M.Callees)
    Roots.push_back(Callee.Code);
  return reachableFunctions(Roots);
}

SetVector<Global *> reachableGlobals(ArrayRef<Function *> Functions) {
  SetVector<Global *> Found;
  auto Collect = [&](const Expr *E) {
    if (E->Object)
      Found.insert(E->Object);
  };
  for (Function *F : Functions)
    forEachExpr(F->Body, Collect);
  for (size_t I = 0; I < Found.size(); ++I)
    if (Found[I]->Init)
      forEachExpr(Found[I]->Init, Collect);
  return Found;
}

} // namespace offloadcc
