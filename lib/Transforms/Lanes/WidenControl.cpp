#include "LaneCosts.h"
#include "Widener.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// In one function. Each is compiled a second time.
constexpr unsigned MaxUnmaskedCopies = 32;

/// A branch up to this size also gets a copy for when all lanes take it.
constexpr size_t MaxUnmaskedCopy = 400;
/// The same, if scalar code can tell that lanes agree.
constexpr size_t MaxRegularCopy = 2000;
/// A branch up to this size may run even if no lane takes it.
constexpr size_t MaxUnguarded = 24;

/// Whether running Body with no active lane costs less than testing for one.
static bool needsNoTest(const ShapeFacts &Facts, Statements Body) {
  // Lanes leave a loop in few of its passes.
  if (losesLanes(Body) && Body.size() > 1)
    return false;
  return sizeOf(Body) <= MaxUnguarded && all_of(Body, [&](const Stmt &S) {
           const Expr *Place = S.K == Stmt::Assign ? S.operand(0) : nullptr;
           return ((S.isJump() && S.Masked) ||
                   (Place && holderOf(Place) && Facts.isByField(Place))) &&
                  !anyExpr(S, [](const Expr *E) { return !isHarmless(E); });
         });
}

/// Whether Body has masked accesses, and is small enough to have twice.
static bool deservesUnmaskedCopy(const ShapeFacts &Facts, Statements Body) {
  size_t Size = 0;
  bool Accesses = false;
  auto Count = [&](const Expr *E) {
    ++Size;
    Accesses |= E->K == Op::Deref && !Facts.isByField(E) &&
                !Facts.addressShape(E).isUniform();
  };
  forEachExpr(Body, Count);
  for (const Function *F : reachableFrom(Body))
    forEachExpr(F->Body, Count);
  return Accesses && Size <= MaxUnmaskedCopy && !anyExit(Body);
}

bool Widener::mayLeaveNone(Statements Body) const {
  auto Target = find_if(reverse(Now->Frames), [](const Frame &F) {
    return F.K == Frame::Loop || F.K == Frame::Switch;
  });
  bool BreaksTest = Target != Now->Frames.rend() && Target->K == Frame::Loop &&
                    Target->Mask == Now->Frames.back().Mask;
  return anyExit(Body, [&](const Stmt &S) {
    return S.Masked && !(S.K == Stmt::Break && BreaksTest);
  });
}

const Expr *Widener::mask() { return Now->Frames.back().Mask; }

const Expr *Widener::any(const Expr *Mask) {
  return B.intrinsic(Intrinsic::Any, Types.boolType(), Mask);
}

const Expr *Widener::newMask(StringRef Name, const Expr *Value) {
  return B.hold(Name, Value ? Value : constant(MaskType, -1));
}

const Expr *Widener::restrictTo(const Expr *Condition) {
  return mask() ? B.binary(Op::And, mask(), Condition) : Condition;
}

Block Widener::within(Frame F, Statements Body) {
  Now->Frames.push_back(F);
  Block Result = block(Body);
  Now->Frames.pop_back();
  return Result;
}

void Widener::step(const Stmt &S) {
  B.Loc = S.Loc;
  bool MayDecline = Now->MayDecline && !cannotBeRepeated(S);
  // A long loop may well meet an irregular pass in every group.
  if (S.K == Stmt::Loop)
    Now->MayDecline = MayDecline && isShort(S);
  stmt(S);
  Now->MayDecline = MayDecline;
}

Block Widener::block(Statements Body) {
  return B.collect([&] {
    while (!Body.empty()) {
      if (Statements Part = Neighbours::straightPart(Body); !Part.empty()) {
        straight(Part);
        Body = Body.drop_front(Part.size());
        continue;
      }
      const Stmt &S = Body.consume_front();
      step(S);
      if (S.isJump())
        return;
      if (!Body.empty() && mayLeaveNone(S))
        B.emitIf(any(mask()), block(std::exchange(Body, {})));
    }
  });
}

Variable *Widener::spill(Variable *V) {
  Variable *All = B.variable(V->Name, Types.array(V->Ty->Plain, Lanes));
  All->Align = V->Align;
  B.declare(All);
  return Now->Variables[V] = All;
}

void Widener::declare(const Stmt &S) {
  const Expr *Init = S.Operands.empty() ? nullptr : S.operand(0);
  if (Facts.Spilled.contains(S.Var)) {
    spill(S.Var);
    if (Init)
      store(B.use(S.Var), Init, /*Masked=*/false);
    return;
  }
  declareProgression(S);
  if (Init && narrowType(B.use(S.Var)) && startsNarrow(Init))
    Now->Narrow.insert(S.Var);
  Variable *V = B.variable(S.Var->Name, type(S.Var->Ty));
  Now->Variables[S.Var] = V;
  // A blend reads the old value, which must then not be undefined.
  B.declare(V,
            Init ? (Now->Assignments.contains(S.Var) ? kept(Init) : value(Init))
            : V->Ty->isVector() ? B.zero(V->Ty)
                                : nullptr);
}

