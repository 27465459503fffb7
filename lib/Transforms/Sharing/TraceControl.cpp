// Statements, expressions and calls. Both sides of a branch are followed, and
// their states are merged into choices.

#include "../Flatten.h"
#include "Reads.h"
#include "Trace.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

constexpr int MaxSteps = 400000;
/// For an iteration that gives no sign of writing a shared object.
constexpr int MaxSearchSteps = 40000;
/// Past these, a loop is summed up like one of unknown length.
constexpr int MaxUnrolledSteps = 20000;
constexpr unsigned MaxUnrolledIterations = 1024;

static void hoistCalls(Builder &B, Block &Body) {
  SaveAndRestore At(B.Loc);
  chooseByValue(B, Body);
  branchAroundKeptValues(B, Body);
  flatten(B, Body, needsSequence);
}

Trace::Trace(Builder &B, const Function &In, const Block &Body, Variable *Index,
             const Locations &Stores, bool Unroll, bool Thorough)
    : B(B), T(B), In(In), Index(Index), Stores(Stores), Unroll(Unroll),
      Thorough(Thorough) {
  Root.Code = B.function(In.Name, B.Types.voidType(), {Index});
  Root.Code->Body = copyBlock(B, Body, Substitution());
  hoistCalls(B, Root.Code->Body);
  for (const Variable *V : declaredVariables(Root.Code->Body))
    local(V);
  // What a read gives depends on whether a later store writes that cell.
  do
    pass();
  while (Again);
  checkAliases();
}

static void clearRecords(Activation &A) {
  A.Places.clear();
  A.Pointers.clear();
  A.Touching.clear();
  for (auto &Each : A.Callees)
    clearRecords(*Each.second);
}

void Trace::pass() {
  SaveAndRestore At(B.Loc);
  Again = false;
  Steps = 0;
  StepLimit =
      Stores.empty() && !Thorough && !FoundMore ? MaxSearchSteps : MaxSteps;
  Doubt = "";
  Misused.clear();
  Reductions = {};
  Accesses.clear();
  Writes.clear();
  OnlyWriters.clear();
  clearRecords(Root);
  Now.emplace();
  enter(Root, T.add({.Ty = Index->Ty, .Varies = true, .IsIndex = true}));
  for (auto &[Key, C] : Cells)
    if (C.Writer)
      C.Final = Now ? held(*Now, Key, C.Place->Ty) : C.Old;
  if (!Again)
    recogniseSelections();
  for (auto &[Key, C] : Cells) {
    if (!C.Writer)
      continue;
    bool Own = C.Final->Is.Of == &C && C.Final->Is.K != Form::Spoilt &&
               !(C.Final->Is.K == Form::Partial && C.StoresOld);
    // In `sum += previous`, it is not the sum that is at fault.
    if (!C.Final->Is.isFree() && !Own)
      Misused.try_emplace(C.Final->Is.Of == &C && C.Final->Also
                              ? C.Final->Also
                              : C.Final->Is.Of,
                          C.WrittenAt);
  }
  if (Again || Misused.empty())
    return;
  // Assigning a whole struct also writes the fields that only get read.
  for (auto &[Key, C] : Cells)
    if (C.Final == C.Old && !C.Restored)
      Again = C.Restored = true;
}

void Trace::doubt(StringRef Why) {
  if (Doubt.empty())
    std::tie(Doubt, DoubtAt) = std::pair(Why, B.Loc);
}

void Trace::observe(Terms::List Values) {
  for (Terms::List Some : {Values, Terms::List(Now->Guards)})
    for (const Term *Value : Some)
      if (!Value->Is.isFree())
        Misused.try_emplace(Value->Is.Of, B.Loc);
}

const Term *Trace::allOf(Terms::List Conditions) {
  const Term *All = T.truth(true);
  for (const Term *Condition : reverse(Conditions))
    All = T.choice(Condition, All, T.truth(false));
  return All;
}

