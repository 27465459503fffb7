#include "Folds.h"
#include "Reads.h"
#include "Scales.h"
#include "offloadcc/IR/Verifier.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

StringRef spellingOf(Combiner By) {
  static constexpr StringLiteral All[] = {
      "",
#define COMBINER(Id, Word, Spelling, Part, InClause) Spelling,
#include "offloadcc/IR/Combiners.def"
  };
  return All[By];
}

bool isSimple(const Combining &Is, const Type *Ty) {
  return isAtomicOn(Is.By, Ty) && !(Is.TakesNaN && Ty->isFloat());
}

const Expr *identityOf(Builder &B, const Combining &Is, const Type *Ty) {
  bool Largest = is_contained(
      {Combiner::Min, Combiner::FirstMin, Combiner::LastMin}, Is.By);
  if (Is.selects() &&
      (!Is.startsSelection() || Ty->isPointer() || Ty->isBool()))
    return B.zero(Ty);
  switch (Is.By) {
  case Combiner::Add:
    // Adding +0.0 would turn -0.0 into +0.0.
    return Ty->isFloat() ? B.real(Ty, APFloat(-0.0)) : B.zero(Ty);
  case Combiner::Mul:
  case Combiner::All:
  case Combiner::RealOfProduct:
    return B.cast(B.i64(1), Ty);
  case Combiner::And:
    return B.integer(Ty, -1);
  case Combiner::Min:
  case Combiner::Max:
  case Combiner::FirstMin:
  case Combiner::FirstMax:
  case Combiner::LastMin:
  case Combiner::LastMax:
    if (Ty->isFloat())
      return B.real(Ty, Is.KeepsNaN || Is.TakesNaN || Is.selects()
                            ? APFloat::getInf(semanticsOf(Ty), !Largest)
                            : APFloat::getQNaN(semanticsOf(Ty)));
    return B.integer(Ty, Largest ? APSInt::getMaxValue(Ty->Bits, !Ty->Signed)
                                 : APSInt::getMinValue(Ty->Bits, !Ty->Signed));
  default:
    return B.zero(Ty);
  }
}

const Expr *bitsOf(Builder &B, const Expr *Value) {
  const Type *Bits = B.Types.intType(8 * Value->Ty->Size, false);
  return Value->Ty->isFloat() ? B.make(Op::Bitcast, Bits, Value)
                              : B.cast(Value, Bits);
}

const Expr *differsFromIdentity(Builder &B, const Combining &Is,
                                const Expr *Value) {
  return B.binary(Op::Ne, bitsOf(B, Value),
                  bitsOf(B, identityOf(B, Is, Value->Ty)));
}

static const Expr *arithmetic(Builder &B, Op K, const Expr *Old,
                              const Expr *New) {
  const Type *Ty = Old->Ty;
  // A partial result may overflow where the sequential one does not.
  const Type *In =
      Ty->isFloat() ? Ty : B.Types.intType(std::max(Ty->Bits, 32U), false);
  return B.cast(B.binary(K, B.cast(Old, In), B.cast(New, In)), Ty);
}

const Expr *combined(Builder &B, const Combining &Is, const Expr *Old,
                     const Expr *New) {
  const Type *Ty = Old->Ty, *Bool = B.Types.boolType();
  bool Larger = Is.By == Combiner::Max;
  switch (Is.By) {
  case Combiner::Add:
    return arithmetic(B, Op::Add, Old, New);
  case Combiner::Mul:
    return arithmetic(B, Op::Mul, Old, New);
  case Combiner::And:
    return arithmetic(B, Op::And, Old, New);
  case Combiner::Or:
    return arithmetic(B, Op::Or, Old, New);
  case Combiner::Xor:
    return arithmetic(B, Op::Xor, Old, New);
  case Combiner::All:
  case Combiner::Any:
    return B.cast(
        B.binary(Is.By == Combiner::All ? Op::LogicalAnd : Op::LogicalOr,
                 B.cast(Old, Bool), B.cast(New, Bool)),
        Ty);
  default:
    if (Ty->isFloat() && Is.TakesNaN) {
      const Expr *Stays = B.binary(Larger ? Op::Gt : Op::Lt, Old, New);
      if (Is.KeepsNaN)
        Stays = B.binary(Op::LogicalOr, Stays, B.binary(Op::Ne, Old, Old));
      return B.select(Stays, Old, New);
    }
    if (Ty->isFloat() && !Is.KeepsNaN)
      return B.named(Op::Math, Larger ? "fmax" : "fmin", Ty, {Old, New});
    return B.select(B.binary(Larger ? Op::Gt : Op::Lt, New, Old), New, Old);
  }
}

/// The values of a side that tells of restarts. They merge by `|`.
constexpr int64_t HasValue = 1, HasRestarted = -1;

bool isLookedUp(const Stmt &Key, const Stmt &Next) {
  return Key.Reduces.startsSelection() && Next.Reduces.continuesSelection() &&
         anyExpr(Key.target(),
                 [&](const Expr *E) { return sameExpr(E, Next.target()); });
}

