#include "Widener.h"

using namespace llvm;

namespace offloadcc {

const Expr *Widener::place(const Expr *E) {
  switch (E->K) {
  case Op::Variable: {
    const Expr *Whole = B.use(Now->Variables.at(E->Var));
    return Facts.Spilled.contains(E->Var) ? B.member(Whole, 0) : Whole;
  }
  case Op::Global:
    return B.use(E->Object);
  case Op::Deref:
    return B.deref(value(E->operand(0)));
  case Op::Field:
    return B.field(place(E->operand(0)), E->Member);
  default:
    return B.index(place(E->operand(0)), value(E->operand(1)));
  }
}

const Expr *Widener::addresses(const Expr *Place) {
  if (Shape S = Facts.addressShape(Place); S.K != Shape::Varying)
    return ramp(B.addressOf(place(Place)), S.Stride);
  if (Place->K == Op::Variable)
    return ramp(B.addressOf(place(Place)),
                static_cast<int64_t>(Place->Ty->Size));
  const Expr *Whole = Place->operand(0);
  if (Place->K == Op::Deref)
    return lanes(Whole);
  const Type *Words = vectorOf(Types.u64());
  const Expr *Bytes =
      Place->K == Op::Field
          ? constant(Words, static_cast<int64_t>(
                                Whole->Ty->Fields[Place->Member].Offset))
          : B.binary(Op::Mul, B.cast(lanes(Place->operand(1)), Words),
                     constant(Words, static_cast<int64_t>(Place->Ty->Size)));
  return B.binary(Op::Add, addresses(Whole), Bytes);
}

namespace {
/// How the lanes of a scalar place lie in memory: the stem of a macro's name,
/// and its leading arguments.
struct Access {
  std::string Kind;
  SmallVector<const Expr *> Operands;
};
} // namespace

static Access accessOf(Builder &B, Shape Address, const Type *Scalar,
                       function_ref<const Expr *()> First,
                       function_ref<const Expr *()> All) {
  if (Address.K == Shape::Varying)
    return {"_scattered", {All()}};
  if (std::cmp_equal(Address.Stride, Scalar->Size))
    return {"", {B.addressOf(First())}};
  return {"_strided", {B.addressOf(First()), B.i64(Address.Stride)}};
}

const Expr *Widener::load(const Expr *Place) {
  if (Facts.isByField(Place) || Facts.addressShape(Place).isUniform())
    return place(Place);
  if (Place->Ty->isAggregate())
    return byMembers(Place);
  const Type *Stored = vectorOf(Place->Ty->isBool() ? Types.byte() : Place->Ty);
  Access A = accessOf(
      B, Facts.addressShape(Place), Place->Ty, [&] { return place(Place); },
      [&] { return addresses(Place); });
  // A spilled variable has room for its inactive lanes too.
  if (mask() && (!holderOf(Place) || A.Kind == "_scattered")) {
    A.Kind += "_masked";
    A.Operands.push_back(mask());
  }
  const Expr *Loaded = typedMacro("load" + A.Kind, Stored, A.Operands);
  return Place->Ty->isBool() ? compare(Op::Ne, Loaded, B.zero(Stored)) : Loaded;
}

void Widener::storeScalar(const Expr *Place, const Expr *Value) {
  Shape Address = Facts.addressShape(Place);
  if (Address.isUniform() && Value->Ty->Lanes.isUniform()) {
    B.assign(place(Place), value(Value));
    return;
  }
  const Expr *Vector = lanes(Value);
  if (Place->Ty->isBool())
    Vector =
        B.cast(B.make(Op::Negate, MaskType, Vector), vectorOf(Types.byte()));
  // Lanes are stored in order, so with a stride of zero the last one stays.
  Access A = accessOf(
      B, Address, Place->Ty, [&] { return place(Place); },
      [&] { return addresses(Place); });
  if (mask()) {
    A.Kind += "_masked";
    A.Operands.push_back(mask());
  }
  A.Operands.push_back(Vector);
  B.emit(Stmt::Evaluate, macro("store" + A.Kind, Types.voidType(), A.Operands));
}

void Widener::storeMembers(const Expr *Place, const Expr *Value, bool Masked) {
  if (!Place->Ty->isAggregate()) {
    if (Facts.isByField(Place))
      B.assign(place(Place),
               blend(Masked ? mask() : nullptr, value(Value), place(Place)));
    else
      storeScalar(Place, Value);
    return;
  }
  uint64_t Count = memberCount(Place->Ty), Listed = Count;
  if (Place->Ty->isArray() &&
      (Value->K == Op::Zero || Value->K == Op::Aggregate))
    Listed = Value->Operands.size();
  for (uint64_t I = 0; I < Listed; ++I)
    if (!Place->Ty->Union || Value->K == Op::Zero || I == Value->Member)
      storeMembers(B.member(Place, I), part(Value, I), Masked);
  if (Listed < Count)
    B.emitCountedLoop(Listed, Count, [&](const Expr *I) {
      Now->Variables[I->Var] = I->Var;
      storeMembers(B.index(Place, I), B.make(Op::Zero, Value->Ty->Element),
                   Masked);
    });
}

void Widener::store(const Expr *Place, const Expr *Value, bool Masked) {
  if (Facts.isByField(Place) && !(Masked && mask())) {
    const Expr *New = value(Value);
    B.assign(place(Place), New);
    return;
  }
  // Neither the value nor the place may change as the members are stored.
  if (Place->Ty->isAggregate() && Value->K != Op::Zero &&
      !holdsUnion(Value->Ty))
    Value = held(Value);
  if (Place->Ty->isAggregate() && !Facts.isByField(Place) &&
      Place->K != Op::Variable) {
    const Type *Pointer =
        Types.pointer(Place->Ty, Space::Outer, Facts.addressShape(Place));
    Place = B.make(Op::Deref, Place->Ty,
                   held(B.make(Op::AddressOf, Pointer, Place)));
  }
  storeMembers(Place, Value, Masked);
}

const Expr *Widener::atomicAdd(const Expr *E) {
  const Expr *Pointers = B.hold("targets", lanes(E->operand(0)));
  const Expr *Amounts = B.hold("amounts", lanes(E->operand(1)));
  const Expr *Old = B.hold("old", B.zero(Amounts->Ty));
  forEachLane(/*ActiveOnly=*/true, [&](const Expr *Lane) {
    B.assign(B.index(Old, Lane), B.remake(E, E->Ty->Plain,
                                          {B.cast(B.index(Pointers, Lane),
                                                  E->operand(0)->Ty->Plain),
                                           B.index(Amounts, Lane)}));
  });
  return Old;
}

} // namespace offloadcc
