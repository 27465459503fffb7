#include "AccessWalker.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/PrintFormat.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

unsigned AccessWalker::rootObject(OuterRoot Root) {
  auto [Entry, IsNew] = Roots.try_emplace(Root, Objects.size());
  unsigned Number = Entry->second;
  if (!IsNew)
    return Number;
  Objects.push_back({Object::Root, Root});
  Objects.push_back({Object::Beyond, Root});
  if (const auto *G = dyn_cast<const Global *>(Root); G && G->Constant)
    forEachExpr(G->Init, [&](const Expr *E) {
      if (E->Object && !E->Object->isFunction())
        grow(Objects[Number].Held, {rootObject(E->Object)});
    });
  return Number;
}

unsigned AccessWalker::localObject(const Variable *V) {
  auto [Entry, IsNew] = Current->In.Objects.try_emplace(V, Objects.size());
  if (IsNew)
    Objects.push_back({Object::Local});
  return Entry->second;
}

/// Adds the variables that are assigned outside the block that declares them.
/// The walk sees the assignments of any other in the order in which they run.
static void addAssignedElsewhere(const Block &Body, VariableSet &Found) {
  VariableSet Own;
  for (const Stmt &S : Body) {
    if (S.K == Stmt::Declare)
      Own.insert(S.Var);
    if (Variable *V = S.target() ? holderOf(S.target()) : nullptr;
        V && !Own.contains(V))
      Found.insert(V);
    for (const Block &Inner : S.Bodies)
      addAssignedElsewhere(Inner, Found);
  }
}

AccessWalker::Facts &AccessWalker::factsOf(const Function &F) {
  auto [Entry, IsNew] = Functions.try_emplace(&F);
  if (IsNew) {
    // The nodes that the walks of one function may cost together.
    constexpr size_t Budget = 4000;
    bool HasLabels = contains(F.Body, Stmt::Label);
    VariableSet Assigned =
        HasLabels ? assignedVariables(F.Body) : VariableSet();
    addAssignedElsewhere(F.Body, Assigned);
    Entry->second = {std::move(Assigned), addressedVariables(F.Body), HasLabels,
                     static_cast<unsigned>(std::clamp<size_t>(
                         Budget / (sizeOf(F.Body) + 1), 4, 256))};
  }
  return Entry->second;
}

AccessWalker::Context &AccessWalker::contextFor(const void *Site,
                                                const Function &Callee) {
  Context *&Own = Current->In.Callees[Site];
  if (Own)
    return *Own;
  if (Facts &Known = factsOf(Callee); Known.CallsLeft && !Known.IsActive) {
    --Known.CallsLeft;
    return *(Own = &Contexts.emplace_back());
  }
  Context *&Shared = SharedContexts[&Callee];
  if (!Shared)
    (Shared = &Contexts.emplace_back())->IsShared = true;
  return *(Own = Shared);
}

void AccessWalker::define(Variable *V, const Value &Given) {
  if (!Given.From.empty())
    grow(Objects[localObject(V)].Held, Given.From);
  const Facts &Known = Current->Known;
  if (Given.Number && !V->Volatile && !V->Shared &&
      !Known.Assigned.contains(V) && !Known.Addressed.contains(V))
    Current->Numbers[V] = Given.Number;
  else
    Current->Numbers.erase(V);
}

AccessWalker::Value AccessWalker::call(const void *Site, const Function &Callee,
                                       ArrayRef<Value> Arguments) {
  Context &In = contextFor(Site, Callee);
  Facts &Known = factsOf(Callee);
  // A shared walk stands for all its calls, so it knows nothing of this one.
  Activation New{In, Known, In.IsShared ? Covers() : Written};
  SaveAndRestore Inside(Current, &New);
  for (auto [P, Argument] : zip(Callee.Parameters, Arguments))
    define(P, {Argument.From, In.IsShared ? Symbolic() : Argument.Number});
  if (In.IsShared && std::exchange(In.Round, Round) == Round)
    return {In.Result};

  SaveAndRestore Active(Known.IsActive, true);
  Covers Before = std::exchange(Written, New.AtStart);
  block(Callee.Body);
  Written.meet(New.AtReturn);
  if (!In.IsShared)
    return {In.Result, New.Result.value_or(Symbolic())};
  Written = std::move(Before);
  return {In.Result};
}

void AccessWalker::leave(Covers *To) {
  if (To)
    To->meet(Written);
  Written = Covers::unreachable();
}

