#include "RowLoops.h"
#include "Nests.h"
#include "offloadcc/Analysis/Stores.h"

using namespace llvm;

namespace offloadcc {

/// The rows that one strip reads must stay within reach of the TLB.
constexpr int64_t StripLength = 128;
/// Each is compiled once more.
constexpr size_t MaxOfferedSize = 1500;

std::optional<CountedLoop> asRowLoop(const Stmt &S) {
  std::optional<CountedLoop> L = asCountedLoop(S);
  return L && !S.Simd && L->stride()->asInt() == 1 &&
                 L->bound()->asInt().value_or(MinOfferedPasses) >=
                     MinOfferedPasses &&
                 sizeOf(S) <= MaxOfferedSize &&
                 !anyStmt(S, [](const Stmt &Inner) { return Inner.Simd; }) &&
                 RowStores(S, L->Index).Found
             ? L
             : std::nullopt;
}

static bool declares(const Stmt &S) {
  return S.K == Stmt::Declare && !S.Operands.empty();
}

/// The place of `total[i] += x`, which an `if` may stand around.
static const Expr *summedPlace(const Stmt &S) {
  if (S.K == Stmt::If)
    return S.Bodies[0].size() == 1 && S.Bodies[1].empty()
               ? summedPlace(S.Bodies[0][0])
               : nullptr;
  const Expr *Place = S.K == Stmt::Assign ? S.operand(0) : nullptr;
  return Place && !holderOf(Place) && S.operand(1)->K == Op::Add &&
                 sameExpr(Place, S.operand(1)->operand(0))
             ? Place
             : nullptr;
}

bool updatesRows(const Stmt &Outer, const VariableSet &Addressed,
                 bool ByTypes) {
  auto IsPlain = [&](const std::optional<CountedLoop> &L) {
    return L && L->countsUpByOne() && L->Test->K == Op::Lt &&
           !Addressed.contains(L->Index) &&
           L->bound()->asInt().value_or(MinOfferedPasses) >= MinOfferedPasses;
  };
  std::optional<CountedLoop> Down = asCountedLoop(Outer);
  if (!IsPlain(Down) || Outer.Simd || Outer.Bodies[0].size() < 2)
    return false;
  Statements Body = Outer.Bodies[0];
  const Stmt &Inner = Body.back(), &Start = Body.drop_back().back();
  std::optional<CountedLoop> Along = asRowLoop(Inner);
  if (!IsPlain(Along) || Start.Var != Along->Index || !declares(Start) ||
      anyExpr(Outer, hasEffects))
    return false;
  SmallVector<const Expr *> Stored;
  for (const Stmt &S : Body.drop_back())
    if (!declares(S))
      Stored.push_back(summedPlace(S));
  RowStores InRows(Inner, Along->Index);
  for (const Stmt &S : Inner.Bodies[0])
    if (!declares(S))
      Stored.push_back(S.K == Stmt::Assign && InRows.isNext(S.operand(0)) &&
                               !holderOf(S.operand(0))
                           ? S.operand(0)
                           : nullptr);
  if (is_contained(Stored, nullptr))
    return false;

  VisibleStores Stores(Addressed, ByTypes);
  for (const Expr *Place : Stored)
    Stores.add(Place);
  VariableSet Changing(from_range, ArrayRef(Down->Index));
  auto Changes = [&](const Expr *Value) {
    return anyExpr(Value, [&](const Expr *E) {
      return Changing.contains(E->Var) ||
             (!is_contained(Stored, E) && Stores.mayChange(E));
    });
  };
  forEachStmt(Outer, [&](const Stmt &S) {
    if (S.Var && Changes(S.operand(0)))
      Changing.insert(S.Var);
  });
  VariableSet Own = declaredVariables(Outer);
  auto IsKnownBefore = [&](const Expr *Value) {
    return !Changes(Value) &&
           !anyExpr(Value, [&](const Expr *E) { return Own.contains(E->Var); });
  };
  return none_of(Stored, Changes) && IsKnownBefore(Down->bound()) &&
         IsKnownBefore(Along->bound()) && IsKnownBefore(Start.operand(0));
}

Stmt interchanged(Builder &B, const Stmt &Outer) {
  CountedLoop Down = *asCountedLoop(Outer);
  const Expr *Index = B.use(Down.Index), *End = Down.bound();
  Block Strip = B.collect([&] {
    const Type *Word = B.Types.u64();
    const Expr *From = B.cast(Index, End->Ty);
    const Expr *Left = B.binary(Op::Sub, B.cast(End, Word), B.cast(From, Word));
    const Expr *Stop = B.hold(
        "stop", B.binary(Op::Add, From,
                         B.cast(smaller(B, Left, B.integer(Word, StripLength)),
                                End->Ty)));
    Stmt Nest = Outer;
    Nest.Operands[0] = B.binary(Op::Lt, Down.Test->operand(0), Stop);
    Stmt &Start = Nest.Bodies[0][Nest.Bodies[0].size() - 2];
    const Expr *Column = B.hold(Start.Var->Name, Start.operand(0));

    Stmt Lanes = Nest.Bodies[0].back(), Passes = Nest;
    Passes.Bodies[0].resize(Passes.Bodies[0].size() - 2);
    // The sums are left to the nest, and stand here only to be judged.
    for (Stmt &S : Passes.Bodies[0])
      if (!declares(S))
        S = {.K = Stmt::Scope, .Helps = true, .Loc = S.Loc, .Bodies = {{S}}};
    append_range(Passes.Bodies[0], Lanes.Bodies[0]);
    Lanes.Bodies[0] = B.collect([&] {
      B.emit(copyBlock(B, Passes,
                       {{Down.Index, B.hold(Down.Index->Name, Index)}}));
    });
    Lanes.Simd = Lanes.Offered = Lanes.Helps = true;
    B.emit(copyBlock(B, Lanes, {{Start.Var, Column}}));

    Start.Operands[0] = Column;
    B.emit(std::move(Nest));
  });
  return {.K = Stmt::Loop,
          .Offered = true,
          .Loc = Outer.Loc,
          .Operands = {Down.Test},
          .Bodies = {std::move(Strip), {}}};
}

} // namespace offloadcc
