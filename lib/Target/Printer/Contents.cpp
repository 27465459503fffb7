#include "Contents.h"

using namespace llvm;

namespace offloadcc {

std::vector<Function *> kernelsOf(const Module &M) {
  std::vector<Function *> Kernels = reachableFunctions(M.Roots);
  erase_if(Kernels,
           [](const Function *F) { return F->Role != Function::Kernel; });
  return Kernels;
}

std::vector<Function *> launchedKernels(const Module &M) {
  std::vector<Function *> Kernels = kernelsOf(M);
  erase_if(Kernels, [](const Function *F) { return F->Exported; });
  return Kernels;
}

void forEachType(const Function &F, function_ref<void(const Type *)> Visit) {
  Visit(F.Result);
  for (const Variable *P : F.Parameters)
    Visit(P->Ty);
  forEachStmt(F.Body, [&](const Stmt &S) {
    if (S.Var)
      Visit(S.Var->Ty);
    for (const Expr *Operand : S.Operands)
      forEachExpr(Operand, [&](const Expr *E) { Visit(E->Ty); });
  });
}

bool anyTypeIn(ArrayRef<Function *> Functions,
               function_ref<bool(const Type *)> Matches) {
  SetVector<const Type *> Found;
  for (const Function *F : Functions)
    forEachType(*F, [&](const Type *T) { Found.insert(T); });
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const Type *T = Found[Next];
    if (Matches(T))
      return true;
    if (T->Element)
      Found.insert(T->Element);
    for (const Field &F : T->Fields)
      Found.insert(F.Ty);
  }
  return false;
}

} // namespace offloadcc
