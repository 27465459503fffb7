// Statements and expressions. Both sides of a branch are followed, and
// their states are merged into choices.

#include "../Flatten.h"
#include "Reads.h"
#include "Trace.h"
#include "offloadcc/Analysis/Address.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

void Trace::prepare(Block &Body) {
  SaveAndRestore At(B.Loc);
  chooseByValue(B, Body);
  branchAroundKeptValues(B, Body);
  flatten(B, Body, needsSequence);
}

Trace::Trace(Builder &B, const Iteration &Of, bool Unroll)
    : T(B), B(B), Of(Of), Unroll(Unroll),
      Recursive(from_range, recursiveFunctions(reachableFrom(*Of.Body))) {
  Root.Code = B.function(Of.In.Name, B.Types.voidType());
  Root.Code->Body = copyBlock(B, *Of.Body, Substitution());
  prepare(Root.Code->Body);
  if (usesHeap(*Of.Body))
    T.Nowhere = T.add({.Ty = B.Types.pointer(B.Types.byte()), .IsLocal = true});
  for (const Variable *V : declaredVariables(Root.Code->Body))
    local(V);
  for (const Level &L : Of.Levels) {
    Root.Code->Parameters.push_back(L.Index);
    Axes.push_back({T.add({.Ty = L.Index->Ty, .Varies = true, .IsIndex = true}),
                    L.First->isLiteral()
                        ? T.apply(L.First, {})
                        : T.add({.Ty = L.First->Ty, .Outside = L.First})});
  }
  run();
}

/// Whether it has a pointer that could lead to a variable.
static bool borrows(const Type *Ty) {
  return Ty->isPointer() || (Ty->isArray() && borrows(Ty->Element)) ||
         any_of(Ty->Fields,
                [](const Field &F) { return !F.Owns && borrows(F.Ty); });
}

/// Whether host code could read a cell by name, or through what it is given.
static bool mayReach(Terms::List Given, const Cell &C) {
  return contains(C.Place, Op::Global) || any_of(Given, [&](const Term *P) {
           const Type *To = P->Ty->isPointer() ? P->Ty->Element : nullptr;
           if (!To || is_contained(P->Roots, C.Base))
             return To != nullptr;
           if (wholeSize(C.Base) != 0)
             return borrows(To);
           // Bytes are taken for text.
           return To->HasPointers || (!P->IsLocal && To->Size != 1 &&
                                      typesMayAlias(To, C.Place->Ty));
         });
}

void Trace::run() {
  // What a read gives depends on whether a later store writes that cell.
  do
    pass();
  while (Again && !gaveUp());
  for (const auto &[In, Given] : HostThrows)
    In->OmitsValues |= any_of(make_second_range(Cells), [&](const Cell &C) {
      return C.Writer && mayReach(Given, C);
    });
}

static void clearRecords(Activation &A) {
  A.Places.clear();
  A.Pointers.clear();
  A.Touching.clear();
  A.Detours.clear();
  A.Branches.clear();
  for (auto &Each : A.Callees)
    clearRecords(*Each.second);
}

static bool followsIndex(const Term *Value) {
  return Value->IsIndex ||
         (is_contained({Op::Cast, Op::Add, Op::Sub}, Value->K) &&
          any_of(Value->Operands, followsIndex));
}

/// A test like `i == 0` that lies on the way to a visit, if there is one.
static const Term *pinningTest(const Visit &V) {
  const Term *Found = nullptr;
  for (const Term *Guard : V.Guards)
    forEachConjunct(Guard, true, [&](const Term *Test, bool Holds) {
      if (Test->K == Op::Ne && !Holds && any_of(Test->Operands, followsIndex) &&
          any_of(Test->Operands, [](const Term *X) { return X->Outside; }))
        Found = Test;
    });
  return Found;
}