/// Goes on where the condition holds, and returns the path where it does not.
Trace::Path Trace::split(const Term *Condition) {
  const Term *Opposite = T.apply(Op::Not, Condition->Ty, Condition);
  if (Condition->Number == 1 || is_contained(Now->Guards, Condition))
    return std::nullopt;
  if (Condition->Number == 0 || is_contained(Now->Guards, Opposite))
    return std::exchange(Now, std::nullopt);
  Path Other = Now;
  Now->Guards.push_back(Condition);
  Other->Guards.push_back(Opposite);
  return Other;
}

void Trace::merge(Path Other) {
  if (!Now || !Other) {
    if (Other)
      Now = std::move(Other);
    return;
  }
  size_t Common =
      mismatch(Now->Guards, Other->Guards).first - Now->Guards.begin();
  Terms::List Ours = Terms::List(Now->Guards).drop_front(Common),
              Theirs = Terms::List(Other->Guards).drop_front(Common);
  const Type *Bool = B.Types.boolType();
  const Term *Taken = nullptr, *Either = T.truth(true);
  if (Ours.empty() || Theirs.empty()) {
    Taken = T.unknown(Bool, Ours.empty() ? Theirs : Ours, /*Varies=*/true);
  } else if (Theirs[0] == T.apply(Op::Not, Bool, Ours[0])) {
    Taken = Theirs[0];
    Either =
        T.choice(Taken, allOf(Theirs.drop_front()), allOf(Ours.drop_front()));
  } else {
    Taken = allOf(Theirs);
    Either = T.choice(Taken, T.truth(true), allOf(Ours));
  }

  State Merged = *Now;
  Merged.Memory.insert(Other->Memory.begin(), Other->Memory.end());
  for (auto &[Key, Value] : Merged.Memory) {
    const Term *Then = held(*Other, Key, Value->Ty),
               *Else = held(*Now, Key, Value->Ty);
    if (Then && Else && Then != Else)
      Value = T.choice(Taken, settled(*Other, Then), settled(*Now, Else));
  }
  Merged.Guards.truncate(Common);
  if (Either->Number != 1)
    Merged.Guards.push_back(Either);
  Now = std::move(Merged);
}

void Trace::mergeAll(Exits &All) {
  for (State &Each : reverse(All))
    merge(std::move(Each));
  All.clear();
}

size_t Trace::pendingExits() const {
  size_t Count = Returns->size() + Breaks->size() + Continues->size();
  for (const auto &Each : *Gotos)
    Count += Each.second.size();
  return Count;
}

void Trace::enter(Activation &A, Terms::List Arguments) {
  Exits Returned, Ended;
  std::map<std::string, Exits> Jumped;
  SaveAndRestore Inside(Current, &A);
  SaveAndRestore ToCaller(Returns, &Returned);
  SaveAndRestore ToEnd(Continues, &Returned);
  SaveAndRestore Nowhere(Breaks, &Ended);
  SaveAndRestore ToLabels(Gotos, &Jumped);
  SmallVector<const Term *> Guards = Now->Guards;
  for (auto [P, Argument] : zip(A.Code->Parameters, Arguments))
    store(local(P), Argument, nullptr);
  block(A.Code->Body);
  for (auto &[Label, Waiting] : Jumped)
    if (!Waiting.empty()) {
      doubt("a 'goto' leads backwards or into a statement");
      mergeAll(Waiting);
    }
  mergeAll(Returned);
  if (!Now)
    return;
  Now->Guards = std::move(Guards);
  for (const Variable *V : A.Code->Parameters)
    forget(*Now, local(V));
  for (const Variable *V : declaredVariables(A.Code->Body))
    forget(*Now, local(V));
}

void Trace::block(Statements Body) {
  for (const Stmt &S : Body) {
    B.Loc = S.Loc;
    if (S.K == Stmt::Label)
      mergeAll((*Gotos)[S.Text]);
    if (!Now)
      continue;
    if (++Steps > StepLimit)
      return doubt("its iteration is too large to follow");
    if (S.Bodies.empty()) {
      stmt(S);
      continue;
    }
    SmallVector<const Term *> Guards = Now->Guards;
    size_t Before = pendingExits();
    bool Rejoins = !anyExit(S);
    stmt(S);
    if (Now && (Rejoins || (pendingExits() == Before && Gotos->empty())))
      Now->Guards = std::move(Guards);
  }
}

