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

static std::optional<Induction> counterMovedBy(const Stmt &S) {
  Variable *V = S.K == Stmt::Assign ? S.operand(0)->Var : nullptr;
  if (!V || V->Volatile || V->Shared || V->Ty->Bits > 64)
    return std::nullopt;
  const Expr *Next = S.operand(1);
  if (V->Ty->isInt() && Next->K == Op::Cast && Next->operand(0)->Ty->isInt())
    Next = Next->operand(0);
  bool Moves = V->Ty->isInt()
                   ? Next->K == Op::Add || Next->K == Op::Sub
                   : Next->K == Op::Offset && V->Ty->Element->Size != 0;
  if (!Moves || withoutWidening(Next->operand(0))->Var != V ||
      !Next->operand(1)->asInt())
    return std::nullopt;
  // An unsigned counter falls by adding a large number.
  int64_t Step = V->Ty->isInt() ? Next->operand(1)->Bits.getSExtValue()
                                : *Next->operand(1)->asInt();
  if (Step == 0 || !isInt<31>(Step))
    return std::nullopt;
  return Induction{V, Next->K == Op::Sub ? -Step : Step};
}

/// The comparison that says the same with its operands swapped.
static Op mirrored(Op Compares) {
  switch (Compares) {
  case Op::Lt:
    return Op::Gt;
  case Op::Le:
    return Op::Ge;
  case Op::Gt:
    return Op::Lt;
  case Op::Ge:
    return Op::Le;
  default:
    return Compares;
  }
}

std::optional<SteppedLoop> asSteppedLoop(const Stmt &Loop) {
  if (Loop.K != Stmt::Loop || !Loop.operand(0)->isComparison())
    return std::nullopt;
  const Expr *Test = Loop.operand(0);
  SteppedLoop L{{}, Test->K, Test->operand(0), Test->operand(1)};
  VariableSet Assigned = assignedVariables(Loop.Bodies[0]), Moved;
  for (const Stmt &S : Loop.Bodies[1]) {
    std::optional<Induction> C = counterMovedBy(S);
    if (!C || Assigned.contains(C->Var) || !Moved.insert(C->Var))
      return std::nullopt;
    L.Counters.push_back(*C);
  }
  if (!Moved.contains(withoutWidening(L.Tested)->Var)) {
    std::swap(L.Tested, L.Bound);
    L.Compares = mirrored(L.Compares);
  }
  Induction *Tested = find_if(L.Counters, [&](const Induction &C) {
    return C.Var == withoutWidening(L.Tested)->Var;
  });
  if (Tested == L.Counters.end() || L.Tested->Ty->Bits > 64 ||
      anyExpr(L.Bound, [&](const Expr *E) { return Moved.contains(E->Var); }))
    return std::nullopt;
  std::swap(*Tested, L.Counters.front());
  Op Towards = L.Counters.front().Step > 0 ? L.Compares : mirrored(L.Compares);
  if (!is_contained({Op::Lt, Op::Le, Op::Ne}, Towards))
    return std::nullopt;
  return L;
}

} // namespace offloadcc
