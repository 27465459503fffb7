#include "Partials.h"
#include "PlaceNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

const Expr *identityOf(Builder &B, const SharedScalar &S) {
  const Type *Ty = S.Place->Ty;
  bool Largest = S.Is.By == Combiner::Min;
  switch (S.Is.By) {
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
      return B.real(Ty, S.Is.KeepsNaN || S.Is.TakesNaN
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

Partials::Partials(Builder &B, std::vector<SharedScalar> Scalars,
                   bool LastIsKnown)
    : B(B) {
  for (const SharedScalar &S : Scalars) {
    if (S.Is.isFree() && LastIsKnown) {
      Stored.push_back(S);
      continue;
    }
    bool Stamped = S.Written || !S.isReduced();
    if (S.Is.By == Combiner::ImaginaryOfProduct)
      ++Folded.back().Count;
    else
      Folded.push_back({S, Fields.size(), 1, Stamped});
    std::string Name = fieldName(S.Place, Fields);
    Fields.push_back({Name, S.Place->Ty, 0});
    Places.push_back(S.Place);
    Owns.push_back(S.Own);
    Identities.push_back(identityOf(B, S));
    if (!Stamped)
      continue;
    Fields.push_back({Name + "_position", B.Types.i64(), 0});
    Places.push_back(nullptr);
    Owns.push_back(nullptr);
    Identities.push_back(B.i64(0));
  }
}

bool Partials::rounds() const {
  return any_of(Folded, [](const Part &P) {
    return P.S.isReduced() && P.S.Place->Ty->isFloat();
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

static const Expr *combined(Builder &B, const Form &Is, const Expr *Old,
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

Partials::Slots Partials::combine(const SharedScalar &S, Builder::Exprs Old,
                                  Builder::Exprs New) const {
  if (!S.Multiply)
    return {combined(B, S.Is, Old[0], New[0])};
  const Type *Ty = S.Multiply->Result;
  const Expr *Product =
      B.hold("product",
             B.call(S.Multiply, {B.aggregate(Ty, Old), B.aggregate(Ty, New)}));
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
  SharedScalar S = P.S;
  S.Is.KeepsNaN |= S.Is.TakesNaN;
  copy(Slots(ArrayRef(Into).slice(P.First, P.Count)), combine(S, Old, New));
}

void Partials::keep(const Part &P, const Slots &Into, const Expr *Condition,
                    const Expr *Value, const Expr *Stamp) const {
  Block Keep = B.collect([&] {
    if (!P.S.isReduced())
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
    if (P.S.isReduced())
      accumulate(P, Into, From);
    if (size_t Stamp = P.First + 1; P.Stamped)
      keep(P, Into, B.binary(Op::Gt, From[Stamp], Into[Stamp]), From[P.First],
           From[Stamp]);
  }
}

void Partials::endIteration(const Slots &Into, const Expr *Position,
                            const Expr *Last) const {
  for (const Part &P : Folded) {
    if (P.S.isReduced())
      accumulate(P, Into, Owns);
    if (P.Stamped)
      keep(P, Into, P.S.Written, P.S.Own,
           B.binary(Op::Add, Position, B.i64(1)));
  }
  if (!Stored.empty())
    B.emitIf(B.binary(Op::Eq, Position, Last), B.collect([&] {
      for (const SharedScalar &S : Stored) {
        checkClashes(S);
        B.assign(S.Place, S.Own);
      }
    }));
}

const Expr *Partials::isChanged(const SharedScalar &S,
                                Builder::Exprs Total) const {
  const Expr *Value = Total[0], *Identity = identityOf(B, S);
  const Type *Ty = Value->Ty;
  const Expr *Differs = B.binary(Op::Ne, Value, Identity);
  if (S.Multiply)
    return B.binary(Op::LogicalOr, Differs,
                    B.binary(Op::Ne, Total[1], B.zero(Ty)));
  if (Ty->isFloat() && Identity->asFloat().isNaN())
    return B.binary(Op::Eq, Value, Value);
  if (!Ty->isFloat() || S.Is.By != Combiner::Add)
    return Differs;
  const Expr *Sign =
      B.named(Op::Math, "copysign", Ty, {B.cast(B.i64(1), Ty), Value});
  return B.binary(Op::LogicalOr, Differs, B.binary(Op::Gt, Sign, B.zero(Ty)));
}

void Partials::checkClashes(const SharedScalar &S) const {
  for (const Expr *Same : S.Clashes) {
    B.emitIf(Same, B.collect([&] {
      B.emitText(
          Stmt::Fail,
          S.Loc.str() + ": '" + nameOf(S.Place) +
              (S.isReduced()
                   ? "' carries a value from one iteration of the map to "
                     "another"
                   : "' cannot be private to each iteration of the map") +
              ", since the map also reaches it by another way");
    }));
  }
}

void Partials::finish(const Slots &Total) const {
  for (const Part &P : Folded) {
    Slots Objects(ArrayRef(Places).slice(P.First, P.Count));
    Slots New(ArrayRef(Total).slice(P.First, P.Count));
    B.emitIf(P.Stamped ? B.cast(Total[P.First + 1], B.Types.boolType())
                       : isChanged(P.S, New),
             B.collect([&] {
               checkClashes(P.S);
               copy(Objects,
                    P.S.isReduced() ? combine(P.S, Objects, New) : New);
             }));
  }
}

} // namespace offloadcc
