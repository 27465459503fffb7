#include "../Sharing/Reads.h"
#include "Abstractions.h"
#include "Choices.h"
#include "offloadcc/IR/Constants.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Enough for the parts of a vector or a row of a matrix.
constexpr unsigned MaxShortLoop = 8;
constexpr size_t MaxUnrolledSize = 1500, MaxUnrolledForLanes = 500;

class Propagator {
public:
  Propagator(Builder &B, const Function &F, Purpose For)
      : B(B), For(For), Addressed(addressedVariables(F.Body)),
        Assigned(assignedVariables(F.Body)) {}

  /// `IsArm` says that the conditions which it holds may outlive it.
  Block block(Block Body, bool IsArm = false) {
    Block New = B.collect([&] { statements(std::move(Body)); });
    // Inner blocks have ended their own.
    VariableSet Ended;
    for (const Stmt &S : New)
      if (S.Var &&
          !(IsArm && Conditions.contains(S.Var) && !S.Operands.empty()))
        Ended.insert(S.Var);
    for (auto It = Known.begin(); It != Known.end(); ++It)
      if (Ended.contains(It->first) || anyExpr(It->second, [&](const Expr *E) {
            return Ended.contains(E->Var);
          }))
        Known.erase(It);
    return New;
  }

private:
  using Values = DenseMap<Variable *, const Expr *>;

  /// Returns whether the last one is a jump.
  bool statements(Block Body) {
    for (Stmt &S : Body) {
      B.Loc = S.Loc;
      if (statement(std::move(S)))
        return true;
    }
    return false;
  }

  /// A choice is only put where it is followed.
  const Expr *expr(const Expr *E, bool IsRead = true) {
    E = rewrite(B, E, [&](const Expr *Node) {
      if (!Node->Var)
        return For == Purpose::LongDoubles ? foldConstant(B, fold(B, Node))
                                           : fold(B, Node);
      const Expr *Value = Known.lookup(Node->Var);
      return Value && Value->K != Op::Select ? Value : Node;
    });
    return (IsRead ? rewriteReads
                   : rewriteReadsBelow)(B, E, [&](const Expr *Place) {
      const Expr *Choice = choiceOfPlace(Place);
      return Choice ? expr(pointee(B, Choice)) : nullptr;
    });
  }

  const Expr *choiceOf(const Expr *Pointer) {
    return asChoice(B, Pointer, [&](Variable *V) { return Known.lookup(V); });
  }

  /// The addresses that a place may have, if it is worth naming each. A choice
  /// among records in memory is not, since one pointer serves all their fields.
  const Expr *choiceOfPlace(const Expr *Place) {
    const Expr *Root = Place->root();
    if (Place->Ty->isArray() || Root->K != Op::Deref)
      return nullptr;
    const Expr *Choice = choiceOf(Root->operand(0));
    if (!Choice || hasEffects(Place) ||
        (Root->Ty->isAggregate() && !picksVariable(Choice)))
      return nullptr;
    return choiceOf(B.addressOf(Place));
  }

  bool isTracked(Variable *V) const {
    return !V->Ty->isAggregate() && !V->Volatile && !V->Shared &&
           !Addressed.contains(V);
  }

  bool isStable(const Expr *Value) const {
    return Value->isLiteral() || targetOf(Value).isExact() ||
           (Value->Var && isTracked(Value->Var) &&
            !Assigned.contains(Value->Var));
  }

  const Expr *holdCondition(const Expr *Condition) {
    if (!Condition->Var || !isStable(Condition))
      Condition = B.hold("holds", Condition);
    Conditions.insert(Condition->Var);
    return Condition;
  }

  /// The same choice, made of values that never change. Null if an arm cannot
  /// be computed ahead.
  const Expr *stabilised(const Expr *Choice, const Expr *Reached = nullptr) {
    if (Choice->K != Op::Select)
      return isStable(Choice)              ? Choice
             : effectsOf(Choice).Bits != 0 ? nullptr
                                           : B.hold("candidate", Choice);
    const Expr *Condition = Choice->operand(0);
    Condition = holdCondition(
        isStable(Condition) ? Condition : both(B, Reached, Condition));
    const Expr *Then =
        stabilised(Choice->operand(1), both(B, Reached, Condition));
    const Expr *Else =
        stabilised(Choice->operand(2), both(B, Reached, B.negation(Condition)));
    return Then && Else ? B.select(Condition, Then, Else) : nullptr;
  }

  /// Returns the form in which to give V the value.
  const Expr *set(Variable *V, const Expr *Value) {
    const Expr *Stable = nullptr;
    if (isTracked(V) && !V->Restrict) {
      const Expr *Choice = choiceOf(Value);
      Stable = Choice && !hasEffects(Choice) ? stabilised(Choice)
               : isStable(Value)             ? Value
                                             : nullptr;
    }
    Known.erase(V);
    if (Stable)
      Known[V] = Stable;
    return Stable && Value->K == Op::Select ? Stable : Value;
  }

  void forget(const Stmt &S) {
    for (Variable *V : assignedVariables(S))
      Known.erase(V);
  }

  /// Declares before a branch the conditions that it holds for later choices.
  void liftConditions(Block &Arm) {
    for (Stmt &S : Arm) {
      if (!Conditions.contains(S.Var) ||
          none_of(Known, [&](auto &Each) { return uses(Each.second, S.Var); }))
        continue;
      B.declare(S.Var, B.boolean(false));
      S.K = Stmt::Assign;
      S.Operands.insert(S.Operands.begin(), B.use(std::exchange(S.Var, {})));
    }
  }

