#include "Nests.h"
#include "../Sharing/Reads.h"

using namespace llvm;

namespace offloadcc {

static Stmt *onlyMap(Block &Body) {
  VariableSet Used = usedVariables(Body);
  auto Matters = make_filter_range(Body, [&](const Stmt &S) {
    return S.K != Stmt::Declare || !S.Operands.empty() || Used.contains(S.Var);
  });
  if (!hasSingleElement(Matters))
    return nullptr;
  Stmt &S = *Matters.begin();
  return S.K == Stmt::Scope ? onlyMap(S.Bodies[0])
         : S.K == Stmt::Map ? &S
                            : nullptr;
}

/// Collects the declarations before the map that ends Body. Null if anything
/// else is there.
static Stmt *mapAfterDeclarations(Block &Body, SmallVector<Stmt *> &Found) {
  if (Body.empty())
    return nullptr;
  for (Stmt &S : drop_end(Body)) {
    if (S.K != Stmt::Declare)
      return nullptr;
    if (!S.Operands.empty())
      Found.push_back(&S);
  }
  Stmt &Last = Body.back();
  return Last.K == Stmt::Scope ? mapAfterDeclarations(Last.Bodies[0], Found)
         : Last.K == Stmt::Map ? &Last
                               : nullptr;
}

void sinkIntoNest(Builder &B, Stmt &Map) {
  SmallVector<Stmt *> Between;
  Stmt *Inner = mapAfterDeclarations(Map.Bodies[0], Between);
  // What is said of a map is not said of those inside it.
  if (!Inner || (Map.Vouched && !Inner->Vouched) || Map.Text != Inner->Text)
    return;
  VariableSet Changed = changedVariables(Map);
  if (any_of(Between, [&](const Stmt *S) {
        return Changed.contains(S->Var) || uses(Inner->operand(0), S->Var) ||
               anyExpr(*S, [&](const Expr *E) {
                 return ownEffects(E).any(~Effects::MayFault) ||
                        E->K == Op::Math || Changed.contains(E->Var);
               });
      }))
    return;
  for (Stmt *S : reverse(Between))
    Inner->Bodies[0].insert(Inner->Bodies[0].begin(), std::exchange(*S, {}));
  expand(B, Map.Bodies[0], [&](Stmt S) {
    if (S.K != Stmt::Scope || !S.Bodies.empty())
      B.emit(std::move(S));
  });
  SmallVector<Stmt *> None;
  sinkIntoNest(B, *mapAfterDeclarations(Map.Bodies[0], None));
}

SmallVector<Stmt *> nestOf(Stmt &Map) {
  SmallVector<Stmt *> Levels = {&Map};
  if (!contains(Map.Bodies[0], Stmt::Map))
    return Levels;
  VariableSet Changing = declaredVariables(Map);
  Changing.set_union(assignedVariables(Map));
  while (Stmt *Inner = onlyMap(Levels.back()->Bodies[0])) {
    const Expr *Count = Inner->operand(0);
    if (!onlyReads(Count) || anyExpr(Count, [&](const Expr *E) {
          return Changing.contains(E->Var);
        }))
      break;
    Levels.push_back(Inner);
  }
  return Levels;
}

const Expr *smaller(Builder &B, const Expr *A, const Expr *Other) {
  if (A->asInt() && Other->asInt())
    return *A->asInt() < *Other->asInt() ? A : Other;
  return B.select(B.binary(Op::Lt, A, Other), A, Other);
}

const Expr *larger(Builder &B, const Expr *A, const Expr *Other) {
  return B.select(B.binary(Op::Gt, A, Other), A, Other);
}

const Expr *divideUp(Builder &B, const Expr *Count, const Expr *By) {
  const Expr *Less =
      By->asInt() ? B.i64(*By->asInt() - 1) : B.binary(Op::Sub, By, B.i64(1));
  return B.binary(Op::Div, B.binary(Op::Add, Count, Less), By);
}

Rows::Rows(Builder &B, ArrayRef<Stmt *> Levels)
    : Count(B.i64(1)), Innermost(Levels.back()->Var) {
  for (const Stmt *Level : Levels) {
    Count = Length ? B.share("rows", Count->asInt() == 1
                                         ? Length
                                         : B.binary(Op::Mul, Count, Length))
                   : Count;
    const Expr *Given = B.cast(Level->operand(0), B.Types.i64());
    if (!Given->isLiteral()) {
      if (Length)
        Given = B.select(B.binary(Op::Gt, Count, B.i64(0)), Given, B.i64(0));
      Given = B.hold("count", Given);
    }
    Length = Given->asInt()
                 ? B.i64(std::max<int64_t>(*Given->asInt(), 0))
                 : B.hold("length", B.select(B.binary(Op::Gt, Given, B.i64(0)),
                                             Given, B.i64(0)));
    if (Level != Levels.back())
      Outer.emplace_back(Level->Var, Length);
  }
}

const Expr *Rows::isNotEmpty(Builder &B) const {
  const Expr *Least = isNested() ? smaller(B, Count, Length) : Length;
  return Least->asInt() ? B.boolean(*Least->asInt() > 0)
                        : B.binary(Op::Gt, Least, B.i64(0));
}

void Rows::advanceIndices(Builder &B) const {
  Block Carry;
  for (auto [Index, Size] : Outer)
    Carry = B.collect([&, At = B.use(Index), End = Size] {
      B.assign(At, B.binary(Op::Add, At, B.integer(At->Ty, 1)));
      if (Carry.empty())
        return;
      append_range(Carry, B.collect([&] { B.assign(At, B.zero(At->Ty)); }));
      B.emitIf(B.binary(Op::Eq, B.cast(At, End->Ty), End), std::move(Carry));
    });
  B.emit(std::move(Carry));
}

void Rows::declareIndices(Builder &B, const Expr *Row) const {
  for (auto [Index, Size] : reverse(Outer)) {
    if (Index == Outer.front().first)
      return B.declare(Index, B.cast(Row, Index->Ty));
    B.declare(Index, B.cast(divided(B, Op::Rem, Row, Size), Index->Ty));
    Row = B.hold("rest", divided(B, Op::Div, Row, Size));
  }
}

const Expr *Rows::total(Builder &B) const {
  return isNested() ? B.hold("total", B.binary(Op::Mul, Count, Length))
                    : Length;
}

void Rows::declareAllIndices(Builder &B, const Expr *Position) const {
  if (isNested()) {
    const Expr *Row = divided(B, Op::Div, Position, Length);
    declareIndices(B, Outer.size() > 1 ? B.hold("row", Row) : Row);
    Position = divided(B, Op::Rem, Position, Length);
  }
  B.declare(Innermost, B.cast(Position, Innermost->Ty));
}

void Rows::holdReciprocals(Builder &B) {
  if (!isNested())
    return;
  auto Divisors = to_vector(drop_begin(make_second_range(Outer)));
  Divisors.push_back(Length);
  for (const Expr *By : Divisors)
    if (!By->isLiteral())
      Reciprocals[By] = B.hold(
          "reciprocal", B.intrinsic(Intrinsic::Reciprocal, B.Types.u64(), By));
}

const Expr *Rows::divided(Builder &B, Op K, const Expr *Number,
                          const Expr *By) const {
  if (const Expr *Reciprocal = Reciprocals.lookup(By))
    return B.intrinsic(K == Op::Div ? Intrinsic::Row : Intrinsic::Column,
                       Number->Ty, {Number, By, Reciprocal});
  // No row of an empty nest runs, but its code must still compile quietly.
  return B.binary(K, Number, By->asInt() == 0 ? B.i64(1) : By);
}

} // namespace offloadcc
