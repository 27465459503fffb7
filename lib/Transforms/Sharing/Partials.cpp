#include "Partials.h"
#include "Sharing.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

const Expr *identityOf(Builder &B, const Stmt &Clause) {
  const Type *Ty = Clause.target()->Ty;
  const Combining &Is = Clause.Reduces;
  bool Largest = Is.By == Combiner::Min;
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
    if (Ty->isFloat())
      return B.real(Ty, Is.KeepsNaN || Is.TakesNaN
                            ? APFloat::getInf(semanticsOf(Ty), !Largest)
                            : APFloat::getQNaN(semanticsOf(Ty)));
    return B.integer(Ty, Largest ? APSInt::getMaxValue(Ty->Bits, !Ty->Signed)
                                 : APSInt::getMinValue(Ty->Bits, !Ty->Signed));
  default:
    return B.zero(Ty);
  }
}

std::string fieldName(const Expr *Place, ArrayRef<Field> Fields) {
  std::string Name;
  for (char C : nameOf(Place))
    if (C != ']')
      Name += isAlnum(C) ? C : '_';
  if (!isAlpha(Name.front()))
    Name.insert(0, "shared");
  return any_of(Fields,
                [&](const Field &F) {
                  return StringRef(F.Name).starts_with(Name);
                })
             ? Name + "_" + std::to_string(Fields.size())
             : Name;
}

Partials::Partials(Builder &B, Statements Body, bool LastIsKnown) : B(B) {
  Part *Latest = nullptr;
  forEachStmt(Body, [&](const Stmt &S) {
    if (!S.has(NodeInfo::Clause))
      return;
    if (S.K == Stmt::Guard)
      return Latest->Guards.push_back(S);
    Part New{S, {}, Fields.size()};
    New.Stamped = New.written() || !New.isReduced();
    if (!New.isReduced() && !New.written() && LastIsKnown) {
      Latest = &Stored.emplace_back(New);
      return;
    }
    if (S.Reduces.By == Combiner::ImaginaryOfProduct)
      ++Folded.back().Count;
    else
      Folded.push_back(New);
    Latest = &Folded.back();
    std::string Name = fieldName(S.target(), Fields);
    Fields.push_back({Name, S.target()->Ty, 0});
    Places.push_back(S.target());
    Owns.push_back(S.operand(1));
    Identities.push_back(identityOf(B, S));
    if (!New.Stamped)
      return;
    Fields.push_back({Name + "_position", B.Types.i64(), 0});
    Places.push_back(nullptr);
    Owns.push_back(nullptr);
    Identities.push_back(B.i64(0));
  });
}

const Type *Partials::type(const Twine &Name, uint64_t Count) const {
  std::vector<Field> Own = Fields;
  for (Field &F : Own)
    F.Ty = Count ? B.Types.array(F.Ty, Count) : F.Ty;
  return B.Types.naturalRecord(Name.str(), Own);
}

Partials::Slots Partials::slots(const Expr *Record, const Expr *I) const {
  Slots All;
  for (size_t F = 0; F < Fields.size(); ++F)
    All.push_back(I ? B.index(B.field(Record, F), I) : B.field(Record, F));
  return All;
}

Partials::Slots Partials::declare(const Type *Record) const {
  Variable *V = B.variable("partial", Record);
  B.declare(V);
  reset(slots(B.use(V)));
  return slots(B.use(V));
}

void Partials::reset(const Slots &Into) const { copy(Into, Identities); }

