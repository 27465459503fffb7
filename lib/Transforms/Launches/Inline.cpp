#include "Inline.h"
#include "../Flatten.h"

using namespace llvm;

namespace offloadcc {

static void emitBody(Builder &B, const Expr *Call, Variable *Result,
                     const std::string &Suffix) {
  Function *Copy = copyFunction(B, *Call->Callee);
  for (auto [P, Argument] : zip(Copy->Parameters, Call->Operands)) {
    P->Restrict = P->ReadOnly = false;
    B.declare(P, Argument);
  }
  updateEachStmt(Copy->Body, [&](Stmt &S) {
    if (S.K == Stmt::Label || S.K == Stmt::Goto)
      S.Text += Suffix;
  });
  bool EndsInReturn =
      !Copy->Body.empty() && Copy->Body.back().K == Stmt::Return;
  expandExits(B, Copy->Body, [&](const Stmt &S) {
    if (Result)
      B.assign(B.use(Result), S.operand(0));
    else if (!S.Operands.empty())
      B.evaluate(S.operand(0));
    B.emitText(Stmt::Goto, "returned" + Suffix);
  });
  if (EndsInReturn)
    Copy->Body.pop_back();
  bool Jumps = anyExit(Copy->Body, [](const Stmt &) { return true; });
  B.emit(std::move(Copy->Body));
  if (Jumps)
    B.emitText(Stmt::Label, "returned" + Suffix);
}

void inlineCalls(Builder &B, Function &F, const FunctionSet &Callees) {
  auto IsWanted = [&](const Expr *E) { return Callees.contains(E->Callee); };
  unsigned Count = 0;
  while (anyExpr(F.Body, IsWanted)) {
    flatten(B, F.Body, IsWanted);
    expand(B, F.Body, [&](Stmt S) {
      if (S.Operands.empty() || !IsWanted(S.operand(0))) {
        B.emit(std::move(S));
        return;
      }
      if (S.Var)
        B.declare(S.Var);
      B.emitScope(B.collect([&] {
        emitBody(B, S.operand(0), S.Var, "_in" + std::to_string(++Count));
      }));
    });
  }
}

size_t countInlinedCalls(Function &F, const FunctionSet &Callees,
                         size_t Limit) {
  DenseMap<const Function *, size_t> Counts;
  for (const Function *Each : reachableFunctions(&F)) {
    size_t Count = 0;
    forEachCall(Each->Body, [&](Function *Callee, Location) {
      if (Callees.contains(Callee))
        Count = std::min(Count + 1 + Counts.lookup(Callee), Limit);
    });
    Counts[Each] = Count;
  }
  return Counts.at(&F);
}

} // namespace offloadcc
