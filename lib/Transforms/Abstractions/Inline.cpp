#include "../Flatten.h"
#include "Abstractions.h"

using namespace llvm;

namespace offloadcc {
namespace {

bool returns(Statements Body) { return contains(Body, Stmt::Return); }

/// Gives the value of a `return` to the variable that waits for it, if any.
void deliver(Builder &B, const Stmt &Return, Variable *Result) {
  if (Result)
    B.assign(B.use(Result), Return.operand(0));
  else if (!Return.Operands.empty())
    B.evaluate(Return.operand(0));
}

/// Turns the jumps to the end of a block into assignments, `else`, `break` and
/// at worst a flag.
struct JumpRemover {
  bool isJump(const Stmt &S) const {
    return Label.empty() ? S.K == Stmt::Return
                         : S.K == Stmt::Goto && S.Text == Label;
  }

  bool jumps(Statements Body) const {
    return anyStmt(Body, [&](const Stmt &S) { return isJump(S); });
  }

  bool alwaysJumps(const Block &Body) const {
    if (Body.empty())
      return false;
    const Stmt &Last = Body.back();
    return isJump(Last) || ((Last.K == Stmt::If || Last.K == Stmt::Scope) &&
                            all_of(Last.Bodies, [&](const Block &Inner) {
                              return alwaysJumps(Inner);
                            }));
  }

  /// `Breaks` says that the nearest way out is a `break`, and `Last` that
  /// nothing is left to skip after that or after the block.
  void block(Block &Body, bool Breaks, bool Last) {
    auto It = find_if(Body, [&](const Stmt &S) { return jumps(S); });
    if (It == Body.end())
      return;
    Stmt S = std::move(*It);
    Block Rest(std::make_move_iterator(It + 1),
               std::make_move_iterator(Body.end()));
    Body.erase(It, Body.end());
    B.Loc = S.Loc;
    append_range(Body, B.collect([&] {
      if (isJump(S))
        leave(S, Breaks, Last);
      else
        around(std::move(S), std::move(Rest), Breaks, Last);
    }));
  }

  void leave(const Stmt &S, bool Breaks, bool Last) {
    deliver(B, S, Result);
    if (!Last)
      B.assign(Done, B.boolean(true));
    if (Breaks)
      B.emit(Stmt::Break);
  }

  void around(Stmt S, Block Rest, bool Breaks, bool Last) {
    if (S.K == Stmt::If && !Breaks)
      for (size_t I : {0, 1})
        if (alwaysJumps(S.Bodies[I]))
          append_range(S.Bodies[1 - I], std::exchange(Rest, {}));
    bool Catches = S.K == Stmt::Loop || S.K == Stmt::Switch;
    // A `break` skips the rest by itself, if nothing catches it on the way.
    bool Skips = Breaks && !Catches;
    if (S.K == Stmt::Switch)
      for (Stmt &Case : S.Bodies[0])
        block(Case.Bodies[0], true, Last && Rest.empty() && !Breaks);
    else
      for (Block &Inner : S.Bodies)
        block(Inner, Breaks || Catches,
              Last && (Skips || (Rest.empty() && !Breaks)));
    B.emit(std::move(S));
    block(Rest, Breaks, Last);
    if (Breaks && Catches)
      B.breakUnless(B.negation(Done));
    if (Breaks || Rest.empty())
      B.emit(std::move(Rest));
    else
      B.emitIf(B.negation(Done), std::move(Rest));
  }

