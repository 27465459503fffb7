#include "RowWalks.h"
#include "../Sharing/Reads.h"
#include "offloadcc/Analysis/Address.h"
#include "offloadcc/Analysis/Stores.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Streams are compared in pairs, and definitions are copied into addresses.
constexpr size_t MaxWalkedStreams = 32, MaxSpelledOut = 64, MaxMeetings = 32;

/// What a value gains from one pass to the next, if that is always the same.
struct Slope {
  bool Exists = false;
  /// Empty if it is known only at run time.
  std::optional<int64_t> Step;

  bool isFlat() const { return Exists && Step == 0; }
  /// This, plus `Other` times `Factor`.
  Slope plus(Slope Other, std::optional<int64_t> Factor) const {
    if (!Exists || !Other.Exists)
      return {};
    if (Other.isFlat())
      return *this;
    bool Fits = Step && Other.Step && Factor && isInt<32>(*Step) &&
                isInt<24>(*Other.Step) && isInt<24>(*Factor);
    return {true, Fits ? std::optional(*Step + (*Other.Step * *Factor))
                       : std::nullopt};
  }
};
constexpr Slope Flat = {true, 0};

class RowFinder {
public:
  RowFinder(Builder &B, const Stmt &Loop, const CountedLoop &Counted,
            const RowWalkRules &Rules)
      : B(B), Loop(Loop), Rules(Rules), Facts(Rules.Facts), Walk{Loop, Counted},
        Assigned(assignedVariables(Loop)), Declared(declaredVariables(Loop)) {
    forEachStmt(Loop, [&](const Stmt &S) {
      if (S.K == Stmt::Assign && !Facts.isByField(S.operand(0)))
        Stores.push_back(S.operand(0));
    });
  }

  std::optional<RowWalk> find() {
    forEachRead(Walk.Loop.Test, /*IsRead=*/true,
                [&](const Expr *Place) { Sure.push_back(Place); });
    if (!slope(Walk.Loop.bound()).isFlat() || !collect(Loop.Bodies[0], true))
      return std::nullopt;
    for (RowWalk::Stream &S : Walk.Streams) {
      Slope Along = slopeOfAddress(S.Place);
      const Type *T = S.Place->Ty;
      S.IsAffine = Along.Exists;
      S.Moves = !Along.isFlat();
      S.IsRow =
          Along.Step && std::cmp_equal(*Along.Step, T->Size) &&
          !T->isAggregate() && (T->Size == 4 || T->Size == 8) &&
          Rules.IsUneven(S.Accesses.front()) && isSure(S.Place) &&
          (!S.IsStored || (Rules.AllActive && isAmong(SurelyStored, S.Place)));
      S.IsCommonRow = Along.Step && std::cmp_equal(*Along.Step, T->Size) &&
                      !T->isAggregate() && !S.IsStored && isSure(S.Place) &&
                      Facts.addressShape(S.Place).isUniform();
      S.IsAccumulator = Along.isFlat() && !T->isAggregate() && !T->isBool() &&
                        !Facts.addressShape(S.Place).isUniform() &&
                        isAmong(SurelyStored, S.Place);
    }
    for (auto [I, One] : enumerate(Walk.Streams))
      for (auto [J, Other] : enumerate(ArrayRef(Walk.Streams).take_front(I))) {
        if (!(One.leavesMemory() || Other.leavesMemory()) ||
            !(One.IsStored || Other.IsStored) ||
            !mayMeet(One.Place, Other.Place))
          continue;
        if (!One.IsAffine || !Other.IsAffine)
          return std::nullopt;
        Walk.MayMeet.emplace_back(I, J);
      }
    if (Walk.MayMeet.size() > MaxMeetings ||
        none_of(Walk.Streams,
                [](const RowWalk::Stream &S) { return S.leavesMemory(); }))
      return std::nullopt;
    return std::move(Walk);
  }

private:
  static bool isAmong(Builder::Exprs Places, const Expr *Place) {
    return any_of(Places, [&](const Expr *E) { return sameExpr(E, Place); });
  }
  bool isSure(const Expr *Place) const { return isAmong(Sure, Place); }

  /// What all lanes access at one address, no iteration writes.
  bool mayMeet(const Expr *Place, const Expr *Other) const {
    auto IsShared = [&](const Expr *E) {
      return Rules.AllActive && Facts.addressShape(E).isUniform() && isSure(E);
    };
    return !IsShared(Place) && !IsShared(Other) &&
           placesMayAlias(Place, Other, Facts.ByTypes);
  }

  void forEachRead(const Expr *E, bool IsRead, ExprVisitor F) const {
    (IsRead ? rewriteReads : rewriteReadsBelow)(B, E, [&](const Expr *Place) {
      if (!Facts.isByField(Place))
        F(Place);
      return nullptr;
    });
  }

  const Expr *spelledOut(const Expr *E) const {
    return rewrite(B, E, [&](const Expr *Node) {
      return Definitions.lookup_or(Node->Var, Node);
    });
  }

  void add(const Expr *Access, bool IsStore, bool Always) {
    const Expr *Place = spelledOut(Access);
    auto It = find_if(Walk.Streams, [&](const RowWalk::Stream &S) {
      return sameExpr(S.Place, Place);
    });
    RowWalk::Stream &S =
        It == Walk.Streams.end() ? Walk.Streams.emplace_back(Place) : *It;
    S.Accesses.push_back(Access);
    (IsStore ? S.IsStored : S.IsRead) = true;
    if (Always && !isSure(Place))
      Sure.push_back(Place);
    if (Always && IsStore)
      SurelyStored.push_back(Place);
  }