/// The value that the statements just before a loop give its index.
static const Expr *startOf(Variable *Index, Statements Before) {
  for (const Stmt &S : reverse(Before)) {
    if (S.K == Stmt::Assign && S.operand(0)->Var == Index)
      return S.operand(1);
    if (S.K != Stmt::Declare)
      break;
    if (S.Var == Index)
      return S.Operands.empty() ? nullptr : S.operand(0);
  }
  return nullptr;
}

AccessWalker::Counter AccessWalker::counterOf(const Stmt &Loop,
                                              Statements Before) {
  std::optional<CountedLoop> Counted =
      IsLastRound ? asCountedLoop(Loop) : std::nullopt;
  if (!Counted)
    return {};
  auto [Index, Test, Next, IsOnlyTest] = *Counted;
  const Expr *Start = startOf(Index, Before);
  if (!Start || Current->Known.Addressed.contains(Index) ||
      (Current->Known.HasLabels && contains(Loop.Bodies[0], Stmt::Label)))
    return {};

  // Between them, the threads of a launch take every index of its map.
  bool IsLaunch = Start->Is == Intrinsic::Thread &&
                  Next->operand(1)->Is == Intrinsic::Threads;
  // What a second look at an expression writes has not been written here.
  auto NumberOf = [&](const Expr *E) {
    SaveAndRestore Unchanged(Written);
    return expr(E).Number;
  };
  if (Start->Is == Intrinsic::InShare)
    return {Index, 0, NumberOf(Start->operand(1)) - 1, /*IsDense=*/true};
  Symbolic First = IsLaunch ? 0 : NumberOf(Start),
           Limit = NumberOf(Test->operand(1)),
           Stride = IsLaunch ? 1
                             : NumberOf(Next->operand(1)) *
                                   (Next->K == Op::Sub ? -1 : 1);
  bool Falls = Test->K == Op::Gt || Test->K == Op::Ge ||
               (Test->K == Op::Ne && Stride.constant() == -1);
  int64_t Sign = Falls ? -1 : 1;
  bool IsUnit = Stride.constant() == Sign;
  if (Test->K == Op::Eq || (Test->K == Op::Ne && !IsUnit))
    return {};
  Symbolic Last = Test->K == Op::Le || Test->K == Op::Ge ? Limit : Limit - Sign;
  Last = Last + Terms.notNegative(Stride * Sign);
  if (Test->K == Op::Ne)
    Last = Last + Terms.notNegative((Limit - First) * Sign);
  if (!Test->operand(0)->Ty->Signed)
    Last = Last + Terms.notNegative(First) + Terms.notNegative(Limit) +
           Terms.notNegative(Falls ? Last + Stride : 0);
  if (!Index->Ty->Signed || Index->Ty != Next->Ty || B.M.Wraps)
    Last = Last.provided(Terms.fitted(Last + Stride, Index->Ty));
  return {Index, Falls ? Last : First, Falls ? First : Last,
          IsUnit && IsOnlyTest};
}

void AccessWalker::loop(const Stmt &S, const Counter &Count) {
  Symbolic Index = Terms.index(Count.Low, Count.High);
  Covers Before = Written, AtBreak = Covers::unreachable(),
         AtContinue = AtBreak;
  {
    SaveAndRestore Breaks(Current->AtBreak, &AtBreak);
    SaveAndRestore Continues(Current->AtContinue, &AtContinue);
    if (Index)
      Current->Numbers[Count.Index] = Index;
    block(S.Bodies[0]);
    Written.meet(AtContinue);
    if (Index)
      Current->Numbers.erase(Count.Index);
    for (const Block &Step : drop_begin(S.Bodies))
      block(Step);
  }
  Covers Iteration = std::exchange(Written, std::move(Before));
  if (Index && Count.IsDense && !anyExit(S.Bodies[0], [](const Stmt &Jump) {
        return Jump.K != Stmt::Continue;
      }))
    Written.addLoop(Iteration, Index, Count.Low, Count.High, Terms);
  // A jump into the loop passes by all that came before it.
  if (Current->Known.HasLabels && contains(S, Stmt::Label))
    Written = Current->AtStart;
}

void AccessWalker::selection(const Stmt &S) {
  Covers Before = Written, AtBreak = Covers::unreachable();
  SaveAndRestore Breaks(Current->AtBreak, &AtBreak);
  Written = Covers::unreachable();
  for (const Stmt &Case : S.Bodies[0]) {
    Written.meet(Before);
    block(Case.Bodies[0]);
  }
  Written.meet(AtBreak);
  if (none_of(S.Bodies[0],
              [](const Stmt &Case) { return Case.Operands.empty(); }))
    Written.meet(Before);
}