void Widener::jump(const Stmt &S) {
  const Expr *Result = S.Operands.empty() ? nullptr : S.operand(0);
  if (Result && Now->Result) {
    store(Now->Result, Result, /*Masked=*/true);
    Result = Now->Result;
  }
  if (!S.Masked) {
    B.emit(S.K, Result ? Builder::Exprs(value(Result)) : Builder::Exprs());
    return;
  }
  auto Target = find_if(reverse(Now->Frames), [&](const Frame &F) {
    return S.K == Stmt::Return     ? F.K == Frame::Function
           : S.K == Stmt::Continue ? F.K == Frame::Pass
                                   : F.K == Frame::Loop || F.K == Frame::Switch;
  });
  SmallSetVector<Variable *, 4> Masks;
  for (const Frame &F : make_range(std::prev(Target.base()), Now->Frames.end()))
    Masks.insert(F.Mask->Var);
  Masks.remove(mask()->Var);
  for (Variable *Outer : Masks)
    B.assign(B.use(Outer), B.binary(Op::And, B.use(Outer),
                                    B.make(Op::Complement, MaskType, mask())));
  B.assign(mask(), B.zero(MaskType));
  if (Target->K == Frame::Loop)
    B.breakUnless(any(Target->Mask));
}

void Widener::branch(const Stmt &S) {
  if (!S.Masked) {
    const Expr *Condition = value(S.operand(0));
    Block Then = block(S.Bodies[0]);
    B.emitIf(Condition, std::move(Then), block(S.Bodies[1]));
    return;
  }
  bool Twice = sizeOf(S) <= MaxRegularCopy && !anyExit(S);
  if (Now->Rare || !(Twice || Now->MayDecline) || !strideOf(S.operand(0)))
    return maskedBranch(S);
  Progression P = progression(S.operand(0));
  const Expr *Regular = requireRegular(P, S.operand(0));
  Block Alike = B.collect([&] {
    if (std::optional<int64_t> Known = P.First->asInt())
      return B.emit(block(S.Bodies[*Known == 0]));
    Block Then = block(S.Bodies[0]);
    B.emitIf(P.First, std::move(Then), block(S.Bodies[1]));
  });
  if (Regular->isLiteral())
    return B.emitScope(std::move(Alike));
  SaveAndRestore Seldom(Now->Rare, true);
  B.emitIf(Regular, std::move(Alike), B.collect([&] { maskedBranch(S); }));
}

void Widener::maskedBranch(const Stmt &S) {
  const Expr *Holds = condition(S.operand(0));
  const Expr *Masks[2] = {newMask("taken", restrictTo(Holds)), nullptr};
  if (!S.Bodies[1].empty())
    Masks[1] = newMask("other",
                       restrictTo(B.make(Op::Complement, MaskType, Masks[0])));
  for (auto [Mask, Body] : zip(Masks, S.Bodies)) {
    if (Body.empty())
      continue;
    Block Some = within({Frame::Branch, Mask}, Body);
    if (needsNoTest(Facts, Body)) {
      B.emitScope(std::move(Some));
      continue;
    }
    const Expr *Test = any(Mask);
    if (Body.back().K == Stmt::Break || isErrorPath(Body))
      Test = B.intrinsic(Intrinsic::Unlikely, Test->Ty, Test);
    Some = B.collect([&] { B.emitIf(Test, std::move(Some)); });
    if (!mask() && !Now->Rare && deservesUnmaskedCopy(Facts, Body) &&
        ++Now->UnmaskedCopies <= MaxUnmaskedCopies)
      B.emitIf(B.intrinsic(Intrinsic::All, Types.boolType(), Mask), block(Body),
               std::move(Some));
    else
      B.emit(std::move(Some));
  }
}

void Widener::flagSteadyTests(const Stmt &Loop) {
  const Block &Body = Loop.Bodies[0];
  if (anyExit(Body, [](const Stmt &J) { return J.K == Stmt::Continue; }))
    return;
  VariableSet Changing = declaredVariables(Loop);
  Changing.set_union(Now->Addressed);
  for (const Stmt &S : concat<const Stmt>(Body, Loop.Bodies[1]))
    if (S.K != Stmt::If && S.K != Stmt::Switch)
      Changing.set_union(assignedVariables(S));
  for (const Stmt &S : Body)
    if (S.K == Stmt::If && S.Masked && S.Bodies[1].empty() &&
        !S.Bodies[0].empty() && S.Bodies[0].back().K == Stmt::Break &&
        !anyExpr(S.operand(0), [&](const Expr *E) {
          return E->K == Op::Deref || E->Object || Changing.contains(E->Var);
        }))
      Now->Stale[&S] = B.hold("untested", B.boolean(true));
}