  /// `Always` says that each pass runs Body.
  bool collect(Statements Body, bool Always) {
    for (const Stmt &S : Body) {
      for (auto [I, Operand] : enumerate(S.Operands))
        forEachRead(Operand, I != 0 || S.K != Stmt::Assign,
                    [&](const Expr *Place) { add(Place, false, Always); });
      if (S.K == Stmt::Assign && !Facts.isByField(S.operand(0)))
        add(S.operand(0), /*IsStore=*/true, Always);
      if (S.K == Stmt::Declare && Facts.Spilled.contains(S.Var))
        return false;
      if (S.K == Stmt::Declare && !S.Operands.empty() &&
          (S.Var->Ty->isInt() || S.Var->Ty->isPointer()) &&
          !Assigned.contains(S.Var) && !Rules.Addressed.contains(S.Var)) {
        Stmt Whole{.Operands = {spelledOut(S.operand(0))}};
        if (sizeOf(Whole) <= MaxSpelledOut)
          Definitions[S.Var] = Whole.operand(0);
      }
      if (Walk.Streams.size() > MaxWalkedStreams ||
          !all_of(S.Bodies, [&](const Block &Inner) {
            return collect(Inner, Always && S.K == Stmt::Scope);
          }))
        return false;
    }
    return true;
  }

  Slope slopeOfAddress(const Expr *Place) const {
    if (std::optional<Step> S = stepTo(Place))
      return slopeOfAddress(S->From).plus(S->Count ? slope(S->Count) : Flat,
                                          static_cast<int64_t>(S->Bytes));
    return Place->K == Op::Deref           ? slope(Place->operand(0))
           : Declared.contains(Place->Var) ? Slope()
                                           : Flat;
  }

  /// Whether each pass reads the same value from a place.
  bool isSteady(const Expr *Place) const {
    if (!slopeOfAddress(Place).isFlat())
      return false;
    if (!Facts.isByField(Place))
      return isSure(Place) && none_of(Stores, [&](const Expr *Stored) {
               return mayMeet(Place, Stored);
             });
    Variable *V = holderOf(Place);
    return V && !Assigned.contains(V) && !Rules.Addressed.contains(V);
  }

  Slope slope(const Expr *E) const {
    if (E->Var == Walk.Loop.Index)
      return {true, 1};
    if (E->isPlace())
      return isSteady(E) ? Flat : Slope();
    if (E->K == Op::AddressOf)
      return slopeOfAddress(E->operand(0));
    auto Of = mapOperands(E, [&](const Expr *X) { return slope(X); });
    if (all_of(Of, [](Slope S) { return S.isFlat(); }))
      return isHarmless(E) ? Flat : Slope();
    if (!E->Ty->isPointer() && !(E->Ty->isInt() && E->Ty->Bits >= 32))
      return {};
    switch (E->K) {
    case Op::Cast:
    case Op::Convert:
      return Of[0];
    case Op::Add:
    case Op::Sub:
      return Of[0].plus(Of[1], E->K == Op::Add ? 1 : -1);
    case Op::Offset:
      return Of[0].plus(Of[1], static_cast<int64_t>(E->Ty->Element->Size));
    case Op::Mul:
      for (unsigned I : {0, 1})
        if (Of[I].isFlat())
          return Flat.plus(Of[1 - I], E->operand(I)->asInt());
      return {};
    default:
      return {};
    }
  }

  Builder &B;
  const Stmt &Loop;
  const RowWalkRules &Rules;
  const ShapeFacts &Facts;
  RowWalk Walk;
  VariableSet Assigned, Declared;
  Substitution Definitions;
  /// `Sure` are the places that each pass accesses.
  SmallVector<const Expr *> Stores, Sure, SurelyStored;
};

} // namespace

const Type *RowWalk::rowType() const {
  auto Row = find_if(Streams, [](const Stream &S) { return S.IsRow; });
  return Row == Streams.end() ? nullptr : Row->Place->Ty;
}

std::optional<RowWalk> asRowWalk(Builder &B, const Stmt &Given,
                                 const RowWalkRules &Rules) {
  if (contains(Given.Bodies[0], Stmt::Loop))
    return std::nullopt;
  Stmt Loop = Given;
  // As copyAtLoopExits leaves it.
  if (Block &All = Loop.Bodies[0];
      Loop.operand(0)->asInt().value_or(0) != 0 && !All.empty() &&
      All[0].K == Stmt::If && All[0].Bodies[1].empty() &&
      !All[0].Bodies[0].empty() && All[0].Bodies[0].back().K == Stmt::Break) {
    Loop.Operands[0] = B.negation(All[0].operand(0));
    All.erase(All.begin());
  }
  std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (!Counted || !Counted->countsUpByOne() || Counted->Index->Ty->Bits < 32 ||
      !Counted->Index->Ty->Lanes.isUniform() ||
      Rules.Addressed.contains(Counted->Index) ||
      !is_contained({Op::Lt, Op::Le, Op::Ne}, Counted->Test->K))
    return std::nullopt;
  if (anyExit(Loop.Bodies[0]) ||
      effectsOf(Loop).any(Effects::Lasting & ~Effects::Writes))
    return std::nullopt;
  return RowFinder(B, Loop, *Counted, Rules).find();
}

} // namespace offloadcc