  bool branch(Stmt S) {
    if (S.operand(0)->K == Op::Int)
      return statements(std::move(S.Bodies[S.operand(0)->Bits.isZero()]));
    Values Other = Known;
    S.Bodies[0] = block(std::move(S.Bodies[0]), /*IsArm=*/true);
    std::swap(Known, Other);
    S.Bodies[1] = block(std::move(S.Bodies[1]), /*IsArm=*/true);
    B.Loc = S.Loc;
    for (auto It = Known.begin(); It != Known.end(); ++It) {
      const Expr *Then = Other.lookup(It->first), *Else = It->second;
      if (Then && sameExpr(Then, Else))
        continue;
      if (Then && mayChoose(Then, Else)) {
        S.Operands[0] = holdCondition(S.operand(0));
        It->second = B.select(S.operand(0), Then, Else);
      } else {
        Known.erase(It);
      }
    }
    for (Block &Arm : S.Bodies)
      liftConditions(Arm);
    B.emit(std::move(S));
    return false;
  }

  /// Stores in a branch for each address.
  void storeChosen(const Expr *Choice, const Expr *Value) {
    if (Choice->K != Op::Select)
      return (void)statement({.K = Stmt::Assign,
                              .Loc = B.Loc,
                              .Operands = {B.deref(Choice), Value}});
    auto Arm = [&](unsigned I) {
      return B.collect([&] { storeChosen(Choice->operand(I), Value); });
    };
    B.emitIf(Choice->operand(0), Arm(1), Arm(2));
  }

  Block fresh(const Block &Body) {
    Block Copy = copyBlock(B, Body, Substitution());
    Addressed.set_union(addressedVariables(Copy));
    Assigned.set_union(assignedVariables(Copy));
    return Copy;
  }

  /// A loop that steps through a variable's parts is worth most.
  bool unroll(const Stmt &S) {
    auto Steps = [&](const Expr *E) {
      const Expr *Value = E->Var ? Known.lookup(E->Var) : nullptr;
      return (Value && targetOf(Value).isExact()) ||
             (E->K == Op::Index && holderOf(E)) ||
             (For == Purpose::LongDoubles && isLongDouble(E));
    };
    size_t MaxSize = anyExpr(S, Steps) ? MaxUnrolledSize
                     : For == Purpose::Lanes && contains(S, Op::Deref) &&
                             !contains(S.Bodies[0], Stmt::Loop)
                         ? MaxUnrolledForLanes
                         : 0;
    if (S.Simd || contains(S, Stmt::Map) || MaxSize == 0)
      return false;
    Values Before = Known;
    Block All;
    for (unsigned Step = 0; Step <= MaxShortLoop; ++Step) {
      std::optional<int64_t> Goes = expr(S.operand(0))->asInt();
      bool Ends = Goes == 0;
      if (Goes && !Ends)
        append_range(All, B.collect([&] {
          Ends =
              statements(fresh(S.Bodies[0])) || statements(fresh(S.Bodies[1]));
        }));
      if (Ends && Goes != 0 && All.back().K == Stmt::Break)
        All.pop_back();
      if (!Goes || sizeOf(All) > MaxSize ||
          anyExit(All, [](const Stmt &J) { return J.K != Stmt::Return; }))
        break;
      if (Ends) {
        B.emit(std::move(All));
        return true;
      }
    }
    Known = std::move(Before);
    return false;
  }

  /// A loop, switch or map. Its bodies are entered from several places.
  void repeated(Stmt S) {
    if (S.K != Stmt::Loop)
      S.Operands[0] = expr(S.operand(0));
    forget(S);
    if (S.K == Stmt::Loop)
      S.Operands[0] = expr(S.operand(0));
    Values Always = Known;
    auto Enter = [&](Block &Body) {
      Body = block(std::move(Body));
      Known = Always;
    };
    if (S.K == Stmt::Switch)
      for (Stmt &Case : S.Bodies[0])
        Enter(Case.Bodies[0]);
    else
      for_each(S.Bodies, Enter);
    B.emit(std::move(S));
  }

  bool statement(Stmt S) {
    if (S.K == Stmt::Scope)
      return statements(std::move(S.Bodies[0]));
    if (S.K == Stmt::Loop || S.K == Stmt::Switch || S.K == Stmt::Map) {
      if (S.K != Stmt::Loop || !unroll(S))
        repeated(std::move(S));
      return false;
    }
    for (auto [I, Operand] : enumerate(S.Operands))
      if (I != 0 || !S.target())
        Operand = expr(Operand);
      else if (!Operand->Var)
        Operand = expr(Operand, /*IsRead=*/false);
    if (S.K == Stmt::If)
      return branch(std::move(S));
    if (S.K == Stmt::Assign)
      if (const Expr *Choice = choiceOfPlace(S.operand(0));
          Choice && picksVariable(Choice)) {
        storeChosen(Choice, B.share("stored", S.operand(1)));
        return false;
      }
    if (Variable *V = S.K == Stmt::Assign ? S.operand(0)->Var : S.Var;
        V && !S.Operands.empty())
      S.Operands.back() = set(V, S.Operands.back());
    if (S.K == Stmt::Evaluate && !hasEffects(S.operand(0)))
      return false;
    return B.emit(std::move(S)).isJump();
  }

  Builder &B;
  Purpose For;
  VariableSet Addressed, Assigned;
  /// The variables that this pass has made for the conditions of choices.
  VariableSet Conditions;
  /// Values that never change, and choices among such addresses.
  Values Known;
};

} // namespace

void propagate(Builder &B, Function &F, Purpose For) {
  Propagator Pass(B, F, For);
  F.Body = Pass.block(std::move(F.Body));
}

} // namespace offloadcc
