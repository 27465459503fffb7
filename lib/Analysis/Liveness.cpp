#include "offloadcc/Analysis/Liveness.h"

using namespace llvm;

namespace offloadcc {

Liveness::Liveness(const Function &F) {
  for (const Variable *V : usedVariables(F.Body))
    Numbers.try_emplace(V, Numbers.size());
  Set None(Numbers.size());
  // These come first, since the real pass overwrites what they record.
  forEachStmt(F.Body, [&](const Stmt &S) {
    if (S.K == Stmt::Map || S.Simd) {
      Set Read = block(S.Bodies[0], None, {&None, &None});
      Exposed[&S.Bodies.front()] = std::move(Read);
    }
  });
  block(F.Body, None, {&None, &None});
}

bool Liveness::holds(const Set &Live, const Variable *V) const {
  auto Found = Numbers.find(V);
  return Found != Numbers.end() && Found->second < Live.size() &&
         Live.test(Found->second);
}

void Liveness::read(const Expr *E, Set &Live) const {
  forEachExpr(E, [&](const Expr *Node) {
    if (Node->Var)
      Live.set(Numbers.at(Node->Var));
  });
}

Liveness::Set Liveness::block(const Block &Body, Set Live, Targets To) {
  for (const Stmt &S : reverse(Body))
    Live = stmt(S, std::move(Live), To);
  return Before[&Body] = Live;
}

Liveness::Set Liveness::loop(const Stmt &S, const Set &Out) {
  // Starting from the last visit's result keeps nested loops from costing a
  // power of their depth.
  Set Head = AtHead.lookup(&S), Earlier;
  Head.resize(Numbers.size());
  if (S.K == Stmt::Map || S.operand(0)->asInt() != 1)
    Head |= Out;
  if (S.K == Stmt::Loop)
    read(S.operand(0), Head);
  do {
    Earlier = Head;
    Set Step =
        S.K == Stmt::Loop ? block(S.Bodies[1], Head, {&Out, &Head}) : Head;
    Head |= block(S.Bodies[0], Step, {&Out, &Step});
  } while (Head != Earlier);
  return AtHead[&S] = Head;
}

Liveness::Set Liveness::stmt(const Stmt &S, Set Live, Targets To) {
  if (!S.Bodies.empty())
    After[&S] = Live;
  ArrayRef<const Expr *> Read = S.Operands;
  const Variable *Written = S.Var;
  switch (S.K) {
  case Stmt::Assign:
    if (S.operand(0)->Var)
      Written = Read.consume_front()->Var;
    break;
  case Stmt::If: {
    Set Else = block(S.Bodies[1], Live, To);
    Live = block(S.Bodies[0], Live, To);
    Live |= Else;
    break;
  }
  case Stmt::Loop:
  case Stmt::Map:
    Live = loop(S, Live);
    break;
  case Stmt::Switch: {
    const Set Out = Live;
    Set Next = Out;
    if (any_of(S.Bodies[0],
               [](const Stmt &Case) { return Case.Operands.empty(); }))
      Live.reset();
    for (const Stmt &Case : reverse(S.Bodies[0]))
      Live |= Next = block(Case.Bodies[0], Next, {&Out, To.Continue});
    break;
  }
  case Stmt::Break:
    return *To.Break;
  case Stmt::Continue:
    return *To.Continue;
  case Stmt::Goto:
    return Live.set();
  case Stmt::Return:
  case Stmt::Fail:
    Live.reset();
    break;
  default:
    if (!S.Bodies.empty())
      Live = block(S.Bodies[0], Live, To);
  }
  if (auto Found = Numbers.find(Written); Found != Numbers.end())
    Live.reset(Found->second);
  for (const Expr *E : Read)
    read(E, Live);
  return Live;
}

} // namespace offloadcc
