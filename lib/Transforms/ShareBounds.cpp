// Ranges and tests are written out as whole polynomials, which have many terms
// in common. C compilers take seconds to find those out.

#include "offloadcc/Transforms/Passes.h"
#include <map>

using namespace llvm;

namespace offloadcc {
namespace {

/// A function with fewer operations on bounds stays as it is.
constexpr size_t MinSharedBounds = 100;

bool isBound(const Expr *E) {
  return is_contained({Intrinsic::BoundSum, Intrinsic::BoundProduct,
                       Intrinsic::BoundQuotient, Intrinsic::BoundMin,
                       Intrinsic::BoundMax, Intrinsic::BoundOr,
                       Intrinsic::BoundGuarded},
                      E->Is);
}

class BoundSharer {
public:
  BoundSharer(Builder &B, Function &F)
      : B(B), Addressed(addressedVariables(F.Body)) {
    forEachStmt(F.Body, [&](const Stmt &S) {
      for (const Expr *E : S.Operands)
        count(E);
    });
    F.Body = share(std::move(F.Body), Held());
  }

private:
  /// By an expression's number: the expression, and the variable that holds it.
  using Held = DenseMap<unsigned, std::pair<const Expr *, const Expr *>>;

  /// Equal expressions have equal numbers. It is zero for one that may not be
  /// computed early.
  unsigned numberOf(const Expr *E) {
    if (auto Known = Numbers.find(E); Known != Numbers.end())
      return Known->second;
    auto Operands = mapOperands(E, [&](const Expr *X) { return numberOf(X); });
    bool IsSafe =
        isBound(E) || E->Is == Intrinsic::Unbounded || E->asInt() ||
        (E->K == Op::Cast && E->Ty->isInt() && E->operand(0)->Ty->isInt()) ||
        (E->K == Op::Variable && !E->Var->Volatile &&
         !Addressed.contains(E->Var));
    if (!IsSafe || is_contained(Operands, 0U))
      return Numbers[E] = 0;
    Form Key{E->K, E->Is, E->Ty, E->Var, E->asInt().value_or(0), Operands};
    return Numbers[E] = Forms.try_emplace(Key, Forms.size() + 1).first->second;
  }

  void count(const Expr *E) {
    if (unsigned Number = numberOf(E); Number == 0 || Uses[Number]++ == 0)
      for (const Expr *Operand : E->Operands)
        count(Operand);
  }

  const Expr *share(const Expr *E, Held &Known) {
    unsigned Number = numberOf(E);
    if (auto Found = Known.find(Number); Found != Known.end())
      return Found->second.second;
    auto Operands =
        mapOperands(E, [&](const Expr *X) { return share(X, Known); });
    const Expr *New =
        equal(Operands, E->Operands) ? E : B.remake(E, E->Ty, Operands);
    if (Number == 0 || !isBound(E) || Uses[Number] < 2)
      return New;
    return (Known[Number] = {E, B.hold("term", New)}).second;
  }

  static void forget(Held &Known, const Stmt &S) {
    VariableSet Changed = assignedVariables(S);
    if (!Changed.empty())
      for (auto Each = Known.begin(); Each != Known.end(); ++Each)
        if (anyExpr(Each->second.first,
                    [&](const Expr *E) { return Changed.contains(E->Var); }))
          Known.erase(Each);
  }

  Block share(Block Body, Held Known) {
    return B.collect([&] {
      for (Stmt &S : Body) {
        B.Loc = S.Loc;
        if (S.K != Stmt::Loop)
          for (const Expr *&E : S.Operands)
            E = share(E, Known);
        forget(Known, S);
        if (contains(S, Stmt::Label))
          Known.clear();
        for (Block &Inner : S.Bodies)
          Inner = share(std::move(Inner), Known);
        B.emit(std::move(S));
      }
    });
  }

  using Form = std::tuple<Op, Intrinsic, const Type *, const Variable *,
                          int64_t, SmallVector<unsigned, 4>>;

  Builder &B;
  VariableSet Addressed;
  std::map<Form, unsigned> Forms;
  DenseMap<const Expr *, unsigned> Numbers;
  DenseMap<unsigned, unsigned> Uses;
};

} // namespace

void shareBounds(Module &M, bool OnlyOnHost) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    size_t Bounds = 0;
    if (!OnlyOnHost || F->Role == Function::Host)
      forEachExpr(F->Body, [&](const Expr *E) { Bounds += isBound(E); });
    if (Bounds >= MinSharedBounds)
      BoundSharer(B, *F);
  }
}

} // namespace offloadcc
