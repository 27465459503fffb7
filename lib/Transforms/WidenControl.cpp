#include "Widener.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// A branch up to this size also gets a copy for when all lanes take it.
constexpr size_t MaxUnmaskedCopy = 400;
/// A branch up to this size may run even if no lane takes it.
constexpr size_t MaxUnguarded = 24;

static bool losesLanes(Statements Body) {
  return anyExit(Body, [](const Stmt &S) { return S.Masked; });
}

/// Whether running Body with no active lane costs less than testing for one.
static bool needsNoTest(const ShapeFacts &Facts, Statements Body) {
  return sizeOf(Body) <= MaxUnguarded && all_of(Body, [&](const Stmt &S) {
           const Expr *Place = S.K == Stmt::Assign ? S.operand(0) : nullptr;
           return ((S.isJump() && S.Masked) ||
                   (Place && holderOf(Place) && Facts.isByField(Place))) &&
                  !anyExpr(S, [](const Expr *E) { return !isHarmless(E); });
         });
}

/// Whether Body has masked accesses, and is small enough to have twice.
static bool deservesUnmaskedCopy(const ShapeFacts &Facts, Statements Body) {
  std::vector<Function *> Callees;
  forEachCall(Body,
              [&](Function *Callee, Location) { Callees.push_back(Callee); });
  size_t Size = 0;
  bool Accesses = false;
  auto Count = [&](const Expr *E) {
    ++Size;
    Accesses |= E->K == Op::Deref && !Facts.isByField(E) &&
                !Facts.addressShape(E).isUniform();
  };
  forEachExpr(Body, Count);
  for (const Function *F : reachableFunctions(Callees))
    forEachExpr(F->Body, Count);
  return Accesses && Size <= MaxUnmaskedCopy &&
         !anyExit(Body, [](const Stmt &) { return true; });
}

const Expr *Widener::mask() { return Now->Frames.back().Mask; }

const Expr *Widener::any(const Expr *Mask) {
  return macro("any", Types.boolType(), Mask);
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

Block Widener::block(Statements Body) {
  return B.collect([&] {
    while (!Body.empty()) {
      const Stmt &S = Body.consume_front();
      B.Loc = S.Loc;
      stmt(S);
      if (S.isJump())
        return;
      if (!Body.empty() && losesLanes(S))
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
  Variable *V = B.variable(S.Var->Name, type(S.Var->Ty));
  Now->Variables[S.Var] = V;
  // A blend reads the old value, which must then not be undefined.
  B.declare(V, Init                ? value(Init)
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
}

void Widener::branch(const Stmt &S) {
  if (!S.Masked) {
    const Expr *Condition = value(S.operand(0));
    Block Then = block(S.Bodies[0]);
    B.emitIf(Condition, std::move(Then), block(S.Bodies[1]));
    return;
  }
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
    Some =
        B.collect([&, Mask = Mask] { B.emitIf(any(Mask), std::move(Some)); });
    if (!mask() && deservesUnmaskedCopy(Facts, Body))
      B.emitIf(macro("all", Types.boolType(), Mask), block(Body),
               std::move(Some));
    else
      B.emit(std::move(Some));
  }
}

void Widener::loop(const Stmt &S) {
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
    if (losesLanes(Body))
      StopIfEmpty();
    B.emit(block(Step));
    if (losesLanes(Step))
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
        SmallVector<const Expr *> Values;
        for (const Expr *Listed : Case.Operands)
          Values.push_back(value(Listed));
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
    return Found ? macro("mask", MaskType, Found) : B.zero(MaskType);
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
    return store(S.operand(0), S.operand(1), S.Masked);
  case Stmt::Evaluate:
    return B.evaluate(value(S.operand(0)));
  case Stmt::Scope:
    return B.emitScope(block(S.Bodies[0]));
  case Stmt::If:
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

Function *Widener::function(const Function *Shaped, bool Masked) {
  Function *&Known = Functions[{Shaped, Masked}];
  if (Known)
    return Known;
  SaveAndRestore At(B.Loc, Shaped->Loc);
  Function *F = Known =
      B.function(Shaped->Name + "_x" + Twine(Lanes) + (Masked ? "_masked" : ""),
                 type(Shaped->Result));
  F->Description = Shaped->Description;
  State Own;
  SaveAndRestore Inside(Now, &Own);
  F->Body = B.collect([&] {
    Own.Frames.push_back({Frame::Function, nullptr});
    for (Variable *P : Shaped->Parameters) {
      Variable *Wide = B.variable(P->Name, type(P->Ty));
      Wide->Restrict = P->Restrict && Wide->Ty->isPointer();
      Wide->ReadOnly = P->ReadOnly && Wide->Ty->isPointer();
      F->Parameters.push_back(Own.Variables[P] = Wide);
      if (!P->Ty->isAggregate() && !P->Ty->Lanes.isUniform())
        F->Variant += (F->Variant.empty() ? " with " : ", ") + P->Name + ": " +
                      shapeName(P->Ty->Lanes.K).str();
      if (Facts.Spilled.contains(P)) {
        Variable *Given = B.variable(P->Name, P->Ty);
        Own.Variables[Given] = Wide;
        spill(P);
        store(B.use(P), B.use(Given), /*Masked=*/false);
      }
    }
    bool ReturnsEarly = losesLanes(Shaped->Body);
    if (Masked)
      F->Parameters.push_back(B.variable("active", MaskType));
    Own.Frames[0].Mask = Masked         ? B.use(F->Parameters.back())
                         : ReturnsEarly ? newMask("active", nullptr)
                                        : nullptr;
    if (ReturnsEarly && !F->Result->isVoid())
      Own.Result = held(B.make(Op::Zero, Shaped->Result));
    B.emit(block(Shaped->Body));
    if (Own.Result)
      B.emit(Stmt::Return, value(Own.Result));
  });
  return F;
}

} // namespace offloadcc
