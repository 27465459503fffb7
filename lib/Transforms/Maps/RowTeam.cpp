#include "RowTeam.h"
#include "Groups.h"
#include "Iterations.h"
#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {
namespace {

class TeamForm {
public:
  TeamForm(Builder &B, const Function &Row, int64_t Size, const MapRules &Rules)
      : B(B), Row(Row), Size(Size), Rules(Rules),
        Team(B, Rules.Groups, Size, nullptr) {}

  /// If `Shares`, inner maps are shared out.
  Block block(const Block &Body, bool Shares) {
    return B.collect([&] {
      for (auto [I, S] : enumerate(Body)) {
        B.Loc = S.Loc;
        // No member can leave a loop by itself, as it would if it missed a
        // pointer. So the loop must end anyway.
        if (Shares && S.K == Stmt::Loop)
          IsPossible &= holdsInnerMap(S) && asCountedLoop(S);
        if (Shares && S.Mapped)
          innerMap(S, Statements(Body).take_front(I));
        else
          repeated(S, Shares);
      }
    });
  }

  bool IsPossible = true;

private:
  /// The same place, with nothing left to load on the way to it.
  const Expr *located(const Expr *Place) {
    return B.remake(Place, Place->Ty, mapOperands(Place, [&](const Expr *E) {
                      return Place->K != Op::Deref && E == Place->operand(0)
                                 ? located(E)
                                 : B.share("at", E);
                    }));
  }

  /// All members compute the same value, and all store it.
  void repeated(Stmt S, bool Shares) {
    for (const Expr *Operand : S.Operands)
      IsPossible &= !effectsWithCallees(Stmt{.Operands = {Operand}})
                         .any(Effects::Lasting);
    if (S.K == Stmt::Assign && !holderOf(S.target())) {
      const Expr *Value = B.hold("value", S.operand(1)),
                 *Place = located(S.target());
      Team.wait();
      B.assign(Place, Value);
      return Team.wait();
    }
    for (Block &Inner : S.Bodies)
      Inner = block(Inner, Shares);
    B.emit(std::move(S));
  }

  void innerMap(const Stmt &Loop, Statements Before) {
    std::optional<CountedLoop> Counted = asCountedLoop(Loop);
    if (!Counted || !Counted->countsUpByOne() || Counted->Test->K != Op::Lt ||
        Before.empty() || Before.back().Var != Counted->Index ||
        Before.back().Operands.empty() ||
        Before.back().operand(0)->asInt() != 0) {
      IsPossible = false;
      return;
    }
    Variable *Index = Counted->Index;
    const Expr *Count = Counted->bound();
    Block Body = Loop.Bodies[0];
    Iteration Of{Row,   &Body,          {{Index, B.zero(Index->Ty), Count}},
                 false, Rules.Launches, Rules.ByTypes};
    Of.allowOnlySimpleTests();
    Sharing Shared = findSharing(B, Of);
    if (!Shared.Isolated.empty())
      Body = std::move(Shared.Isolated);
    // A member's own copy of an array would lack what the others store.
    VariableSet Own = declaredVariables(Body);
    IsPossible &= Shared.isParallel() && !anyStmt(Body, [&](const Stmt &S) {
                    Variable *V =
                        S.K == Stmt::Assign ? holderOf(S.target()) : nullptr;
                    return V && !Own.contains(V);
                  });
    if (!IsPossible)
      return;
    Block Together = B.collect([&] { shareOut(Index, Count, Body); });
    B.emit(std::move(Shared.Before));
    if (!Shared.Holds)
      return B.emitScope(std::move(Together));
    B.emitIf(Shared.Holds, std::move(Together),
             block({Loop}, /*Shares=*/false));
  }

  void shareOut(Variable *Index, const Expr *Count, Block Body) {
    Block Work = Body;
    erase_if(Work, [](const Stmt &S) { return S.has(NodeInfo::Clause); });
    Effects Does = effectsWithCallees(Work);
    // If one member fails, all leave the row.
    const Expr *Failed = nullptr, *No = B.zero(B.Types.i32());
    if (Does.any(Effects::Stops)) {
      Failed = B.hold("failed", No);
      Body.push_back({.K = Stmt::Reduce,
                      .Reduces = {Combiner::Or},
                      .Operands = {Failed, No}});
    }
    Partials Parts(B, Body, /*LastIsKnown=*/false);
    const Type *One =
        Parts.empty() ? nullptr : Parts.type(Row.Name + "_partial");
    if (Parts.isOrdered() || (One && !canShuffleFields(One))) {
      IsPossible = false;
      return;
    }
    Partials::Slots Own = One ? Parts.declare(One) : Partials::Slots();
    bool Writes = Does.any(Effects::Writes | Effects::Acts);
    if (Writes)
      Team.wait();
    // A failure returns from this, and the member then rejoins the others.
    emitOutlined(B, Row.Name + "_inner", B.collect([&] {
      if (Failed)
        B.assign(Own.back(), B.integer(No->Ty, 1));
      Variable *Position = B.variable("position", B.Types.i64());
      const Expr *End = B.hold("end", B.cast(Count, Position->Ty));
      Block Each = copyBlock(B, Body, Substitution());
      Partials(B, Each, /*LastIsKnown=*/false)
          .lowerClauses(Each, Own, B.use(Position), nullptr);
      substitute(B, Each,
                 Substitution{{Index, B.cast(B.use(Position), Index->Ty)}});
      B.emitCountedLoop(Position, inShare(B, Team.member(), End), End,
                        Team.members(), std::move(Each));
      if (Failed)
        B.assign(Own.back(), No);
    }),
                 {});
    if (Writes)
      Team.wait();
    if (!One)
      return;
    Group Merging(B, Rules.Groups, Size, One);
    IsPossible &= Merging.Size == Size;
    Merging.merge(Parts, Own);
    Merging.broadcast(Parts, Own);
    B.emit(block(B.collect([&] { Parts.finish(Own); }), /*Shares=*/false));
    if (Failed)
      B.emitIf(B.cast(Failed, B.Types.boolType()),
               B.collect([&] { B.emit(Stmt::Return); }));
  }

  Builder &B;
  const Function &Row;
  int64_t Size;
  const MapRules &Rules;
  Group Team;
};

} // namespace

std::optional<Block> formForTeam(Builder &B, const Function &Row, int64_t Size,
                                 const MapRules &Rules) {
  // Through a pointer, an inner map could store to a member's own variable.
  VariableSet Addressed = addressedVariables(Row.Body);
  forEachStmt(Row.Body, [&](const Stmt &S) {
    if (S.Mapped)
      Addressed.set_subtract(declaredVariables(S));
  });
  auto Prints = [](const Function *F) {
    return contains(F->Body, Stmt::Print);
  };
  if (!Addressed.empty() || !holdsInnerMap(Row.Body) ||
      contains(Row.Body, Stmt::Label) || Prints(&Row) ||
      any_of(reachableFrom(Row.Body), Prints) ||
      effectsWithCallees(Row.Body).any(Effects::UsesHeap | Effects::OfThread |
                                       Effects::Volatile) ||
      contains(Row.Body, Stmt::DeclareArray))
    return std::nullopt;
  TeamForm Form(B, Row, Size, Rules);
  Block Body = Form.block(Row.Body, /*Shares=*/true);
  return Form.IsPossible ? std::optional(std::move(Body)) : std::nullopt;
}

} // namespace offloadcc
