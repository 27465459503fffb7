#include "../Qualifiers/Shapes.h"
#include "LaneRewrites.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// In expression nodes, for both arms together.
constexpr size_t MaxConverted = 48;
/// Each access is compared with all that are remembered.
constexpr size_t MaxReached = 64;

class BranchConverter {
public:
  BranchConverter(Builder &B, const Function &F)
      : B(B), Addressed(addressedVariables(F.Body)) {}

  void block(Block &Body) {
    Body = B.collect([&] {
      for (Stmt &S : Body) {
        B.Loc = S.Loc;
        if (S.K != Stmt::Loop)
          readEarly(S);
        if (S.K == Stmt::Loop || S.K == Stmt::Switch)
          forget(S);
        for (Block &Inner : S.Bodies) {
          SaveAndRestore Outside(Reached);
          block(Inner);
        }
        if (S.K == Stmt::If)
          branch(std::move(S));
        else
          keep(std::move(S));
      }
    });
  }

private:
  /// A scalar in memory that every path to here has accessed.
  struct Access {
    const Expr *Place;
    bool Stored;
  };

  static bool isInMemory(const Expr *E) {
    return E->isPlace() && !E->Ty->isAggregate() && E->root()->K == Op::Deref &&
           !E->root()->Volatile;
  }

  void reach(const Expr *Place, bool Stored) {
    bool Fixed = isInMemory(Place) && !anyExpr(Place, [&](const Expr *E) {
                   return (E->K == Op::Deref && E != Place->root()) ||
                          E->Object || E->isCall() ||
                          Addressed.contains(E->Var);
                 });
    if (Fixed && !isReached(Place, Stored) && Reached.size() < MaxReached)
      Reached.push_back({Place, Stored});
  }

  bool isReached(const Expr *Place, bool Stored) const {
    return isInMemory(Place) && any_of(Reached, [&](const Access &A) {
             return A.Stored >= Stored && sameExpr(A.Place, Place);
           });
  }

  void forget(const Stmt &S) {
    VariableSet Assigned = assignedVariables(S);
    erase_if(Reached, [&](const Access &A) {
      return anyExpr(A.Place,
                     [&](const Expr *E) { return Assigned.contains(E->Var); });
    });
  }

  /// Takes out from behind `?:`, `&&` and `||` the loads that cannot fault.
  const Expr *readEarly(const Expr *E, bool Guarded) {
    if (E->K == Op::AddressOf)
      return E;
    if (E->isPlace()) {
      if (!Guarded)
        reach(E, /*Stored=*/false);
      return Guarded && isReached(E, /*Stored=*/false) ? B.hold("loaded", E)
                                                       : E;
    }
    SmallVector<const Expr *> Operands;
    for (const Expr *Operand : E->Operands)
      Operands.push_back(readEarly(
          Operand, Guarded || (E->isShortCircuit() && !Operands.empty())));
    return B.remake(E, E->Ty, Operands);
  }

  void readEarly(Stmt &S) {
    if (S.K != Stmt::Case && S.K != Stmt::Directive &&
        none_of(S.Operands, hasEffects))
      for (const Expr *&Operand : drop_begin(S.Operands, S.K == Stmt::Assign))
        Operand = readEarly(Operand, /*Guarded=*/false);
  }

  void keep(Stmt S) {
    if (S.K == Stmt::Assign)
      reach(S.operand(0), /*Stored=*/true);
    forget(S);
    B.emit(std::move(S));
  }

  bool maySpeculate(const Expr *E) const {
    return isReached(E, /*Stored=*/false) ||
           (isHarmless(E) && all_of(E->Operands, [&](const Expr *X) {
              return maySpeculate(X);
            }));
  }

  /// What the iteration has written, it may write again.
  bool maySpeculate(const Stmt &S) const {
    if (S.K != Stmt::Assign && S.K != Stmt::Declare)
      return false;
    const Type *Ty = S.Var ? S.Var->Ty : S.operand(0)->Ty;
    // A choice between pointers would cost their targets the layout by field.
    return !Ty->isAggregate() && !Ty->isPointer() &&
           (S.Var || S.operand(0)->Var ||
            isReached(S.operand(0), /*Stored=*/true)) &&
           all_of(S.Operands, [&](const Expr *E) { return maySpeculate(E); });
  }

  /// The place that both arms end by assigning, if there is one.
  static const Expr *commonEnd(const Stmt &S) {
    if (any_of(S.Bodies, [](const Block &Arm) {
          return Arm.empty() || Arm.back().K != Stmt::Assign;
        }))
      return nullptr;
    const Expr *Place = S.Bodies[0].back().operand(0);
    return sameExpr(Place, S.Bodies[1].back().operand(0)) ? Place : nullptr;
  }

  void assign(const Expr *Place, const Expr *Value) {
    Stmt S{.K = Stmt::Assign, .Loc = B.Loc, .Operands = {Place, Value}};
    readEarly(S);
    keep(std::move(S));
  }

  void branch(Stmt S) {
    forget(S);
    const Expr *Place = commonEnd(S);
    if (!Place || !isInMemory(Place) || Place->Ty->isPointer())
      return choose(std::move(S));
    const Expr *Value = B.use(B.variable("stored", Place->Ty));
    B.declare(Value->Var);
    for (Block &Arm : S.Bodies)
      Arm.back().Operands[0] = Value;
    choose(std::move(S));
    assign(Place, Value);
  }

  void choose(Stmt S) {
    if (sizeOf(S.Bodies[0]) + sizeOf(S.Bodies[1]) > MaxConverted ||
        !all_of(concat<Stmt>(S.Bodies[0], S.Bodies[1]),
                [&](const Stmt &Each) { return maySpeculate(Each); })) {
      B.emit(std::move(S));
      return;
    }
    const Expr *Common = commonEnd(S), *Holds = B.hold("holds", S.operand(0));
    const Expr *Ends[2] = {};
    for (size_t I : {0, 1}) {
      if (Common) {
        Ends[I] = S.Bodies[I].back().operand(1);
        S.Bodies[I].pop_back();
      }
      for (Stmt &Each : S.Bodies[I]) {
        if (Each.K == Stmt::Assign)
          assign(Each.operand(0),
                 B.select(Holds, Each.operand(1 - I), Each.operand(I)));
        else
          B.emit(std::move(Each));
      }
    }
    if (Common)
      assign(Common, B.select(Holds, Ends[0], Ends[1]));
  }

  Builder &B;
  VariableSet Addressed;
  std::vector<Access> Reached;
};

} // namespace

void convertBranches(Builder &B, Function &F) {
  BranchConverter(B, F).block(F.Body);
}

} // namespace offloadcc