void Widener::loop(const Stmt &S) {
  walkRows(S);
  SaveAndRestore Outer(Now->Stale);
  flagSteadyTests(S);
  const Block &Body = S.Bodies[0], &Step = S.Bodies[1];
  bool Thins = S.Masked || losesLanes(Step) || losesLanes(Body);
  bool Continues = anyExit(
      Body, [](const Stmt &J) { return J.Masked && J.K == Stmt::Continue; });
  const Expr *Looping = Thins ? newMask("looping", mask()) : mask();
  auto StopIfEmpty = [&] { B.breakUnless(any(Looping)); };
  Now->Frames.push_back({Frame::Loop, Looping});
  const Expr *Condition = B.boolean(true);
  Block Inside = B.collect([&] {
    Block Test = B.collect([&] {
      Condition = S.Masked ? condition(S.operand(0)) : value(S.operand(0));
    });
    bool InHead = Test.empty() && !S.Masked;
    B.emit(std::move(Test));
    if (S.Masked) {
      B.assign(Looping, restrictTo(Condition));
      StopIfEmpty();
    } else if (!InHead) {
      B.breakUnless(Condition);
    }
    if (!InHead)
      Condition = B.boolean(true);
    B.emit(
        within({Frame::Pass, Continues ? newMask("passing", Looping) : Looping},
               Body));
  });
  Block After = B.collect([&] {
    auto Returns = [](const Stmt &J) {
      return J.Masked && J.K == Stmt::Return;
    };
    if (anyExit(Body, Returns))
      StopIfEmpty();
    B.emit(block(Step));
    if (anyExit(Step, Returns))
      StopIfEmpty();
  });
  Now->Frames.pop_back();
  B.emitLoop(Condition, std::move(Inside), std::move(After));
}

void Widener::selection(const Stmt &S) {
  const Block &Cases = S.Bodies[0];
  if (!S.Masked) {
    bool Thins = losesLanes(Cases);
    const Expr *Inside = Thins ? newMask("inside", mask()) : mask();
    const Expr *Selector = value(S.operand(0));
    Block Widened = B.collect([&] {
      for (const Stmt &Case : Cases) {
        Block Body = within({Frame::Switch, Inside}, Case.Bodies[0]);
        if (losesLanes(Case))
          append_range(Body, B.collect([&] { B.breakUnless(any(Inside)); }));
        auto Values = mapOperands(&Case, [&](auto *X) { return value(X); });
        B.emit(Stmt::Case, Values).Bodies.push_back(std::move(Body));
      }
    });
    B.emit(Stmt::Switch, Selector).Bodies.push_back(std::move(Widened));
    return;
  }

  // The cases run one after another. Lanes join at theirs, and stay until they
  // break.
  const Expr *Selector = B.hold("selector", lanes(S.operand(0)));
  auto Matches = [&](Statements Some) {
    const Expr *Found = nullptr;
    for (const Stmt &Case : Some)
      for (const Expr *Listed : Case.Operands) {
        const Expr *Equal = compare(Op::Eq, Selector, lanes(Listed));
        Found = Found ? B.binary(Op::Or, Found, Equal) : Equal;
      }
    return Found ? B.intrinsic(Intrinsic::Mask, MaskType, Found)
                 : B.zero(MaskType);
  };
  const Expr *Inside = newMask("inside", B.zero(MaskType));
  for (const Stmt &Case : Cases) {
    const Expr *Joining = Case.Operands.empty()
                              ? B.make(Op::Complement, MaskType, Matches(Cases))
                              : Matches(Case);
    B.assign(Inside, B.binary(Op::Or, Inside, restrictTo(Joining)));
    if (!Case.Bodies[0].empty())
      B.emitIf(any(Inside), within({Frame::Switch, Inside}, Case.Bodies[0]));
  }
}

void Widener::stmt(const Stmt &S) {
  switch (S.K) {
  case Stmt::Declare:
    return declare(S);
  case Stmt::Assign:
    store(S.operand(0), S.operand(1), S.Masked);
    for (auto [Test, Flag] : Now->Stale)
      if (Variable *V = holderOf(S.operand(0)); V && uses(Test->operand(0), V))
        B.assign(Flag, B.boolean(true));
    return B.emit(assignProgression(S));
  case Stmt::Evaluate:
    return B.evaluate(value(S.operand(0)));
  case Stmt::Scope:
    return B.emitScope(block(S.Bodies[0]));
  case Stmt::If:
    if (const Expr *Flag = Now->Stale.lookup(&S))
      return B.emitIf(Flag, B.collect([&] {
        B.assign(Flag, B.boolean(false));
        branch(S);
      }));
    return branch(S);
  case Stmt::Loop:
    return loop(S);
  case Stmt::Switch:
    return selection(S);
  case Stmt::Fail:
    return B.emitText(S.K, S.Text);
  case Stmt::Label:
    return;
  default:
    return jump(S);
  }
}

} // namespace offloadcc