Fold::Fold(Builder &B, const Stmt &First, size_t Offset)
    : Clauses{First}, B(B), Offset(Offset) {
  const Type *Ty = First.target()->Ty;
  if (hasScale(First.Reduces.By, Ty))
    Has = Side::Scale;
  else if (First.Reduces.TakesNaN && Ty->isFloat())
    Has = Side::Restart;
  else if (given() || First.K == Stmt::LastValue)
    Has = Side::Position;
}

const Expr *Fold::given() const {
  return first().Operands.size() > 2 ? first().operand(2) : nullptr;
}

Fold::Slots Fold::in(const Slots &All) const {
  return Slots(
      ArrayRef(All).slice(Offset, Clauses.size() + (Has != Side::None)));
}

Fold::Slots Fold::identity() const {
  Slots All = map_to_vector(Clauses, [&](const Stmt &S) {
    return identityOf(B, S.Reduces, S.target()->Ty);
  });
  // A side as wide as its value needs no shuffle in a vector.
  unsigned Bits = Has == Side::Restart ? std::min(All[0]->Ty->Bits, 64U) : 64;
  if (Has != Side::None)
    All.push_back(B.zero(B.Types.intType(Bits, true)));
  return All;
}

Fold::Slots Fold::own(const Expr *Position) const {
  Slots All = map_to_vector(
      Clauses, [&](const Stmt &S) { return B.share("more", S.operand(1)); });
  if (Has == Side::Position) {
    All.push_back(B.binary(Op::Add, Position, B.i64(1)));
  } else if (Has == Side::Scale) {
    All.push_back(given() ? given() : B.i64(0));
  } else if (Has == Side::Restart) {
    All.push_back(B.hold("state", stateOf(All[0])));
  }
  return All;
}

const Expr *Fold::stateOf(const Expr *Copy) const {
  const Type *Ty = identity().back()->Ty;
  return B.select(first().Operands.size() > 3 ? first().operand(3)
                                              : B.binary(Op::Ne, Copy, Copy),
                  B.integer(Ty, HasRestarted),
                  given() ? B.cast(given(), Ty) : B.integer(Ty, HasValue));
}

const Expr *Fold::hasRestarted(const Expr *State) const {
  return B.binary(Op::Lt, State, B.zero(State->Ty));
}

Fold::Slots Fold::combine(Builder::Exprs Old, Builder::Exprs New) const {
  Function *Times = first().Callee;
  if (!Times)
    return {combined(B, first().Reduces, Old[0], New[0])};
  const Expr *Product =
      B.hold("product",
             B.call(Times, {B.aggregate(Times->Result, Old.take_front(2)),
                            B.aggregate(Times->Result, New.take_front(2))}));
  return {B.field(Product, 0), B.field(Product, 1)};
}

/// Whether one winner of a selection replaces another.
const Expr *Fold::wins(const Slots &New, const Slots &Old, bool IsNext) const {
  Combiner By = first().Reduces.By;
  bool LastWins = By == Combiner::LastMin || By == Combiner::LastMax;
  const Expr *Wins =
      IsNext ? B.boolean(LastWins)
             : B.binary(LastWins ? Op::Gt : Op::Lt, New.back(), Old.back());
  for (size_t K : reverse(seq(Clauses.size()))) {
    By = Clauses[K].Reduces.By;
    if (By == Combiner::Companion)
      continue;
    const Type *Ty = New[K]->Ty->isBool() ? B.Types.i32() : New[K]->Ty;
    const Expr *Low = B.cast(New[K], Ty), *High = B.cast(Old[K], Ty);
    if (is_contained({Combiner::FirstMax, Combiner::LastMax, Combiner::ThenMax},
                     By))
      std::swap(Low, High);
    Wins = Wins->isLiteral()
               ? B.binary(LastWins ? Op::Le : Op::Lt, Low, High)
               : B.binary(Op::LogicalOr, B.binary(Op::Lt, Low, High),
                          B.binary(Op::LogicalAnd, B.binary(Op::Eq, Low, High),
                                   Wins));
  }
  return B.binary(
      Op::LogicalAnd, IsNext ? given() : B.cast(New.back(), B.Types.boolType()),
      B.binary(Op::LogicalOr, B.binary(Op::Eq, Old.back(), B.i64(0)), Wins));
}

void Fold::multiply(const Slots &Into, const Slots &From) const {
  Slots Factors;
  for (const Slots *Each : {&Into, &From})
    for (const Expr *Part : drop_end(*Each))
      Factors.push_back(B.hold("factor", Part));
  Builder::Exprs Old = ArrayRef(Factors).take_front(Clauses.size()),
                 New = ArrayRef(Factors).take_back(Clauses.size());
  B.emitIf(isFarFromOne(B, Factors), B.collect([&] {
    rescale(B, Old, Into.back());
    rescale(B, New, Into.back());
  }));
  for (auto [Place, Value] : zip(Into, combine(Old, New)))
    B.assign(Place, Value);
  if (From.back()->asInt() != 0)
    B.assign(Into.back(), B.binary(Op::Add, Into.back(), From.back()));
}

