#include "LaneRewrites.h"
#include "offloadcc/Analysis/Liveness.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Guesses, before shapes are known, which loops will run under a mask. A wrong
/// guess costs only speed.
class MaskedLoops {
public:
  MaskedLoops(const Function &F, ArrayRef<Variable *> Sources)
      : Varying(addressedVariables(F.Body)) {
    Varying.insert_range(Sources);
    for (size_t Before = SIZE_MAX; Before != Varying.size() + Found.size();) {
      Before = Varying.size() + Found.size();
      block(F.Body, false);
    }
  }

  DenseSet<const Stmt *> Found;

private:
  /// Returns whether some lanes may have jumped out.
  bool block(const Block &Body, bool Masked) {
    bool Jumped = false;
    for (const Stmt &S : Body) {
      bool Differs = Masked || Jumped || Found.contains(&S) ||
                     any_of(S.Operands, [&](const Expr *Operand) {
                       return anyExpr(Operand, [&](const Expr *E) {
                         return Varying.contains(E->Var);
                       });
                     });
      Variable *V = writtenVariable(S);
      if (V && Differs)
        Varying.insert(V);
      bool Left = S.isJump() && Differs;
      for (const Block &Inner : S.Bodies)
        Left |= block(Inner, Differs);
      if (S.K == Stmt::Loop && (Differs || Left))
        Found.insert(&S);
      Jumped |= Left && anyExit(S);
    }
    return Jumped;
  }

  VariableSet Varying;
};

/// Adds the variables that a pass may assign and then go on from.
void addCarried(const Block &Body, VariableSet &Carried) {
  if (!Body.empty() && Body.back().K == Stmt::Break)
    return;
  for (const Stmt &S : Body)
    if (S.K == Stmt::If || S.K == Stmt::Scope)
      for (const Block &Inner : S.Bodies)
        addCarried(Inner, Carried);
    else
      Carried.set_union(assignedVariables(S));
}

/// A test of its own for each operand lets a uniform one stay scalar.
void breakUnlessAll(Builder &B, const Expr *Condition) {
  if (Condition->K == Op::LogicalAnd)
    for (const Expr *Operand : Condition->Operands)
      breakUnlessAll(B, Operand);
  else if (Condition->asInt().value_or(0) == 0)
    B.breakUnless(Condition);
}

void emitWithCopies(Builder &B, Stmt Loop, ArrayRef<Variable *> Outliving) {
  Block Tests = B.collect([&] { breakUnlessAll(B, Loop.operand(0)); });
  Loop.Operands[0] = B.boolean(true);
  Loop.Bodies[0].insert(Loop.Bodies[0].begin(), Tests.begin(), Tests.end());
  // What is written back varies even if the copy does not, so it has a
  // variable of its own too.
  Substitution Copies, Results;
  for (Variable *V : Outliving) {
    Copies[V] = B.hold(V->Name + "_now", B.use(V));
    Results[V] = B.use(B.variable(V->Name + "_left", V->Ty));
    B.declare(Results[V]->Var);
  }
  for (Block &Body : Loop.Bodies) {
    substitute(B, Body, Copies);
    expandExits(B, Body, [&](Stmt Jump) {
      if (Jump.K == Stmt::Break)
        for (Variable *V : Outliving)
          B.assign(Results.at(V), Copies.at(V));
      B.emit(std::move(Jump));
    });
  }
  B.emit(std::move(Loop));
  for (Variable *V : Outliving)
    B.assign(B.use(V), Results.at(V));
}

} // namespace

void copyAtLoopExits(Builder &B, Function &F, ArrayRef<Variable *> Varying) {
  MaskedLoops Masked(F, Varying);
  if (Masked.Found.empty())
    return;
  Liveness Live(F);
  VariableSet Addressed = addressedVariables(F.Body);
  // Inner loops come first, as they do in `expand`.
  std::deque<VariableSet> Plans;
  auto Plan = [&](auto &Self, const Block &Body) -> void {
    for (const Stmt &S : Body) {
      for (const Block &Inner : S.Bodies)
        Self(Self, Inner);
      if (S.K != Stmt::Loop)
        continue;
      VariableSet &Outliving = Plans.emplace_back();
      if (Masked.Found.contains(&S))
        for (const Block &Inner : S.Bodies)
          addCarried(Inner, Outliving);
      Outliving.set_subtract(declaredVariables(S));
      Outliving.remove_if([&](Variable *V) {
        return V->Ty->isAggregate() || V->Volatile || V->Restrict ||
               V->ReadOnly || Addressed.contains(V) ||
               !Live.holds(Live.after(S), V);
      });
    }
  };
  Plan(Plan, F.Body);
  expand(B, F.Body, Stmt::Loop, [&](Stmt S) {
    VariableSet Outliving = std::move(Plans.front());
    Plans.pop_front();
    if (Outliving.empty())
      B.emit(std::move(S));
    else
      emitWithCopies(B, std::move(S), Outliving.getArrayRef());
  });
}

} // namespace offloadcc
