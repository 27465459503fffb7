#include "Abstractions.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Enough for the parts of a vector or a row of a matrix.
constexpr unsigned MaxShortLoop = 8;
constexpr size_t MaxUnrolledSize = 1500;

class Propagator {
public:
  Propagator(Builder &B, const Function &F)
      : B(B), Addressed(addressedVariables(F.Body)),
        Assigned(assignedVariables(F.Body)) {}

  Block block(Block Body) {
    Block New = B.collect([&] { statements(std::move(Body)); });
    // Inner blocks have ended their own.
    VariableSet Ended;
    for (const Stmt &S : New)
      if (S.Var)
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

  const Expr *expr(const Expr *E) {
    return rewrite(B, E, [&](const Expr *Node) {
      return Node->Var ? Known.lookup_or(Node->Var, Node) : fold(B, Node);
    });
  }

  bool isTracked(Variable *V) const {
    return !V->Ty->isAggregate() && !V->Volatile && !Addressed.contains(V);
  }

  void set(Variable *V, const Expr *Value) {
    Known.erase(V);
    if (Value && isTracked(V) && !V->Restrict &&
        (Value->isLiteral() || targetOf(Value).isExact() ||
         (Value->Var && isTracked(Value->Var) &&
          !Assigned.contains(Value->Var))))
      Known[V] = Value;
  }

  void forget(const Stmt &S) {
    for (Variable *V : assignedVariables(S))
      Known.erase(V);
  }

  bool branch(Stmt S) {
    if (S.operand(0)->K == Op::Int)
      return statements(std::move(S.Bodies[S.operand(0)->Bits.isZero()]));
    Values Other = Known;
    S.Bodies[0] = block(std::move(S.Bodies[0]));
    std::swap(Known, Other);
    S.Bodies[1] = block(std::move(S.Bodies[1]));
    for (auto It = Known.begin(); It != Known.end(); ++It)
      if (const Expr *Then = Other.lookup(It->first);
          !Then || !sameExpr(Then, It->second))
        Known.erase(It);
    B.emit(std::move(S));
    return false;
  }

  Block fresh(const Block &Body) {
    Block Copy = copyBlock(B, Body, Substitution());
    Addressed.set_union(addressedVariables(Copy));
    Assigned.set_union(assignedVariables(Copy));
    return Copy;
  }

  /// Only a loop that steps through a variable's parts is worth it.
  bool unroll(const Stmt &S) {
    auto Steps = [&](const Expr *E) {
      const Expr *Value = E->Var ? Known.lookup(E->Var) : nullptr;
      return (Value && targetOf(Value).isExact()) ||
             (E->K == Op::Index && holderOf(E));
    };
    if (S.Simd || contains(S, Stmt::Map) || !anyExpr(S, Steps))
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
      if (!Goes || sizeOf(All) > MaxUnrolledSize ||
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
    // The variable that is assigned is not read.
    bool Named = S.K == Stmt::Assign && S.operand(0)->Var;
    for (const Expr *&Operand : drop_begin(S.Operands, Named))
      Operand = expr(Operand);
    if (S.K == Stmt::If)
      return branch(std::move(S));
    if (Variable *V = Named ? S.operand(0)->Var : S.Var)
      set(V, S.Operands.empty() ? nullptr : S.Operands.back());
    if (S.K == Stmt::Evaluate && !hasEffects(S.operand(0)))
      return false;
    return B.emit(std::move(S)).isJump();
  }

  Builder &B;
  VariableSet Addressed, Assigned;
  Values Known;
};

} // namespace

void propagate(Builder &B, Function &F) {
  Propagator Pass(B, F);
  F.Body = Pass.block(std::move(F.Body));
}

} // namespace offloadcc
