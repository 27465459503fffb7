#include "Abstractions.h"

using namespace llvm;

namespace offloadcc {

void removeDeadVariables(Builder &B, Function &F) {
  // What a store to a variable reads matters only if that variable does.
  DenseMap<Variable *, SmallVector<Variable *>> Sources;
  VariableSet Live;
  auto Stored = [](const Stmt &S) -> Variable * {
    Variable *V = S.K == Stmt::Assign    ? holderOf(S.operand(0))
                  : S.K == Stmt::Declare ? S.Var
                                         : nullptr;
    return any_of(S.Operands, hasEffects) ? nullptr : V;
  };
  forEachStmt(F.Body, [&](const Stmt &S) {
    Variable *To = Stored(S);
    for (const Expr *Operand : S.Operands)
      forEachExpr(Operand, [&](const Expr *E) {
        if (E->Var && To)
          Sources[To].push_back(E->Var);
        else if (E->Var)
          Live.insert(E->Var);
      });
  });
  for (size_t I = 0; I < Live.size(); ++I)
    Live.insert_range(Sources.lookup(Live[I]));
  expand(B, F.Body, [&](Stmt S) {
    // An addition whose answer is dropped may be deferred.
    if (S.K == Stmt::Declare && !Live.contains(S.Var) && !S.Operands.empty() &&
        S.operand(0)->K == Op::AtomicAdd)
      return B.evaluate(S.operand(0));
    Variable *To = Stored(S);
    bool Empty = S.K == Stmt::If && S.Bodies[0].empty() &&
                 S.Bodies[1].empty() && !hasEffects(S.operand(0));
    if (!Empty && (!To || Live.contains(To)))
      B.emit(std::move(S));
  });
}

} // namespace offloadcc
