#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

void contract(Module &M, bool Fuse) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    rewrite(B, F->Body, [&](const Expr *E) {
      if (E->K != Op::MulAdd)
        return E;
      if (Fuse)
        return B.named(Op::Math, "fma", E->Ty, E->Operands);
      const Expr *Factor = E->operand(0), *Addend = E->operand(2);
      auto Product = [&](const Expr *First) {
        return B.binary(Op::Mul, First, E->operand(1));
      };
      if (Addend->K == Op::Negate)
        return B.binary(Op::Sub, Product(Factor), Addend->operand(0));
      return Factor->K == Op::Negate
                 ? B.binary(Op::Sub, Addend, Product(Factor->operand(0)))
                 : B.binary(Op::Add, Product(Factor), Addend);
    });
}

} // namespace offloadcc
