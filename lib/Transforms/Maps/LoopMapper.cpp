#include "LoopMapper.h"
#include "../CodeSize.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/IR/Schedule.h"

using namespace llvm;

namespace offloadcc {

/// In expression nodes: the work that repays a launch, or waking threads.
constexpr int64_t MinLoopWork = 100000;
/// With fewer than these, an inner loop is the better choice.
constexpr int64_t MinLoopIterations = 8;
/// In expression nodes, with callees: as written, and simplified. More would
/// take long to judge and to compile.
constexpr size_t MaxWrittenLoop = 20000, MaxSimplifiedLoop = 4000;
/// Each level of a nest is judged with all those inside it.
constexpr unsigned MaxLoopDepth = 6;
/// Each thread needs room for the variables of an iteration.
constexpr uint64_t MaxIterationBytes = 16 << 10;

constexpr StringLiteral ExitsEarly = "it exits early",
                        FewIterations = "it has too few iterations",
                        DoesNotCount = "it does not count to a fixed end";

static bool anyExprReached(Statements Body, ExprPredicate Is) {
  return anyExpr(Body, Is) ||
         any_of(reachableFrom(Body),
                [&](const Function *F) { return anyExpr(F->Body, Is); });
}

static bool anyStmtReached(Statements Body,
                           function_ref<bool(const Stmt &)> Is) {
  return anyStmt(Body, Is) ||
         any_of(reachableFrom(Body),
                [&](const Function *F) { return anyStmt(F->Body, Is); });
}

/// What would show the order of iterations, whatever they store.
static StringRef orderedEffectOf(Statements Code) {
  if (anyStmtReached(Code, [](const Stmt &S) {
        return isParallel(S) || S.K == Stmt::Directive;
      }))
    return "it holds other parallel code";
  Effects Does = effectsWithCallees(Code);
  if (Does.any(Effects::Prints))
    return "it prints";
  if (Does.any(Effects::UsesHeap))
    return "it allocates or frees memory";
  if (anyExprReached(
          Code, [](const Expr *E) { return E->Is == Intrinsic::HostCall; }))
    return "it calls host code";
  if (Does.any(Effects::Stops))
    return "it may stop the program";
  if (Does.any(Effects::Acts | Effects::Volatile))
    return "it uses atomics, 'volatile' or 'alloca'";
  return "";
}

static unsigned depthOfLoops(Statements Body) {
  unsigned Depth = 0;
  for (const Stmt &S : Body)
    for (const Block &Inner : S.Bodies)
      Depth = std::max(Depth, depthOfLoops(Inner) + (S.K == Stmt::Loop));
  return Depth;
}

static bool needsMuchStack(Statements Body) {
  uint64_t Bytes = 0;
  return anyStmtReached(Body, [&](const Stmt &S) {
    if (S.Var && S.Var->Ty->isAggregate())
      Bytes += S.Var->Ty->Size;
    return Bytes > MaxIterationBytes || S.K == Stmt::DeclareArray;
  });
}

static bool hasFewIterations(ArrayRef<NestedLoop> Nest) {
  int64_t Iterations = 1;
  for (const NestedLoop &L : Nest)
    Iterations *= std::clamp<int64_t>(L.Count->asInt().value_or(INT64_MAX), 0,
                                      MinLoopIterations);
  return Iterations < MinLoopIterations;
}

/// Whether the loop does enough. What overflows here would never end.
static const Expr *hasEnoughWork(Builder &B, const NestedLoop &L) {
  Substitution Typical;
  const Expr *Half = B.binary(Op::Div, L.Count, B.i64(2));
  for (const Induction &Counter : L.Steps.Counters)
    if (const Expr *First = L.Firsts.at(Counter.Var); First->Var != Counter.Var)
      Typical[Counter.Var] = counterAfter(B, Counter, First, Half);
  const Expr *Each = workOfPass(B, L.Loop, std::move(Typical));
  if (Each->asInt())
    return B.binary(Op::Ge, L.Count,
                    B.i64(divideCeilSigned(MinLoopWork, *Each->asInt())));
  return B.binary(
      Op::Ge,
      B.cast(B.binary(Op::Mul, B.cast(L.Count, Each->Ty), Each), B.Types.i64()),
      B.i64(MinLoopWork));
}

/// A map computes both sides of `all && x`, and each candidate of a selection.
static bool mayComputeTooMuch(const Sharing &Shared, const Block &Body) {
  auto Divides = [](const Expr *E) {
    return (E->K == Op::Div || E->K == Op::Rem) &&
           ownEffects(E).any(Effects::MayFault);
  };
  auto Is = [&](auto Kind) {
    return any_of(Shared.clauses(),
                  [&](const Stmt &S) { return Kind(S.Reduces); });
  };
  bool CutsShort = Is([](Combining How) {
    return How.By == Combiner::All || How.By == Combiner::Any;
  });
  return ((CutsShort || Is([](Combining How) { return How.selects(); })) &&
          anyExprReached(Body, Divides)) ||
         (CutsShort && anyStmtReached(Body, [](const Stmt &S) {
            return S.K == Stmt::Loop;
          }));
}

static Sharing sharingOfNest(Builder &B, const Function &F, Stmt &Map,
                             size_t Depth, const MapRules &Rules,
                             const FloatRules &Floats) {
  SmallVector<Stmt *> Levels = nestOf(Map);
  if (Levels.size() != Depth)
    return {.Obstacle = "its inner loops differ in length"};
  const Block &Body = Levels.back()->Bodies[0];
  // No count is held, so the verdict also shows that the bounds stay.
  Iteration Of = iterationOf(B, F, Levels, Body, nullptr, Rules);
  Of.allowOnlySimpleTests();
  Of.Asks = Of.IsLong = true;
  Of.MayStop = Of.ReadsAhead = false;
  Sharing Shared = findSharing(B, Of);
  if (!Shared.Errors.empty())
    return {.Obstacle = StringRef(Shared.Errors.front().Text)
                            .rsplit(" of the map")
                            .first.str() +
                        " to another"};
  if (!Shared.isParallel())
    return Shared;
  if (Shared.reducesReals() && (!Floats.Reassociate || Rules.KeepsRounding))
    return {.Obstacle = "the order of its floating-point reduction would show"};
  if (mayComputeTooMuch(Shared, Body))
    return {.Obstacle = "earlier iterations decide what a later one computes"};
  return Shared;
}

/// Whether lanes would call routines whose last bits are not the scalar ones.
static bool callsVectorMath(const Expr *E) {
  bool IsSquare = E->Math == MathFunction::pow &&
                  E->operand(1)->K == Op::Float &&
                  E->operand(1)->asFloat().isExactlyValue(2);
  return E->K == Op::Math && (flagsOf(E->Math) & InLibmvec) && !IsSquare;
}

LoopMapper::LoopMapper(Builder &B, AbstractionRemover &Remover, Function &F,
                       const MapRules &Rules)
    : B(B), Remover(Remover), F(F), Rules(Rules),
      Addressed(addressedVariables(F.Body)), Live(F),
      Floats(floatRulesOf(&F, /*Exact=*/false)) {}

bool LoopMapper::isReadAfter(const Stmt &Loop, Variable *V) const {
  return V->Ty->isAggregate() || Addressed.contains(V) ||
         Live.holds(Live.after(Loop), V);
}

Block LoopMapper::withOwnVariables(Statements Code) {
  VariableSet Assigned = assignedVariables(Code);
  Assigned.set_subtract(declaredVariables(Code));
  return B.collect([&] {
    Substitution Own;
    for (Variable *V : Assigned) {
      if (isReadAfter(Code.back(), V) || V->Volatile)
        continue;
      Variable *Copy = B.variable(V->Name, V->Ty);
      B.declare(Copy, mayReadFirst(Code, V) ? B.use(V) : nullptr);
      Own[V] = B.use(Copy);
    }
    B.emit(copyBlock(B, Code, std::move(Own)));
  });
}

std::optional<Block> LoopMapper::simplified(Statements Code) {
  Block Outlined =
      B.collect([&] { emitOutlined(B, F.Name, Code.vec(), Addressed); });
  const Expr *Call = Outlined.back().operand(0);
  if (sizeWithCallees(Call->Callee, MaxWrittenLoop) == MaxWrittenLoop ||
      depthOfLoops(Code) > MaxLoopDepth)
    return std::nullopt;
  Function *Simple = Remover.simplifiedCopy(Call->Callee);
  if (sizeWithCallees(Simple, MaxSimplifiedLoop) == MaxSimplifiedLoop ||
      depthOfLoops(Simple->Body) > MaxLoopDepth)
    return std::nullopt;
  Substitution Arguments;
  for (auto [P, Argument] : zip(Simple->Parameters, Call->Operands))
    Arguments[P] = Argument;
  Block Body = Simple->Body;
  substitute(B, Body, Arguments);
  return Body;
}

Block LoopMapper::withOwnTemporaries(Statements Code) const {
  const Stmt &Written = Code.back();
  Block Private = Code.vec();
  Block &Body = Private.back().Bodies[0];
  Stmt Header = Written;
  Header.Bodies[0].clear();
  VariableSet Assigned = assignedVariables(Body);
  for (Variable *V : freeVariables(Written.Bodies[0])) {
    if (!Assigned.contains(V) || isReadAfter(Written, V) ||
        uses(Statements(Header), V) || mayReadFirst(Body, V))
      continue;
    Variable *Own = B.variable(V->Name, V->Ty);
    substitute(B, Body, Substitution{{V, B.use(Own)}});
    Body.insert(Body.begin(),
                {.K = Stmt::Declare, .Loc = Written.Loc, .Var = Own});
  }
  return Private;
}

/// The statements before a loop run again if its map does not, so the map gets
/// copies of the variables that they set.
struct LoopMapper::Start {
  /// Fails if they do more than give values to variables that no pointer leads
  /// to.
  bool take(Builder &B, Statements Code, const VariableSet &Addressed) {
    VariableSet Set = assignedVariables(Code);
    Set.set_union(declaredVariables(Code));
    Substitution Given;
    if (!afterValues(B, Code, Given).empty() ||
        any_of(Set, [&](Variable *V) { return Addressed.contains(V); }))
      return false;
    Declarations = B.collect([&] {
      for (Variable *V : Set) {
        Variable *Copy = B.variable(V->Name, V->Ty);
        const Expr *Value = Given.lookup(V);
        B.declare(Copy, Value);
        Copies[V] = B.use(Copy);
        if (Value)
          (Value->isLiteral() ? Literals : Computed)[Copy] = Value;
      }
    });
    return true;
  }

