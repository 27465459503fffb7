#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/Walk.h"

using namespace llvm;

namespace offloadcc {

static const Expr *withoutWidening(const Expr *E) {
  while (E->K == Op::Convert ||
         (E->K == Op::Cast && E->Ty->isInt() && E->operand(0)->Ty->isInt() &&
          E->Ty->Bits >= E->operand(0)->Ty->Bits))
    E = E->operand(0);
  return E;
}

std::optional<CountedLoop> asCountedLoop(const Stmt &Loop) {
  if (Loop.K != Stmt::Loop || Loop.Bodies[1].size() != 1 ||
      Loop.Bodies[1][0].K != Stmt::Assign)
    return std::nullopt;
  const Stmt &Advance = Loop.Bodies[1][0];
  CountedLoop L{Advance.operand(0)->Var, Loop.operand(0), Advance.operand(1),
                Loop.operand(0)->K != Op::LogicalAnd};
  if (L.Next->K == Op::Cast || L.Next->K == Op::Convert)
    L.Next = L.Next->operand(0);
  while (L.Test->K == Op::LogicalAnd)
    L.Test = L.Test->operand(0);
  if (!L.Index || !L.Index->Ty->isInt() || L.Index->Volatile ||
      L.Index->Shared || (L.Next->K != Op::Add && L.Next->K != Op::Sub) ||
      withoutWidening(L.Next->operand(0))->Var != L.Index ||
      !L.Test->isComparison() ||
      withoutWidening(L.Test->operand(0))->Var != L.Index ||
      assignedVariables(Loop.Bodies[0]).contains(L.Index))
    return std::nullopt;
  return L;
}

} // namespace offloadcc