void Trace::markWriters() {
  DenseMap<const Cell *, const Term *> Tests;
  for (const Visit &V : Visits) {
    Cell *C = V.To;
    if (!C || V.Does == Visit::Read)
      continue;
    const Term *Test = Axes.size() == 1 ? pinningTest(V) : nullptr;
    bool IsAlone = Tests.try_emplace(C, Test).first->second == Test && Test;
    if (C->Writer || C->Stale)
      continue;
    if (V.Does == Visit::Atomic || IsAlone) {
      Again |= !std::exchange(C->Loose, true);
    } else {
      std::tie(C->Writer, C->WrittenAt, C->Loose) =
          std::tuple(V.In, V.Loc, false);
      Again = true;
    }
  }
  // Its address came from a cell that has turned out to change.
  for (auto &[Key, C] : Cells)
    if (C.Writer && !Tests.contains(&C) && !gaveUp()) {
      C.Writer = nullptr;
      Again = C.Loose = C.Stale = true;
    }
}

void Trace::pass() {
  SaveAndRestore At(B.Loc);
  Again = HasStored = false;
  Steps = 0;
  Doubt = "";
  OfHost = Hazard::None;
  Misused.clear();
  HostThrows.clear();
  Reductions = {};
  Visits.clear();
  Loops.clear();
  JumpsBack.clear();
  Unfit.clear();
  Unchanged.clear();
  clearRecords(Root);
  Now.emplace();
  Current = &Root;
  SmallVector<const Term *> Indices;
  for (auto [L, A] : zip(Of.Levels, Axes)) {
    size_t Before = Visits.size();
    A.End = L.Held && !onlyReads(L.End) ? nullptr : value(L.End);
    if (L.Held)
      Visits.resize(Before);
    if (!A.End || !A.End->Outside || (L.Held && hasEffects(A.End->Outside))) {
      if (!L.Held)
        doubt("its iterations may change their own number");
      A.End = T.add({.Ty = L.End->Ty, .Outside = L.Held ? L.Held : L.End});
    }
    Indices.push_back(A.Index);
  }
  enter(Root, Indices);
  markWriters();
  for (auto &[Key, C] : Cells)
    if (C.Writer) {
      C.Counted = C.Final = Now ? held(*Now, Key, C.Place->Ty) : C.Old;
      if (!C.Origin)
        continue;
      const Type *Ty = C.Counter->Ty;
      std::array Ends{C.Final, C.Origin};
      if (C.Falls)
        std::swap(Ends[0], Ends[1]);
      C.Counted = C.Origin->Ty->isPointer()
                      ? T.apply(Op::Difference, Ty, Ends)
                      : T.apply(Op::Sub, Ty,
                                {T.apply(Op::Cast, Ty, Ends[0]),
                                 T.apply(Op::Cast, Ty, Ends[1])});
    }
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
  for (Terms::List Some :
       {Values, Now ? Terms::List(Now->Guards) : Terms::List()})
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

  Now->Memory = Now->Memory.joined(
      Other->Memory, [&](CellKey Key, const Term *Else, const Term *Then) {
        const Term *Value = Else ? Else : Then;
        Then = Then ? Then : held(*Other, Key, Value->Ty);
        Else = Else ? Else : held(*Now, Key, Value->Ty);
        return Then && Else && Then != Else
                   ? T.choice(Taken, settled(*Other, Then), settled(*Now, Else))
                   : Value;
      });
  Now->Guards.truncate(Common);
  if (Either->Number != 1)
    Now->Guards.push_back(Either);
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
      doubt("a 'goto' leads into a statement");
      mergeAll(Waiting);
    }
  mergeAll(Returned);
  if (!Now)
    return;
  Now->Guards = std::move(Guards);
  for (const Variable *V : A.Code->Parameters)
    Now->Memory.forget(local(V));
  for (const Variable *V : declaredVariables(A.Code->Body))
    Now->Memory.forget(local(V));
}

void Trace::block(Statements Body) {
  if (none_of(Body, [](const Stmt &S) { return S.K == Stmt::Label; }))
    return statements(Body);
  SmallVector<const Term *> Guards;
  if (Now)
    Guards = Now->Guards;
  statements(Body);
  jumpBack(Body, Guards);
}