  Block Declarations;
  Substitution Copies;
  /// The first values of the copies.
  Substitution Literals, Computed;
};

void LoopMapper::emitLastValues(Statements Code, const Start &Before,
                                const NestedLoop &Outermost) {
  VariableSet Assigned = assignedVariables(Code);
  Assigned.set_subtract(declaredVariables(Code));
  // The count may read a counter, so all are computed before any is set.
  SmallVector<std::pair<Variable *, const Expr *>> Last;
  for (Variable *V : Assigned) {
    if (!isReadAfter(Code.back(), V))
      continue;
    const Expr *Value = Before.Copies.lookup(V);
    Variable *InMap = Value ? Value->Var : V;
    for (const Induction &Counter : Outermost.Steps.Counters)
      if (Counter.Var == InMap)
        Value =
            B.hold("last", counterAfter(B, Counter, Outermost.Firsts.at(InMap),
                                        Outermost.Count));
    if (Value)
      Last.emplace_back(V, Value);
  }
  for (auto [V, Value] : Last)
    B.assign(B.use(V), Value);
}

void LoopMapper::emitChoice(const Expr *Wanted, Sharing &Shared, Block Parallel,
                            Statements Code) {
  if (Shared.Holds && Wanted->asInt()) {
    B.emit(std::move(Shared.Before));
    Wanted = Shared.Holds;
  } else if (Shared.Holds) {
    Wanted = B.hold("parallel", Wanted);
    B.emitIf(Wanted, B.collect([&] {
      B.emit(std::move(Shared.Before));
      B.assign(Wanted, Shared.Holds);
    }));
  }
  if (Wanted->asInt())
    return B.emit(std::move(Parallel));
  B.emitIf(Wanted, std::move(Parallel),
           B.collect([&] { B.emitScope(withOwnVariables(Code)); }));
}

void LoopMapper::keepScalarMath(Stmt &Map, Diagnostics &Remarks) const {
  if (Rules.Launches || Rules.KeepsRounding || Floats.Approximate ||
      !anyExprReached(Map, callsVectorMath))
    return;
  Remarks.emplace_back(
      Diag::NotVectorised, Map.Loc, "map",
      "lanes would change the last bits of its math functions");
  Map.Explained = true;
  for (Stmt *Level : nestOf(Map))
    Level->Text = printSchedule({{"lanes", 1}});
}

MappedLoop LoopMapper::mapNest(Statements Code, Start &Before,
                               ArrayRef<NestedLoop> Nest) {
  Location Loc = Code.back().Loc;
  const Expr *Enough =
      withValues(B, hasEnoughWork(B, Nest.front()), Before.Literals);
  Sharing Shared{.Obstacle = FewIterations.str()};
  for (; !Nest.empty(); Nest.consume_back()) {
    const Expr *Wanted = hasExactCounts(B, Nest);
    if (Wanted->asInt() == 0 && !hasFewIterations(Nest))
      return {"its counter wraps around"};
    addCondition(B, Wanted, Enough);
    if (Wanted->asInt() == 0)
      return {LittleWork.str()};
    if (hasFewIterations(Nest))
      break;
    Stmt Map = mapsFor(B, Nest);
    Shared = sharingOfNest(B, F, Map, Nest.size(), Rules, Floats);
    if (!Shared.isParallel())
      continue;

    B.Loc = Loc;
    MappedLoop Result{.IsWorthIt = withValues(B, Wanted, Before.Computed)};
    if (Nest.size() > 1)
      Result.Remarks.emplace_back(Diag::Collapsed, Loc, Nest.size());
    append_range(Result.Remarks, Shared.Remarks);
    Block Parallel = B.collect([&] {
      keepScalarMath(
          B.emit(withVerdict(B, std::move(Map), Nest.size(), Verdict::Parallel,
                             std::move(Shared.Isolated))),
          Result.Remarks);
      emitLastValues(Code, Before, Nest.front());
    });
    Block Choice = B.collect(
        [&] { emitChoice(Wanted, Shared, std::move(Parallel), Code); });
    VariableSet Used = usedVariables(Choice);
    copy_if(Before.Declarations, std::back_inserter(Result.Code),
            [&](const Stmt &S) { return Used.contains(S.Var); });
    append_range(Result.Code, Choice);
    return Result;
  }
  return {std::move(Shared.Obstacle)};
}

MappedLoop LoopMapper::map(Statements Code) {
  const Stmt &Written = Code.back();
  if (anyExit(Written))
    return {ExitsEarly.str()};
  if (StringRef Why = orderedEffectOf(Written); !Why.empty())
    return {Why.str()};
  if (Floats.SeesExceptions)
    return {"the program looks at floating-point exceptions"};

  B.Loc = Written.Loc;
  std::optional<Block> Simple = simplified(withOwnTemporaries(Code));
  B.Loc = Written.Loc;
  if (!Simple)
    return {"it is too large, or calls a recursive function"};
  // The loop has been unrolled.
  if (Simple->empty() || Simple->back().K != Stmt::Loop ||
      Simple->back().Loc.str() != Written.Loc.str())
    return {FewIterations.str()};
  if (needsMuchStack(*Simple))
    return {"its variables are too large"};

  VariableSet InMemory = addressedVariables(*Simple);
  InMemory.set_union(Addressed);
  Start Before;
  if (!Before.take(B, Statements(*Simple).drop_back(), InMemory))
    return {DoesNotCount.str(), /*IsAtStart=*/true};
  substitute(B, *Simple, Before.Copies);
  LoopNest Nest = loopNestOf(B, Simple->back(), Before.Literals, InMemory);
  if (Nest.empty())
    return {(exitsEarly(B, Simple->back()) ? ExitsEarly : DoesNotCount).str()};
  if (none_of(Nest[0].Steps.Counters, [&](const Induction &Counter) {
        return uses(Statements(Nest[0].Loop.Bodies[0]), Counter.Var);
      }))
    return {"it repeats the same work"};
  return mapNest(Code, Before, Nest);
}

} // namespace offloadcc
