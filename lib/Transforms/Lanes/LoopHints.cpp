// What the C compiler is told about the loops that stay scalar.

#include "LanePlan.h"

using namespace llvm;

namespace offloadcc {

void emitHinted(Builder &B, Stmt Loop, StringRef Options) {
  Stmt &Hint = B.emit(Stmt::Directive);
  Hint.Text = ("clang loop " + Options).str();
  Hint.Bodies.push_back({std::move(Loop)});
}

void keepSumsRolled(Builder &B, Function &F) {
  if (contains(F.Body, Stmt::Directive))
    return;
  VariableSet Loaded;
  auto IsData = [&](const Expr *E) {
    return E->K == Op::Deref || Loaded.contains(E->Var);
  };
  forEachStmt(F.Body, [&](const Stmt &S) {
    if (S.Var && anyExpr(S, IsData))
      Loaded.insert(S.Var);
  });
  expand(B, F.Body, Stmt::Loop, [&](Stmt Loop) {
    std::optional<CountedLoop> Counted = asCountedLoop(Loop);
    VariableSet Own = declaredVariables(Loop);
    auto IsSum = [&](const Stmt &S) {
      Variable *V = S.K == Stmt::Assign ? S.operand(0)->Var : nullptr;
      return V && V->Ty->isFloat() && !Own.contains(V) &&
             (S.operand(1)->K == Op::Add ||
              (S.operand(1)->K == Op::Math &&
               S.operand(1)->Math == MathFunction::fma)) &&
             uses(S.operand(1), V);
    };
    if (Counted && anyExpr(Counted->bound(), IsData) &&
        !contains(Loop.Bodies[0], Stmt::Loop) && any_of(Loop.Bodies[0], IsSum))
      emitHinted(B, std::move(Loop), "unroll(disable)");
    else
      B.emit(std::move(Loop));
  });
}

} // namespace offloadcc
