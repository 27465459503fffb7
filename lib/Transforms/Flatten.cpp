#include "Flatten.h"

using namespace llvm;

namespace offloadcc {
namespace {

struct Flattener {
  const Expr *expr(const Expr *E, bool Whole = false) {
    if (E->isShortCircuit() &&
        any_of(drop_begin(E->Operands), [&](const Expr *Later) {
          return anyExpr(Later, [&](const Expr *Node) {
            return Hoisted(Node) || (Guarded && Guarded(Node));
          });
        }))
      return branch(E);
    // The array that is indexed is a place, and is not yet read.
    const Expr *New =
        B.remake(E, E->Ty, inOrder(E->Operands, E->K == Op::Index));
    return Hoisted(E) && !Whole ? B.hold("result", New) : New;
  }

  /// An operand is read before a later one's call can change it.
  SmallVector<const Expr *> inOrder(Builder::Exprs Operands,
                                    size_t Settled = 0) {
    SmallVector<const Expr *> Done;
    for (const Expr *Operand : Operands) {
      const Expr *Next = nullptr;
      Block Before = B.collect([&] { Next = expr(Operand); });
      for (; Settled < Done.size() && anyExpr(Before, Hoisted); ++Settled)
        if (Done[Settled]->K != Op::AddressOf &&
            !Done[Settled]->Ty->isArray() &&
            anyExpr(Done[Settled], [&](const Expr *E) {
              return E->K == Op::Deref || E->Object ||
                     Addressed.contains(E->Var);
            }))
          Done[Settled] = B.hold("operand", Done[Settled]);
      B.emit(std::move(Before));
      Done.push_back(Next);
    }
    return Done;
  }

  const Expr *branch(const Expr *E) {
    const Expr *Condition = expr(E->operand(0)), *Result = nullptr;
    auto Take = [&](unsigned I) {
      return B.collect([&] { B.assign(Result, expr(E->operand(I))); });
    };
    if (E->K == Op::Select) {
      Result = B.use(B.variable("chosen", E->Ty));
      B.declare(Result->Var);
      B.emitIf(Condition, Take(1), Take(2));
    } else {
      Result = B.hold("holds", Condition);
      B.emitIf(E->K == Op::LogicalAnd ? Result : B.negation(Result), Take(1));
    }
    return Result;
  }

  void stmt(Stmt S) {
    if (S.K == Stmt::Loop) {
      const Expr *Condition = nullptr;
      Block Test = B.collect([&] { Condition = expr(S.operand(0)); });
      if (!Test.empty()) {
        append_range(Test, B.collect([&] { B.breakUnless(Condition); }));
        S.Bodies[0].insert(S.Bodies[0].begin(), Test.begin(), Test.end());
        S.Operands[0] = B.boolean(true);
      }
    } else if (S.K == Stmt::Assign) {
      SmallVector<const Expr *> Sides = inOrder({S.operand(1), S.operand(0)});
      S.Operands = {Sides[1], Sides[0]};
    } else if (!S.has(NodeInfo::Clause)) {
      // A clause names what is evaluated after its map, so it stays whole.
      Block Before = B.collect([&] {
        for (const Expr *&Operand : S.Operands)
          Operand =
              expr(Operand, S.K == Stmt::Declare || S.K == Stmt::Evaluate);
      });
      if (S.K == Stmt::Declare && usedVariables(Before).contains(S.Var)) {
        B.declare(S.Var);
        B.emit(std::move(Before));
        const Expr *Value = S.operand(0);
        B.assign(B.use(S.Var),
                 Hoisted(Value) ? B.hold("result", Value) : Value);
        return;
      }
      B.emit(std::move(Before));
    }
    if (S.K != Stmt::Evaluate || Hoisted(S.operand(0)) ||
        hasEffects(S.operand(0)))
      B.emit(std::move(S));
  }

  Builder &B;
  ExprPredicate Hoisted, Guarded;
  VariableSet Addressed;
};

} // namespace

void flatten(Builder &B, Block &Body, ExprPredicate Hoisted,
             ExprPredicate Guarded) {
  Flattener F{B, Hoisted, Guarded, addressedVariables(Body)};
  expand(B, Body, [&](Stmt S) { F.stmt(std::move(S)); });
}

} // namespace offloadcc