void Trace::selection(const Stmt &S) {
  const Term *Selector = value(S.operand(0));
  const Block &Cases = S.Bodies[0];
  std::vector<Path> Starts(Cases.size());
  for (auto [Case, Start] : zip(Cases, Starts)) {
    const Term *Missed = T.truth(true);
    for (const Expr *Listed : Case.Operands)
      Missed = allOf({Missed, T.apply(Op::Ne, B.Types.boolType(),
                                      {Selector, value(Listed)})});
    if (Now)
      Start = split(Missed);
  }
  for (auto [Case, Start] : zip(Cases, Starts))
    if (Case.Operands.empty())
      std::swap(Start, Now);
  Exits Left;
  if (Now)
    Left.push_back(*std::exchange(Now, std::nullopt));
  SaveAndRestore To(Breaks, &Left);
  for (auto [Case, Start] : zip(Cases, Starts)) {
    merge(std::move(Start));
    block(Case.Bodies[0]);
  }
  mergeAll(Left);
}

/// Runs a loop's body once. Returns whether its condition was known.
bool Trace::iteration(const Stmt &S) {
  B.Loc = S.Loc;
  size_t Depth = Now->Guards.size();
  const Term *Condition = value(S.operand(0));
  LoopConditions.insert(Condition);
  if (Path Done = split(Condition))
    Breaks->push_back(std::move(*Done));
  Exits Continued;
  SaveAndRestore To(Continues, &Continued);
  block(S.Bodies[0]);
  mergeAll(Continued);
  block(S.Bodies[1]);
  if (!Now)
    return true;
  for (const Variable *V : declaredVariables(S))
    forget(*Now, local(V));
  for (const Term *Guard :
       drop_begin(Now->Guards, std::min(Depth, Now->Guards.size())))
    if (!Guard->Is.isFree())
      Misused.try_emplace(Guard->Is.Of, S.Loc);
  return Condition->Number && (!S.operand(0)->isLiteral() || Breaks->empty());
}

void Trace::loop(const Stmt &S) {
  Exits Left;
  SaveAndRestore To(Breaks, &Left);
  SaveAndRestore Outermost(
      LoopGuards, std::optional(LoopGuards.value_or(Now->Guards.size())));
  State Head;
  unsigned Unrolled = 0;
  SaveAndRestore Around(InFirstIterations, true);
  do
    Head = *Now;
  while (iteration(S) && Now && Unroll && Steps < MaxUnrolledSteps &&
         ++Unrolled < MaxUnrolledIterations);

  // All later iterations are run as one, on values that allow for any of them.
  InFirstIterations = Around.get();
  DenseSet<const Term *> General;
  auto Generalise = [&](bool First) {
    bool Changed = std::erase_if(Head.Memory,
                                 [&](const auto &Each) {
                                   return !Now->Memory.contains(Each.first);
                                 }) ||
                   First;
    for (auto [Key, Value] : Now->Memory) {
      const Term *Before = held(Head, Key, Value->Ty);
      if (General.contains(Before))
        Before->Next = Value;
      if (Before == Value ||
          (General.contains(Before) && Terms::covers(Before, Value)))
        continue;
      Head.Memory[Key] = T.either(Before && !First ? Before : Value, Value);
      Head.Memory[Key]->Start = General.contains(Before) ? Before->Start
                                : Before && !First       ? Before
                                                         : Value;
      General.insert(Head.Memory[Key]);
      Changed = true;
    }
    return Changed && !gaveUp();
  };
  if (Now)
    Head.Guards = Now->Guards;
  size_t Earlier = Left.size(), Returned = Returns->size();
  for (bool First = true; Now && Generalise(First); First = false) {
    Left.resize(Earlier);
    Returns->resize(Returned);
    Now = Head;
    ++Epoch;
    iteration(S);
  }
  if (!gaveUp())
    Now.reset();
  mergeAll(Left);
}

