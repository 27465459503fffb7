#include "LoopNests.h"
#include "../Sharing/Reads.h"
#include "offloadcc/Analysis/Liveness.h"

using namespace llvm;

namespace offloadcc {

bool mayReadFirst(Statements Body, const Variable *V) {
  Function Alone{.Body = Body.vec()};
  Liveness Live(Alone);
  return Live.holds(Live.before(Alone.Body), V);
}

static bool leavesEarly(Statements Body) {
  return anyExit(Body, [](const Stmt &J) { return J.K != Stmt::Continue; });
}

/// Moves back into a loop's test what inlining has left at the top of its body.
static void restoreTest(Builder &B, Stmt &Loop) {
  Block &Body = Loop.Bodies[0];
  Substitution Values;
  Statements Rest = afterValues(B, Body, Values);
  Statements Before = Statements(Body).drop_back(Rest.size());
  VariableSet Assigned = assignedVariables(Before);
  Assigned.set_subtract(declaredVariables(Before));
  if (Loop.operand(0)->asInt() != 1 || Rest.empty() || !Assigned.empty() ||
      Rest[0].K != Stmt::If || Rest[0].Bodies[0].size() != 1 ||
      Rest[0].Bodies[0][0].K != Stmt::Break || !Rest[0].Bodies[1].empty())
    return;
  Loop.Operands[0] = B.negation(withValues(B, Rest[0].operand(0), Values));
  Body.erase(Body.begin() + std::ssize(Before));
}

/// Leaves in a loop's step one assignment for each variable that it changes.
/// That of a `while` loop is at the end of its body.
static void restoreStep(Builder &B, Stmt &Loop) {
  Block &Body = Loop.Bodies[0], &Step = Loop.Bodies[1];
  if (Step.empty() && !Body.empty() && Body.back().K == Stmt::Assign &&
      !anyExit(Body)) {
    Step.push_back(std::move(Body.back()));
    Body.pop_back();
  }
  Substitution Values;
  if (!afterValues(B, Step, Values).empty())
    return;
  VariableSet Moved = assignedVariables(Step);
  Moved.set_subtract(declaredVariables(Step));
  Step = B.collect([&] {
    for (Variable *V : Moved)
      B.assign(B.use(V), Values.at(V));
  });
}

/// Nothing unless the loop counts. `Values` are those of the variables that are
/// not to be read at its start.
static std::optional<NestedLoop> asNestedLoop(Builder &B, Stmt Loop,
                                              const Substitution &Values,
                                              const VariableSet &Addressed) {
  if (Loop.K != Stmt::Loop)
    return std::nullopt;
  restoreTest(B, Loop);
  restoreStep(B, Loop);
  std::optional<SteppedLoop> Steps = asSteppedLoop(Loop);
  VariableSet Changed = assignedVariables(Loop);
  Changed.set_union(declaredVariables(Loop));
  if (!Steps || hasEffects(Steps->Bound) || leavesEarly(Loop.Bodies[0]) ||
      anyExpr(Steps->Bound,
              [&](const Expr *E) { return Changed.contains(E->Var); }))
    return std::nullopt;
  NestedLoop L{std::move(Loop), *Steps, Substitution()};
  for (const Induction &Counter : Steps->Counters) {
    if (Addressed.contains(Counter.Var))
      return std::nullopt;
    L.Firsts[Counter.Var] = withValues(B, B.use(Counter.Var), Values);
  }
  L.Bound = withValues(B, Steps->Bound, Values);
  L.Count = countOfPasses(B, *Steps, L.first(), L.Bound);
  return L;
}

/// The loop that is all of another's body, if it is the same in each pass of
/// those around it. `Changing` are the variables of the whole nest.
static std::optional<NestedLoop> loopWithin(Builder &B, const NestedLoop &Outer,
                                            const VariableSet &Changing,
                                            const VariableSet &Addressed) {
  const Block &Body = Outer.Loop.Bodies[0];
  Substitution Values;
  Statements Rest = afterValues(B, Body, Values);
  if (Rest.size() != 1)
    return std::nullopt;
  Statements Between = Statements(Body).drop_back();
  VariableSet Own = declaredVariables(Between);
  auto IsOwn = [&](Variable *V) { return Own.contains(V); };
  std::optional<NestedLoop> L = asNestedLoop(B, Rest[0], Values, Addressed);
  if (!L || !all_of(assignedVariables(Between), IsOwn) ||
      anyExpr(L->Count,
              [&](const Expr *E) { return Changing.contains(E->Var); }))
    return std::nullopt;

  // Each iteration computes these anew, so they must not depend on the others.
  VariableSet Changed = assignedVariables(L->Loop);
  auto IsSteady = [&](const Expr *Value) {
    return Value && !anyExpr(Value, [&](const Expr *E) {
             return ownEffects(E).any(Effects::Accesses) || E->K == Op::Math ||
                    Changed.contains(E->Var) || Addressed.contains(E->Var);
           });
  };
  for (const Induction &Counter : L->Steps.Counters)
    if (!IsOwn(Counter.Var) || (Counter.Var != L->counter().Var &&
                                !IsSteady(Values.lookup(Counter.Var))))
      return std::nullopt;
  Block &Inner = L->Loop.Bodies[0];
  for (Variable *V : freeVariables(Inner)) {
    if (!IsOwn(V) || L->Firsts.contains(V))
      continue;
    if (Addressed.contains(V))
      return std::nullopt;
    if (!mayReadFirst(Inner, V))
      Inner.insert(Inner.begin(),
                   {.K = Stmt::Declare, .Loc = V->Loc, .Var = V});
    else if (!Changed.contains(V) && IsSteady(Values.lookup(V)))
      append_range(L->Given, B.collect([&] { B.declare(V, Values.at(V)); }));
    else
      return std::nullopt;
  }
  return L;
}

LoopNest loopNestOf(Builder &B, const Stmt &Loop, const Substitution &Values,
                    const VariableSet &Addressed) {
  VariableSet Changing = assignedVariables(Loop);
  Changing.set_union(declaredVariables(Loop));
  LoopNest Nest;
  for (std::optional<NestedLoop> L = asNestedLoop(B, Loop, Values, Addressed);
       L; L = loopWithin(B, Nest.back(), Changing, Addressed))
    Nest.push_back(std::move(*L));
  return Nest;
}

bool exitsEarly(Builder &B, Stmt Loop) {
  restoreTest(B, Loop);
  return leavesEarly(Loop.Bodies[0]);
}

void addCondition(Builder &B, const Expr *&All, const Expr *Condition) {
  Condition = withValues(B, Condition, Substitution());
  if (All->asInt() == 1 || Condition->asInt() == 0)
    All = Condition;
  else if (!All->asInt() && !Condition->asInt())
    All = both(B, All, Condition);
}

/// The least and the greatest value of an integer type.
static std::pair<APSInt, APSInt> limitsOf(const Type *Ty) {
  constexpr unsigned Wide = 66;
  return {
      APSInt(APSInt::getMinValue(Ty->Bits, !Ty->Signed).extend(Wide), false),
      APSInt(APSInt::getMaxValue(Ty->Bits, !Ty->Signed).extend(Wide), false)};
}

/// Adds that the loop has a pass, and that `Count` is the number of them.
static void requireExactCount(Builder &B, const Expr *&All,
                              const NestedLoop &L) {
  auto [Counter, Step] = L.counter();
  Op Compares = L.Steps.Compares;
  const Expr *Start = withValues(B, L.Steps.Tested, L.Firsts);
  addCondition(B, All,
               B.binary(Compares != Op::Ne ? Compares
                        : Step > 0         ? Op::Lt
                                           : Op::Gt,
                        Start, L.Bound));
  // It would pass the bound of `!=` by, unless the last step ends there.
  if (Compares == Op::Ne && std::abs(Step) != 1)
    addCondition(
        B, All,
        B.binary(Op::Eq,
                 B.cast(counterAfter(B, L.counter(), L.first(), L.Count),
                        L.Bound->Ty),
                 L.Bound));
  if (Counter->Ty->isPointer())
    return;

  // All its values must pass unchanged through the conversions in the test.
  auto [Least, Most] = limitsOf(Counter->Ty);
  for (const Expr *E = L.Steps.Tested; !E->Var; E = E->operand(0)) {
    Least = std::max(Least, limitsOf(E->Ty).first);
    Most = std::min(Most, limitsOf(E->Ty).second);
  }
  auto Within = [&](const Expr *E, const APSInt &Low, const APSInt &High) {
    auto [Min, Max] = limitsOf(E->Ty);
    if (Low > Max || High < Min)
      addCondition(B, All, B.boolean(false));
    if (Low > Min)
      addCondition(B, All, B.binary(Op::Ge, E, B.integer(E->Ty, Low)));
    if (High < Max)
      addCondition(B, All, B.binary(Op::Le, E, B.integer(E->Ty, High)));
  };
  APSInt Beyond(APInt(Most.getBitWidth(),
                      std::abs(Step) - (L.Steps.includesBound() ? 0 : 1)),
                /*isUnsigned=*/false);
  Within(L.first(), Least, Most);
  Within(L.Bound, Step < 0 ? Least + Beyond : Least,
         Step > 0 ? Most - Beyond : Most);
  // The way from a negative start is longer than an `int` holds.
  if (Counter->Ty->Bits == 32 && Counter->Ty->Signed &&
      (Step < 0 ? L.Bound : L.first())->asInt().value_or(-1) < 0)
    addCondition(B, All,
                 B.binary(Op::Le, L.Count, B.i64(INT32_MAX / std::abs(Step))));
}

const Expr *hasExactCounts(Builder &B, ArrayRef<NestedLoop> Nest) {
  const Expr *All = B.boolean(true);
  for (const NestedLoop &L : Nest)
    requireExactCount(B, All, L);
  return All;
}

Stmt mapsFor(Builder &B, ArrayRef<NestedLoop> Nest) {
  SmallVector<Variable *> Indices;
  Substitution Own;
  Block Body = B.collect([&] {
    for (const NestedLoop &L : Nest) {
      Block Given = L.Given;
      substitute(B, Given, Own);
      B.emit(std::move(Given));
      auto [Tested, Step] = L.counter();
      bool IsWide = Tested->Ty->isInt() && Tested->Ty->Bits >= 32;
      bool IsIndex = IsWide && Step == 1 && L.first()->asInt() == 0;
      const Expr *Index = B.use(Indices.emplace_back(
          B.variable(Tested->Name + (IsIndex ? "" : "_pass"),
                     IsWide ? Tested->Ty : B.Types.i64())));
      for (const Induction &Counter : L.Steps.Counters) {
        const Expr *First = L.Firsts.at(Counter.Var);
        // The start of an outermost counter may be the counter itself.
        if (&L != &Nest.front())
          First = withValues(B, First, Own);
        Own[Counter.Var] = IsIndex && Counter.Var == Tested
                               ? Index
                               : B.hold(Counter.Var->Name,
                                        counterAfter(B, Counter, First, Index));
      }
    }
  });
  Block Iteration = Nest.back().Loop.Bodies[0];
  substitute(B, Iteration, Own);
  append_range(Body, Iteration);
  for (auto [L, Index] : reverse(zip(Nest, Indices))) {
    Stmt Map{
        .K = Stmt::Map, .Loc = L.Loop.Loc, .Var = Index, .Operands = {L.Count}};
    Map.Bodies.push_back(std::move(Body));
    Body = {std::move(Map)};
  }
  return std::move(Body.front());
}

} // namespace offloadcc
