#include "Abstractions.h"

using namespace llvm;

namespace offloadcc {
namespace {

class Rejoiner {
public:
  Rejoiner(Builder &B, const Function &F) : B(B) {
    forEachExpr(F.Body, [&](const Expr *E) { ++Uses[E->Var]; });
  }

  void block(Block &Body) {
    Block Done;
    for (Stmt &S : Body) {
      for (Block &Inner : S.Bodies)
        block(Inner);
      if (!Done.empty() && joinsOperand(Done.back(), S))
        continue;
      while (!Done.empty() && movesInto(Done.back(), S))
        Done.pop_back();
      if (S.K == Stmt::Loop)
        restoreTest(S);
      Done.push_back(std::move(S));
    }
    Body = std::move(Done);
  }

private:
  static bool isPureTest(const Stmt &S) {
    return S.K == Stmt::Declare && S.Var->Ty->isBool() && !S.Var->Volatile &&
           !S.Operands.empty() && !hasEffects(S.operand(0));
  }

  /// `bool v = a; if (v) v = b;` is `bool v = a && b;`
  bool joinsOperand(Stmt &First, const Stmt &S) {
    if (!isPureTest(First) || S.K != Stmt::If || S.Bodies[0].size() != 1 ||
        !S.Bodies[1].empty())
      return false;
    const Stmt &Set = S.Bodies[0][0];
    bool Or = S.operand(0)->K == Op::Not;
    auto IsFirst = [&](const Expr *E) { return E->Var == First.Var; };
    if (!IsFirst(Or ? S.operand(0)->operand(0) : S.operand(0)) ||
        Set.K != Stmt::Assign || !IsFirst(Set.operand(0)) ||
        hasEffects(Set.operand(1)) || anyExpr(Set.operand(1), IsFirst))
      return false;
    First.Operands[0] = B.binary(Or ? Op::LogicalOr : Op::LogicalAnd,
                                 First.operand(0), Set.operand(1));
    Uses[First.Var] -= 2;
    return true;
  }

  /// A test that only the next statement reads is written there.
  bool movesInto(const Stmt &First, Stmt &S) {
    if (!isPureTest(First) || Uses[First.Var] != 1 || S.Operands.empty() ||
        !is_contained({Stmt::If, Stmt::Assign, Stmt::Declare, Stmt::Return},
                      S.K) ||
        any_of(S.Operands, hasEffects))
      return false;
    const Expr *&Value = S.Operands.back();
    auto IsFirst = [&](const Expr *E) { return E->Var == First.Var; };
    if (!anyExpr(Value, IsFirst) || contains(Value, Op::AddressOf))
      return false;
    Value = rewrite(B, Value, [&](const Expr *E) {
      return IsFirst(E) ? First.operand(0) : E;
    });
    return true;
  }

  void restoreTest(Stmt &Loop) {
    Block &Body = Loop.Bodies[0];
    if (Loop.operand(0)->K != Op::Int || Loop.operand(0)->Bits.isZero() ||
        Body.empty() || Body[0].K != Stmt::If || !Body[0].Bodies[1].empty() ||
        Body[0].Bodies[0].size() != 1 || Body[0].Bodies[0][0].K != Stmt::Break)
      return;
    Loop.Operands[0] = B.negation(Body[0].operand(0));
    Body.erase(Body.begin());
  }

  Builder &B;
  DenseMap<const Variable *, unsigned> Uses;
};

} // namespace

void rejoinTests(Builder &B, Function &F) { Rejoiner(B, F).block(F.Body); }

} // namespace offloadcc