void Fold::mergeUnlessNaN(const Slots &Into, const Slots &From) const {
  const Expr *Old = B.share("so_far", Into[0]);
  B.assign(Into[0], combine(Old, From).front());
  B.assign(Into[1], B.binary(Op::Or, Into[1], From[1]));
}

void Fold::merge(const Slots &Into, const Slots &From, bool IsNext) const {
  // Having both values at hand lets a vector choose without a branch.
  auto Share = [&](StringRef Name, Builder::Exprs Places) {
    return map_to_vector(Places,
                         [&](const Expr *E) { return B.share(Name, E); });
  };
  if (first().Reduces.selects()) {
    Block Offer = B.collect([&] {
      Slots Old = Share("so_far", Into), New = Share("more", From);
      B.emitIf(wins(New, Old, IsNext), B.collect([&] {
        for (auto [Place, Value] : zip(Into, New))
          B.assign(Place, Value);
      }));
    });
    const Type *Key = Into[0]->Ty;
    if (!IsNext || Key->isPointer() || Key->isBool())
      return B.emit(std::move(Offer));
    // Soon hardly any candidate comes near.
    bool Larger = is_contained({Combiner::FirstMax, Combiner::LastMax},
                               first().Reduces.By);
    return B.emitIf(
        B.negation(B.binary(Larger ? Op::Gt : Op::Lt, Into[0], From[0])),
        std::move(Offer));
  }
  if (Has == Side::Restart) {
    Slots Old = Share("so_far", Into), New = Share("more", From);
    const Expr *Extreme = B.select(B.cast(New[1], B.Types.boolType()),
                                   combine(Old, New).front(), Old[0]);
    B.assign(Into[0], B.select(hasRestarted(New[1]), New[0], Extreme));
    return B.assign(Into[1], B.binary(Op::Or, Old[1], New[1]));
  }
  if (Has == Side::Scale)
    return multiply(Into, From);
  bool IsReduced = first().K == Stmt::Reduce;
  if (IsReduced) {
    Slots Old = Share("so_far", ArrayRef(Into).take_front(Clauses.size()));
    Slots New = Share("more", ArrayRef(From).take_front(Clauses.size()));
    for (auto [Place, Value] : zip(Into, combine(Old, New)))
      B.assign(Place, Value);
  }
  if (Has != Side::Position)
    return;
  Block Keep = B.collect([&] {
    for (auto [Place, Value] : drop_begin(zip(Into, From), IsReduced))
      B.assign(Place, Value);
  });
  if (const Expr *Later = IsNext ? given() : B.binary(Op::Gt, From[1], Into[1]))
    B.emitIf(Later, std::move(Keep));
  else
    B.emit(std::move(Keep));
}

const Expr *Fold::isChanged(const Slots &Total) const {
  if (Has == Side::Position || Has == Side::Restart)
    return B.cast(Total.back(), B.Types.boolType());
  const Expr *Changed = nullptr;
  auto Add = [&](const Expr *Test) { Changed = either(B, Changed, Test); };
  for (auto [Value, Identity] : zip(Total, identity()))
    Add(Identity->K == Op::Float && Identity->asFloat().isNaN()
            ? B.binary(Op::Eq, Value, Value)
            : B.binary(Op::Ne, Value, Identity));
  if (const Type *Ty = Total[0]->Ty;
      Ty->isFloat() && first().Reduces.By == Combiner::Add)
    Add(B.binary(
        Op::Gt,
        B.named(Op::Math, "copysign", Ty, {B.cast(B.i64(1), Ty), Total[0]}),
        B.zero(Ty)));
  return Changed;
}

void Fold::finish(const Slots &Total) const {
  if (first().Reduces.Deferred) {
    SaveAndRestore At(B.Loc, first().Loc);
    return B.evaluate(
        B.atomic({Combiner::Add}, B.addressOf(first().target()), Total[0]));
  }
  Slots Objects =
      map_to_vector(Clauses, [](const Stmt &S) { return S.target(); });
  Slots Values = Total;
  if (Has == Side::Scale || Has == Side::Restart) {
    // The object counts as a partial result that comes before all others.
    Values = map_to_vector(Objects,
                           [&](const Expr *E) { return B.hold("whole", E); });
    Values.push_back(B.hold("side", identity().back()));
    merge(Values, Total, /*IsNext=*/false);
  } else if (first().K == Stmt::Reduce && !first().Reduces.selects()) {
    Values = combine(Objects, Total);
  }
  bool Skips = Clauses.size() > 1 && isLookedUp(first(), Clauses[1]);
  for (auto [Object, Value] : drop_begin(zip(Objects, Values), Skips))
    B.assign(Object,
             Has == Side::Scale ? unscaled(B, Value, Values.back()) : Value);
}

} // namespace offloadcc