void Trace::stmt(const Stmt &S) {
  auto Leave = [&](Exits &To) {
    To.push_back(*std::exchange(Now, std::nullopt));
  };
  if (S.K == Stmt::Loop)
    return loop(S);
  if (S.K == Stmt::Switch)
    return selection(S);
  if (S.Var)
    forget(*Now, local(S.Var));
  SmallVector<const Term *> Values;
  for (const Expr *Operand : drop_begin(S.Operands, S.K == Stmt::Assign))
    Values.push_back(value(Operand));
  B.Loc = S.Loc;
  if (!Now)
    return;
  switch (S.K) {
  case Stmt::Declare:
    if (!Values.empty())
      store(local(S.Var), Values[0], nullptr);
    return;
  case Stmt::Assign:
    return store(address(S.operand(0)), Values[0], S.operand(0));
  case Stmt::If: {
    Path Other = split(Values[0]);
    block(S.Bodies[0]);
    std::swap(Now, Other);
    block(S.Bodies[1]);
    return merge(std::move(Other));
  }
  case Stmt::Break:
    return Leave(*Breaks);
  case Stmt::Continue:
    return Leave(*Continues);
  case Stmt::Return:
    if (!Values.empty())
      store(Result, Values[0], nullptr);
    return Leave(*Returns);
  case Stmt::Goto:
    return Leave((*Gotos)[S.Text]);
  case Stmt::Fail:
    observe({});
    return Now.reset();
  case Stmt::Print:
    escape(Values);
    return observe(Values);
  case Stmt::DeclareArray:
    return observe(Values);
  default: {
    SaveAndRestore Inside(InDirective, InDirective || S.K == Stmt::Directive);
    for (const Block &Inner : S.Bodies)
      block(Inner);
  }
  }
}

const Term *Trace::guarded(const Term *Condition, const Expr *E) {
  if (Condition->Number == 0)
    return T.apply(B.zero(E->Ty), {});
  Now->Guards.push_back(Condition);
  const Term *Value = value(E);
  Now->Guards.pop_back();
  return Value;
}

const Term *Trace::shortCircuit(const Expr *E) {
  const Term *First = value(E->operand(0));
  const Term *Fails = T.apply(Op::Not, First->Ty, First);
  const Term *Second =
      guarded(E->K == Op::LogicalOr ? Fails : First, E->operand(1));
  if (E->K == Op::Select)
    return T.choice(First, Second, guarded(Fails, E->operand(2)));
  // `x && all` is the same reduction as `all && x`.
  if (First->Is.isFree() && Second->Is.K == Form::Running)
    std::swap(First, Second);
  if (First->Is.K == Form::Running && Second->Number)
    Second = T.unknown(Second->Ty);
  return E->K == Op::LogicalAnd ? T.choice(First, Second, T.truth(false))
                                : T.choice(First, T.truth(true), Second);
}

const Term *Trace::value(const Expr *E) {
  if (E->isPlace()) {
    const Term *Value = load(address(E), E);
    return E->Volatile ? T.unknown(E->Ty, Value) : Value;
  }
  if (E->K == Op::AddressOf)
    return address(E->operand(0));
  if (E->isShortCircuit())
    return shortCircuit(E);
  auto Operands = mapOperands(E, [&](auto *X) { return value(X); });
  if (E->isComparison())
    for (unsigned I : {0, 1})
      noteComparison(E, I, Operands[I]);
  switch (E->K) {
  case Op::Aggregate:
    return scalarsIn(E->Ty) <= MaxScalars ? T.aggregate(E->Ty, Operands)
                                          : T.unknown(E->Ty, Operands);
  case Op::Field:
    return T.member(Operands[0], E->Member);
  case Op::Index:
    return T.unknown(E->Ty, Operands);
  case Op::Call:
    return call(E, Operands);
  case Op::AtomicAdd:
  case Op::Native:
  case Op::NativeValue:
    observe(Operands);
    escape(Operands);
    return T.unknown(E->Ty, {}, /*Varies=*/true);
  default:
    return T.apply(E, Operands);
  }
}