void AccessWalker::block(const Block &Body) {
  for (auto [I, S] : enumerate(Body))
    stmt(S, Statements(Body).take_front(I));
}

void AccessWalker::stmt(const Stmt &S, Statements Before) {
  switch (S.K) {
  case Stmt::Assign: {
    const Expr *Place = S.operand(0);
    Value Stored = expr(S.operand(1));
    if (Place->Var && !Place->Ty->isAggregate())
      return define(Place->Var, Stored);
    return store(address(Place), Place, Place->Ty, Stored.From);
  }
  case Stmt::HostLoad:
    if (S.Var->Ty->isPointer())
      return define(S.Var, {{rootObject(S.Var)}, 0});
    return define(S.Var, {{},
                          S.Var->Ty->isInt() && S.Var->Ty->Bits <= 64
                              ? Terms.argument(S.Var)
                              : Symbolic()});
  case Stmt::Allocate:
  case Stmt::CopyIn:
  case Stmt::CopyOut:
  case Stmt::Free:
    return;
  default:
    break;
  }

  auto Operands = mapOperands(&S, [&](auto *X) { return expr(X); });
  switch (S.K) {
  case Stmt::Declare:
    return define(S.Var, Operands.empty() ? Value() : Operands[0]);
  case Stmt::If: {
    Covers Other = Written;
    block(S.Bodies[0]);
    std::swap(Written, Other);
    block(S.Bodies[1]);
    return Written.meet(Other);
  }
  case Stmt::Loop:
    return loop(S, counterOf(S, Before));
  case Stmt::Map:
    return loop(
        S, {S.Var, 0, Terms.fitted(Operands[0].Number - 1, S.Var->Ty), true});
  case Stmt::Switch:
    return selection(S);
  case Stmt::Break:
    return leave(Current->AtBreak);
  case Stmt::Continue:
    return leave(Current->AtContinue);
  case Stmt::Return:
    if (!Operands.empty()) {
      grow(Current->In.Result, Operands[0].From);
      Current->Result = Current->Result ? Symbolic() : Operands[0].Number;
    }
    return leave(&Current->AtReturn);
  case Stmt::Goto:
  case Stmt::Fail:
    return leave(nullptr);
  case Stmt::Label:
    Written = Current->AtStart;
    return;
  case Stmt::Print: {
    std::vector<Conversion> Conversions = conversionsOf(S.Text);
    for (const Value &Printed : Operands)
      observe(Printed.From);
    // Only a string is read, and how far is not known.
    for (auto [C, Printed] : zip(Conversions, Operands))
      if (C.Letter == 's')
        load({Printed.From}, B.Types.byte());
    return;
  }
  case Stmt::Launch: {
    for (const Value &Argument : Operands)
      pass(Argument);
    Covers Earlier = Written;
    call(&S, *S.Callee, ArrayRef(Operands).drop_front());
    // Such a kernel may have no threads at all.
    if (S.IndexesThreads)
      Written = std::move(Earlier);
    return;
  }
  default:
    for (const Block &Inner : S.Bodies)
      block(Inner);
  }
}

Accesses AccessWalker::run(const Function &Entry) {
  Context &In = Contexts.emplace_back();
  while (!IsLastRound) {
    IsLastRound = Round++ != 0 && !std::exchange(Changed, false);
    Written = {};
    Activation Top{In, factsOf(Entry), {}};
    Current = &Top;
    for (Variable *P : Entry.Parameters) {
      if (P->Frame) {
        define(P, {{FrameObject}});
      } else if (P->Ty->isPointer()) {
        define(P, {{rootObject(P)}, 0});
      } else if (P->Ty->isInt() && P->Ty->Bits <= 64) {
        define(P, {{}, Terms.argument(P)});
      }
    }
    block(Entry.Body);
    Written.meet(Top.AtReturn);
  }
  Current = nullptr;
  observe(Escaped);
  for (const auto &[Root, Bytes] : Written.all())
    if (!Terms.innermost(Bytes.Begin) && !Terms.innermost(Bytes.End))
      Found.Footprints[Root].Overwritten.push_back(Bytes);
  return std::move(Found);
}

Accesses findAccesses(const Function &Entry, Builder &B, Symbols &Terms) {
  return AccessWalker(B, Terms).run(Entry);
}

} // namespace offloadcc
