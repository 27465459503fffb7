// IR types have no `const`, so a parameter's is kept only if the pointer never
// ends up where C would want a cast.

#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// `Allowed` says that a pointer to const may stand where E does. For a place,
/// it says that the place is only read.
static void settle(const Expr *E, bool Allowed, bool &Changed) {
  if (E->Var && E->Var->ReadOnly && !Allowed) {
    E->Var->ReadOnly = false;
    Changed = true;
  }
  for (auto [I, Operand] : enumerate(E->Operands)) {
    bool Passes =
        E->K == Op::Offset || E->K == Op::AddressOf || (E->isPlace() && I == 0);
    bool Accepts = E->isComparison() || E->K == Op::Cast ||
                   E->K == Op::Difference ||
                   (E->Callee && E->Callee->Parameters[I]->ReadOnly) ||
                   E->has(IntrinsicInfo::Loads);
    if (E->K == Op::AddressOf && Operand->Var)
      settle(Operand, false, Changed);
    else if (Passes && I == 0 &&
             (E->K != Op::Offset || !Operand->isPlace() || Operand->Var))
      settle(Operand, Allowed, Changed);
    else
      settle(Operand,
             Accepts || !Operand->Ty->isPointer() ||
                 (Operand->isPlace() && !Operand->Var),
             Changed);
  }
}

void settleConstParameters(Module &M) {
  Builder B(M);
  std::vector<Function *> Functions = reachableFunctions(M.Roots);
  DenseSet<const Variable *> Promised;
  for (const Function *F : Functions)
    for (const Variable *P : F->Parameters)
      if (F->Exported && F->Role == Function::Kernel && P->ReadOnly)
        Promised.insert(P);

  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Function *F : Functions)
      forEachStmt(F->Body, [&](const Stmt &S) {
        for (auto [I, E] : enumerate(S.Operands))
          settle(E,
                 S.K == Stmt::Assign && I == 0
                     ? E->Var != nullptr
                     : !E->Ty->isPointer() || (E->isPlace() && !E->Var),
                 Changed);
      });
  }

  // An exported signature stays as it is, and the kernel works on a copy.
  for (Function *F : Functions)
    F->Body = B.collect([&] {
      for (Variable *&P : F->Parameters)
        if (Promised.contains(P) && !P->ReadOnly) {
          Variable *Own = std::exchange(P, M.addVariable(*P));
          P->ReadOnly = true;
          Own->Restrict = false;
          B.declare(Own, B.make(Op::Cast, P->Ty, B.use(P)));
        }
      B.emit(std::move(F->Body));
    });
}

} // namespace offloadcc