/// The library's multiplication mixes the parts, so it is known by its flag.
const Term *Trace::complexProduct(const Expr *E, Terms::List Arguments) {
  if (!E->Callee->MultipliesComplex || Arguments.size() != 2 ||
      Arguments[0]->Is.isFree() == Arguments[1]->Is.isFree())
    return nullptr;
  const Term *Old = Arguments[Arguments[0]->Is.isFree()];
  SmallVector<const Term *> Parts;
  for (Combiner By : {Combiner::RealOfProduct, Combiner::ImaginaryOfProduct}) {
    const Term *Part = T.member(Old, Parts.size());
    Form Is = Part->Is;
    if (Is.K != Form::Running || (!Is.isOld() && Is.By != By) ||
        (!Parts.empty() && (Is.Of->Base != Parts[0]->Is.Of->Base ||
                            Is.Of->Offset != Parts[0]->Is.Of->end())))
      return nullptr;
    Is.By = By;
    Is.Ordered |= Is.Ty != Part->Ty;
    Parts.push_back(T.add({.Ty = Part->Ty, .Is = Is, .Varies = true}));
  }
  Products[Parts[0]->Ty->Size] = E->Callee;
  return T.aggregate(E->Ty, Parts);
}

/// Whether F's result depends on its arguments alone, and it does nothing else.
static bool isSelfContained(Function *F) {
  return none_of(F->Parameters,
                 [](const Variable *P) { return P->Ty->HasPointers; }) &&
         !F->Result->HasPointers &&
         !effectsWithCallees(F->Body).any(
             (Effects::Lasting & ~Effects::Writes) | Effects::OfThread) &&
         // So it can write only its own variables.
         none_of(reachableFunctions(F), [](const Function *Each) {
           return anyExpr(Each->Body, [](const Expr *E) {
             return (E->Object && !E->Object->Constant) ||
                    (E->K == Op::Cast && E->Ty->isPointer() &&
                     !E->operand(0)->Ty->isPointer());
           });
         });
}

const Term *Trace::call(const Expr *E, Terms::List Arguments) {
  if (const Term *Product = complexProduct(E, Arguments))
    return Product;
  if (all_of(Arguments, [](const Term *A) { return A->Is.isFree(); }) &&
      !(Unroll && E->Ty->isInt() &&
        all_of(Arguments, [](const Term *A) { return A->Number; })) &&
      isSelfContained(E->Callee))
    return T.apply(E, Arguments);

  bool Recursive = false;
  for (const Activation *A = Current; A; A = A->Caller)
    Recursive |= A->Source == E->Callee;
  SaveAndRestore Once(Reentered);
  SmallVector<const Term *> Reached(Arguments);
  if (Recursive && Thorough && !Reentered) {
    // Constants may have hidden a store, so one more call stands for the rest.
    Reentered = true;
    for (const Term *&Argument : Reached)
      if (!Argument->Ty->HasPointers)
        Argument = T.unknown(Argument->Ty, Argument, /*Varies=*/true);
  } else if (Recursive) {
    std::vector<Function *> Functions = reachableFunctions(E->Callee);
    for (Global *G : reachableGlobals(Functions))
      Reached.push_back(address(B.use(G)));
    if (any_of(Functions, [&](const Function *F) {
          return anyStmt(F->Body, [&](const Stmt &S) {
            return S.K == Stmt::Assign && (Stores.contains(keyOf(S.Loc)) ||
                                           Understood.contains(keyOf(S.Loc)));
          });
        })) {
      doubt("a recursive function writes a shared object");
    } else {
      observe(Arguments);
      escape(Reached);
    }
    return T.unknown(E->Ty, {}, /*Varies=*/true);
  }

  std::unique_ptr<Activation> &Own = Current->Callees[E];
  if (!Own) {
    Own = std::make_unique<Activation>(copyFunction(B, *E->Callee), E->Callee,
                                       Current, E->Loc);
    hoistCalls(B, Own->Code->Body);
  }
  const Term *Slot = T.add({.Ty = B.Types.pointer(E->Ty), .IsLocal = true});
  SaveAndRestore Into(Result, Slot);
  enter(*Own, Reached);
  if (!Now || E->Ty->isVoid())
    return T.unknown(E->Ty);
  const Term *Value = load(Slot, nullptr);
  forget(*Now, Slot);
  return Value;
}

} // namespace offloadcc