void Partials::copy(const Slots &Into, const Slots &From) const {
  for (auto [Place, Value] : zip(Into, From))
    B.assign(Place, Value);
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

Partials::Slots Partials::combine(const Stmt &Clause, Builder::Exprs Old,
                                  Builder::Exprs New) const {
  if (!Clause.Callee)
    return {combined(B, Clause.Reduces, Old[0], New[0])};
  const Type *Ty = Clause.Callee->Result;
  const Expr *Product =
      B.hold("product", B.call(Clause.Callee,
                               {B.aggregate(Ty, Old), B.aggregate(Ty, New)}));
  return {B.field(Product, 0), B.field(Product, 1)};
}

void Partials::accumulate(const Part &P, const Slots &Into,
                          const Slots &From) const {
  // Having both values at hand lets a vector choose without a branch.
  Slots Old, New;
  for (size_t I = P.First; I < P.First + P.Count; ++I) {
    Old.push_back(B.share("so_far", Into[I]));
    New.push_back(B.share("more", From[I]));
  }
  // What a NaN did to the values before it cannot be told from partial
  // results, so it stays in sight.
  Stmt S = P.Clause;
  S.Reduces.KeepsNaN |= S.Reduces.TakesNaN;
  copy(Slots(ArrayRef(Into).slice(P.First, P.Count)), combine(S, Old, New));
}

void Partials::keep(const Part &P, const Slots &Into, const Expr *Condition,
                    const Expr *Value, const Expr *Stamp) const {
  Block Keep = B.collect([&] {
    if (!P.isReduced())
      B.assign(Into[P.First], Value);
    B.assign(Into[P.First + 1], Stamp);
  });
  if (Condition)
    B.emitIf(Condition, std::move(Keep));
  else
    B.emit(std::move(Keep));
}

void Partials::merge(const Slots &Into, const Slots &From) const {
  for (const Part &P : Folded) {
    if (P.isReduced())
      accumulate(P, Into, From);
    if (size_t Stamp = P.First + 1; P.Stamped)
      keep(P, Into, B.binary(Op::Gt, From[Stamp], Into[Stamp]), From[P.First],
           From[Stamp]);
  }
}

void Partials::endIteration(const Slots &Into, const Expr *Position,
                            const Expr *Last) const {
  for (const Part &P : Folded) {
    if (P.isReduced())
      accumulate(P, Into, Owns);
    if (P.Stamped)
      keep(P, Into, P.written(), P.Clause.operand(1),
           B.binary(Op::Add, Position, B.i64(1)));
  }
  if (!Stored.empty())
    B.emitIf(B.binary(Op::Eq, Position, Last), B.collect([&] {
      for (const Part &P : Stored) {
        checkGuards(P);
        B.assign(P.Clause.target(), P.Clause.operand(1));
      }
    }));
}

void Partials::lowerClauses(Block &Body, const Slots &Into,
                            const Expr *Position, const Expr *Last) const {
  SaveAndRestore At(B.Loc);
  bool IsFirst = true;
  expand(B, Body, [&](Stmt S) {
    if (!S.has(NodeInfo::Clause))
      B.emit(std::move(S));
    else if (std::exchange(IsFirst, false))
      endIteration(Into, Position, Last);
  });
}

const Expr *Partials::isChanged(const Stmt &Clause,
                                Builder::Exprs Total) const {
  const Expr *Value = Total[0], *Identity = identityOf(B, Clause);
  const Type *Ty = Value->Ty;
  const Expr *Differs = B.binary(Op::Ne, Value, Identity);
  if (Clause.Callee)
    return B.binary(Op::LogicalOr, Differs,
                    B.binary(Op::Ne, Total[1], B.zero(Ty)));
  if (Ty->isFloat() && Identity->asFloat().isNaN())
    return B.binary(Op::Eq, Value, Value);
  if (!Ty->isFloat() || Clause.Reduces.By != Combiner::Add)
    return Differs;
  const Expr *Sign =
      B.named(Op::Math, "copysign", Ty, {B.cast(B.i64(1), Ty), Value});
  return B.binary(Op::LogicalOr, Differs, B.binary(Op::Gt, Sign, B.zero(Ty)));
}

void Partials::checkGuards(const Part &P) const {
  for (const Stmt &Guard : P.Guards)
    B.emitIf(Guard.operand(0),
             B.collect([&] { B.emitText(Stmt::Fail, Guard.Text); }));
}

void Partials::finish(const Slots &Total) const {
  for (const Part &P : Folded) {
    Slots Objects(ArrayRef(Places).slice(P.First, P.Count));
    Slots New(ArrayRef(Total).slice(P.First, P.Count));
    B.emitIf(P.Stamped ? B.cast(Total[P.First + 1], B.Types.boolType())
                       : isChanged(P.Clause, New),
             B.collect([&] {
               checkGuards(P);
               copy(Objects,
                    P.isReduced() ? combine(P.Clause, Objects, New) : New);
             }));
  }
}

} // namespace offloadcc