  Builder &B;
  Variable *Result;
  const Expr *Done;
  /// The jumps are the `goto`s to this, or without one the `return`s.
  StringRef Label;
};

/// Removes the label at this place, if all jumps to it come from before it in
/// its block, and pass no other label. `Count` is their number.
bool removeLabel(Builder &B, Block &Body, size_t Place, size_t Count) {
  std::string Label = Body[Place].Text;
  JumpRemover Remover{B, nullptr, nullptr, Label};
  Statements Passed = Statements(Body).take_front(Place).drop_until(
      [&](const Stmt &S) { return Remover.jumps(S); });
  Statements After = Statements(Body).drop_front(Place + 1);
  forEachStmt(Passed, [&](const Stmt &S) { Count -= Remover.isJump(S); });
  if (Count != 0 || contains(Passed, Stmt::Label) ||
      contains(Passed, Stmt::DeclareArray))
    return false;
  VariableSet UsedAfter = usedVariables(After),
              Addressed = addressedVariables(Passed);
  B.Loc = Body[Place].Loc;
  Body = B.collect([&] {
    B.emit(Block(Statements(Body).begin(), Passed.begin()));
    // What is declared on the way lives on after the label.
    Block Way;
    for (const Stmt &S : Passed) {
      if (S.K != Stmt::Declare ||
          !(UsedAfter.contains(S.Var) || Addressed.contains(S.Var))) {
        Way.push_back(S);
        continue;
      }
      B.declare(S.Var);
      if (!S.Operands.empty())
        append_range(Way, B.collect([&] {
          B.assign(B.use(S.Var),
                   S.Var->Ty->isArray() || hasEffects(S.operand(0))
                       ? B.hold(S.Var->Name, S.operand(0))
                       : S.operand(0));
        }));
    }
    Remover.Done = B.hold("jumped", B.boolean(false));
    Remover.block(Way, /*Breaks=*/false, /*Last=*/true);
    B.emit(std::move(Way));
    B.emit(Block(After.begin(), After.end()));
  });
  return true;
}

void removeLabels(Builder &B, Block &Body, const StringMap<size_t> &Jumps) {
  for (Stmt &S : Body)
    for (Block &Inner : S.Bodies)
      removeLabels(B, Inner, Jumps);
  for (size_t I = 0; I < Body.size();)
    I = Body[I].K == Stmt::Label &&
                removeLabel(B, Body, I, Jumps.lookup(Body[I].Text))
            ? 0
            : I + 1;
}

/// A call as an expression, if the callee is one and that changes nothing.
const Expr *asExpression(Builder &B, const Expr *Call) {
  const Function &F = *Call->Callee;
  const Expr *Result = returnedBy(B, Call);
  if (!Result || hasEffects(Result))
    return nullptr;
  for (auto [P, Argument] : zip(F.Parameters, Call->Operands)) {
    unsigned Uses = 0;
    forEachExpr(F.Body, [&](const Expr *E) { Uses += E->Var == P; });
    if (Uses > 1 && anyExpr(Argument, [](const Expr *E) {
          return !E->isLiteral() &&
                 !is_contained(
                     {Op::Variable, Op::Field, Op::AddressOf, Op::Cast}, E->K);
        }))
      return nullptr;
  }
  return Result;
}

/// The callees from a library that use the heap. They may lead back to their
/// caller, so this is asked before that is taken apart.
FunctionSet allocatingAmong(const FunctionSet &Callees) {
  return {from_range, make_filter_range(Callees, [](const Function *F) {
            return F->InLibrary && usesHeap(F->Body);
          })};
}

/// Declares the callee's parameters, and returns a copy of its body.
Block bindArguments(Builder &B, const Expr *Call,
                    const FunctionSet &Allocating) {
  Function *Copy = copyFunction(B, *Call->Callee);
  for (auto [P, Argument] : zip(Copy->Parameters, Call->Operands)) {
    P->Restrict = P->ReadOnly = false;
    B.declare(P, Argument);
  }
  // What goes wrong in a library's allocation is reported at the author's line.
  if (Call->Loc && Allocating.contains(Call->Callee))
    rewrite(B, Copy->Body, [&](const Expr *E) {
      if (!E->has(IntrinsicInfo::OfHeap) &&
          !(E->Callee && E->Callee->InLibrary))
        return E;
      Expr Moved = *E;
      Moved.Loc = Call->Loc;
      return B.M.addExpr(std::move(Moved));
    });
  return std::move(Copy->Body);
}

void emitStructured(Builder &B, Block Body, Variable *Result) {
  if (Result && !Body.empty() && Body.back().K == Stmt::Return &&
      !returns(Statements(Body).drop_back())) {
    const Expr *Value = Body.back().operand(0);
    Body.pop_back();
    B.emit(std::move(Body));
    B.declare(Result, Value);
    return;
  }
  if (Result)
    B.declare(Result);
  JumpRemover{B, Result, B.hold("returned", B.boolean(false))}.block(
      Body, /*Breaks=*/false, /*Last=*/true);
  B.emit(std::move(Body));
}

/// `Suffix` makes the labels of this copy its own.
void emitWithGotos(Builder &B, Block Body, Variable *Result,
                   const std::string &Suffix) {
  renameLabels(Body, Suffix);
  bool EndsInReturn = !Body.empty() && Body.back().K == Stmt::Return;
  expandExits(B, Body, [&](const Stmt &S) {
    deliver(B, S, Result);
    B.emitText(Stmt::Goto, "returned" + Suffix);
  });
  if (EndsInReturn)
    Body.pop_back();
  bool Jumps = anyExit(Body);
  B.emit(std::move(Body));
  if (Jumps)
    B.emitText(Stmt::Label, "returned" + Suffix);
}

} // namespace

void removeForwardJumps(Builder &B, Function &F) {
  if (!contains(F.Body, Stmt::Label) || contains(F.Body, Stmt::Directive))
    return;
  StringMap<size_t> Jumps;
  forEachStmt(F.Body, [&](const Stmt &S) {
    if (S.K == Stmt::Goto)
      ++Jumps[S.Text];
  });
  removeLabels(B, F.Body, Jumps);
}

const Expr *returnedBy(Builder &B, const Expr *Call) {
  const Function &F = *Call->Callee;
  if (F.Body.size() != 1 || F.Body[0].K != Stmt::Return ||
      F.Body[0].Operands.empty() || any_of(Call->Operands, hasEffects))
    return nullptr;
  VariableSet Addressed = addressedVariables(F.Body);
  Substitution With;
  for (auto [P, Argument] : zip(F.Parameters, Call->Operands)) {
    if (Addressed.contains(P) || P->Volatile ||
        (P->Ty->isAggregate() && !Argument->isPlace()))
      return nullptr;
    With[P] = Argument;
  }
  Block Copy = F.Body;
  substitute(B, Copy, With);
  return Copy[0].operand(0);
}

void inlineStructured(Builder &B, Function &F, const FunctionSet &Callees) {
  auto IsWanted = [&](const Expr *E) { return Callees.contains(E->Callee); };
  rewrite(B, F.Body, [&](const Expr *E) {
    const Expr *Same = IsWanted(E) ? asExpression(B, E) : nullptr;
    return Same ? Same : E;
  });
  // The calls that stay must keep their order among those that go.
  if (!anyExpr(F.Body, IsWanted))
    return;
  FunctionSet Allocating = allocatingAmong(Callees);
  flatten(B, F.Body, needsSequence);
  expand(B, F.Body, [&](Stmt S) {
    if (S.Operands.empty() || !IsWanted(S.operand(0)) ||
        (S.Var && usedVariables(S).contains(S.Var)))
      B.emit(std::move(S));
    else
      emitStructured(B, bindArguments(B, S.operand(0), Allocating), S.Var);
  });
}

void inlineAll(Builder &B, Function &F, const FunctionSet &Callees) {
  auto IsWanted = [&](const Expr *E) { return Callees.contains(E->Callee); };
  unsigned Count = 0;
  FunctionSet Allocating = allocatingAmong(Callees);
  while (anyExpr(F.Body, IsWanted)) {
    flatten(B, F.Body, IsWanted);
    expand(B, F.Body, [&](Stmt S) {
      if (S.Operands.empty() || !IsWanted(S.operand(0))) {
        B.emit(std::move(S));
        return;
      }
      if (S.Var)
        B.declare(S.Var);
      B.emitScope(B.collect([&] {
        emitWithGotos(B, bindArguments(B, S.operand(0), Allocating), S.Var,
                      "_in" + std::to_string(++Count));
      }));
    });
  }
}

} // namespace offloadcc
