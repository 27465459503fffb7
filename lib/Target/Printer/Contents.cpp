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

bool anyTypeIn(ArrayRef<Function *> Functions,
               function_ref<bool(const Type *)> Matches) {
  SetVector<const Type *> Found;
  for (const Function *F : Functions) {
    Found.insert(F->Result);
    for (const Variable *V : F->Parameters)
      Found.insert(V->Ty);
    for (const Variable *V : declaredVariables(F->Body))
      Found.insert(V->Ty);
    forEachExpr(F->Body, [&](const Expr *E) { Found.insert(E->Ty); });
  }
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