void Trace::statements(Statements Body) {
  for (const Stmt &S : Body) {
    B.Loc = S.Loc;
    if (S.K == Stmt::Label)
      mergeAll((*Gotos)[S.Text]);
    if (!Now)
      continue;
    if (!Of.Vouched && Visits.size() > MaxVisits)
      Steps = MaxSteps;
    if (++Steps > MaxSteps)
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

void Trace::stmt(const Stmt &S) {
  auto Leave = [&](Exits &To) {
    To.push_back(*std::exchange(Now, std::nullopt));
  };
  if (S.K == Stmt::Loop)
    return loop(S);
  if (S.K == Stmt::Switch)
    return selection(S);
  if (S.Var)
    Now->Memory.forget(local(S.Var));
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
    if (Of.Assumes != 0)
      Current->Branches[&S].push_back(InRecursion ? nullptr : Values[0]);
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
    if (StringRef(S.Text).starts_with(ThrownStart) &&
        !all_of(Values, [](const Term *Each) { return Each->Is.isFree(); })) {
      Current->OmitsValues = true;
      return;
    }
    if (throwsOnCpu(S.Text))
      HostThrows.emplace_back(Current,
                              to_vector_of<const Term *>(drop_begin(Values)));
    Reductions.WritesElsewhere |= !isLastWords(S.Text);
    for (const Term *Printed : Values)
      if (Printed->Ty->isPointer() && StringRef(S.Text).contains('s') &&
          sizeAt(Printed) == 1)
        // The text of last words is no other object's bytes. As `bool`, it
        // meets only stores of bytes.
        observe(load(T.unknown(isLastWords(S.Text)
                                   ? B.Types.pointer(B.Types.boolType())
                                   : Printed->Ty,
                               Printed),
                     nullptr));
    return observe(Values);
  case Stmt::DeclareArray:
    return observe(Values);
  default: {
    SaveAndRestore Inside(Synchronised, Synchronised || S.Exclusive);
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

const Term *Trace::native(const Expr *E, Terms::List Arguments) {
  if (E->has(IntrinsicInfo::OnHost) && !E->has(IntrinsicInfo::Acts))
    return T.apply(E, Arguments);
  observe(Arguments);
  if (E->has(IntrinsicInfo::OfHeap) || E->Is == Intrinsic::Alloca)
    return allocation(E, Arguments);
  const Term *Answer = T.add(
      {.Ty = E->Ty,
       .Varies = true,
       .Answers = SmallVector<const Expr *, 0>(E->K == Op::AtomicAdd, E)});
  if (E->K != Op::AtomicAdd && !(E->isOpaque() && E->has(IntrinsicInfo::Acts)))
    return Answer;
  Reductions.WritesElsewhere = true;
  bool IsAtomic = E->K == Op::AtomicAdd || E->Is == Intrinsic::ContextAtomic;
  for (const Term *Pointer :
       clobber(E->K == Op::AtomicAdd ? Arguments.take_front() : Arguments)) {
    if (!mayBeOuter(Pointer))
      continue;
    // An object that is carried as an integer is still named by its own type.
    if (E->K == Op::AtomicAdd && Pointer->K == Op::Cast &&
        Pointer->Operands[0]->Ty->isPointer() && E->Operands.size() > 2 &&
        sizeAt(Pointer->Operands[0]) == sizeAt(Pointer))
      Pointer = Pointer->Operands[0];
    Visit &V = visit(Pointer, IsAtomic ? Visit::Atomic : Visit::Write,
                     E->K == Op::AtomicAdd ? E : nullptr, nullptr,
                     IsAtomic ? cellAt(Pointer) : nullptr);
    if (!IsAtomic)
      V.Ty = B.Types.voidType();
    if (E->K != Op::AtomicAdd)
      continue;
    V.Value = Answer;
    if (E->Combines.By == Combiner::Add && V.Ty->isInt())
      V.Amount = Arguments[1];
    if (E->Combines.By == Combiner::CompareExchange)
      V.Expected = Arguments[3];
  }
  return Answer;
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
  case Op::Offset:
    return T.apply(E, {released(Operands[0]), Operands[1]});
  case Op::Call:
    return call(E, Operands);
  case Op::AtomicAdd:
  case Op::Native:
  case Op::NativeValue:
    return native(E, Operands);
  default:
    return T.apply(E, Operands);
  }
}

} // namespace offloadcc
