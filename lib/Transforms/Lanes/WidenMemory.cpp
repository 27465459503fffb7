#include "Widener.h"
#include "llvm/ADT/ScopeExit.h"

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

Widener::Access Widener::evenAccess(const Expr *First, int64_t Stride) {
  if (std::cmp_equal(Stride, First->Ty->Size))
    return {"", {B.addressOf(First)}};
  return {"_strided", {B.addressOf(First), B.i64(Stride)}};
}

const Expr *Widener::withoutSubscript(const Expr *Place, Access &Found) {
  if (Place->Operands.empty())
    return nullptr;
  const Expr *Whole = Place->operand(0);
  auto Take = [&](const Expr *Subscript) {
    // A narrow one takes fewer registers.
    if (Subscript->K == Op::Cast && Subscript->operand(0)->Ty->isInt())
      if (Subscript->operand(0)->Ty->Bits < Subscript->Ty->Bits)
        Subscript = Subscript->operand(0);
    Found.Operands = {B.i64(static_cast<int64_t>(Place->Ty->Size)),
                      lanes(Subscript)};
  };
  if (Place->K == Op::Deref) {
    if (Whole->K != Op::Offset || !Whole->operand(0)->Ty->Lanes.isUniform())
      return nullptr;
    Take(Whole->operand(1));
    return B.deref(value(Whole->operand(0)));
  }
  if (Place->K == Op::Index && varies(Place->operand(1)->Ty)) {
    if (!Facts.addressShape(Whole).isUniform())
      return nullptr;
    Take(Place->operand(1));
    return B.member(place(Whole), 0);
  }
  if (Place->K == Op::Index && !Place->operand(1)->Ty->Lanes.isUniform())
    return nullptr;
  const Expr *Base = withoutSubscript(Whole, Found);
  return !Base                   ? nullptr
         : Place->K == Op::Field ? B.field(Base, Place->Member)
                                 : B.index(Base, value(Place->operand(1)));
}

Widener::Access Widener::unevenAccess(const Expr *Place) {
  Access A{"_indexed"};
  const Expr *Base = withoutSubscript(Place, A);
  if (!Base)
    return {"_scattered", {addresses(Place)}};
  A.Operands.insert(A.Operands.begin(), B.addressOf(Base));
  return A;
}

/// It is `r.array[r.index]`, where `r` has separate arrays.
bool Widener::isOwnElement(const Expr *Place) const {
  if (!IsForLoop || Place->K != Op::Deref || Place->Ty->isBool() ||
      Place->operand(0)->K != Op::Offset ||
      !std::cmp_equal(Facts.addressShape(Place).Stride, Place->Ty->Size))
    return false;
  const Expr *Array = Place->operand(0)->operand(0),
             *Index = Place->operand(0)->operand(1);
  return Array->K == Op::Field && Index->K == Op::Field &&
         Array->operand(0)->Ty->Fields[Array->Member].Separate &&
         Array->Ty->Lanes.isUniform() &&
         sameExpr(Array->operand(0), Index->operand(0));
}

const Expr *Widener::load(Access A, const Expr *Place) {
  // A spilled variable has room for its inactive lanes too.
  if (mask() && !isOwnElement(Place) &&
      (!holderOf(Place) || Facts.addressShape(Place).K == Shape::Varying)) {
    A.Kind += "_masked";
    A.Operands.push_back(mask());
  }
  return typed(Intrinsic::Load,
               vectorOf(Place->Ty->isBool() ? Types.byte() : Place->Ty),
               A.Operands, A.Kind);
}

const Expr *Widener::startOfReversed(const Expr *First, int64_t Stride) {
  return !mask() && Lanes % 4 == 0 && std::cmp_equal(-Stride, First->Ty->Size)
             ? B.offset(B.addressOf(First), B.i64(1 - int64_t{Lanes}))
             : nullptr;
}

const Expr *Widener::loadEvenly(const Expr *Place, const Expr *First,
                                int64_t Stride) {
  if (Stride == 0 && !Place->Ty->isBool())
    return splat(First, vectorOf(Place->Ty));
  if (const Expr *Start = startOfReversed(First, Stride)) {
    const Expr *Loaded = load({"", {Start}}, Place);
    return B.intrinsic(Intrinsic::Reversed, Loaded->Ty,
                       {spelled(Lanes), Loaded});
  }
  if (int64_t Step = shortStep(Place->Ty, Stride)) {
    Forms.Transposed.insert(Place);
    return loadEvery(Place->Ty, B.addressOf(First), Step, 0, 0);
  }
  return load(evenAccess(First, Stride), Place);
}

void Widener::storeEvenly(const Expr *First, int64_t Stride,
                          const Expr *Vector) {
  if (const Expr *Start = startOfReversed(First, Stride))
    return store({"", {Start}}, B.intrinsic(Intrinsic::Reversed, Vector->Ty,
                                            {spelled(Lanes), Vector}));
  store(evenAccess(First, Stride), Vector);
}

const Expr *Widener::load(const Expr *Place) {
  if (Facts.isByField(Place) || Facts.addressShape(Place).isUniform()) {
    const Expr *Stepped = Now->InRegisters.lookup(Place);
    return Stepped ? Stepped : place(Place);
  }
  if (Place->Ty->isAggregate())
    return byMembers(Place);
  const Expr *Loaded = Now->InRegisters.lookup(Place);
  if (Loaded || (Loaded = loadNeighbour(Place))) {
    Forms.Transposed.insert(Place);
    return Loaded;
  }
  if (hasEvenAccess(Place)) {
    Progression P = progressionOfPlace(Place);
    const Expr *Regular = requireRegular(P, Place);
    Loaded = loadEvenly(Place, P.First, P.Stride);
    if (!Regular->isLiteral()) {
      Access Rare = unevenAccess(Place);
      // One load and a shuffle may do, if lanes step through one register.
      if (Rare.Kind == "_indexed" && Place->Ty->Size >= 4 &&
          Loaded->Ty->Size == Options.Bytes &&
          Rare.Operands[1]->asInt() == P.Stride &&
          std::cmp_equal(P.Stride, Place->Ty->Size))
        Rare.Kind = "_near";
      Loaded = B.select(Regular, Loaded, load(Rare, Place));
    }
  } else {
    Loaded = load(unevenAccess(Place), Place);
  }
  return Place->Ty->isBool() ? compare(Op::Ne, Loaded, B.zero(Loaded->Ty))
                             : Loaded;
}

bool Widener::hasEvenAccess(const Expr *Place) const {
  return Facts.addressShape(Place).K != Shape::Varying ||
         (!Now->Rare && strideOfAddress(Place));
}

void Widener::store(Access A, const Expr *Vector) {
  if (mask()) {
    A.Kind += "_masked";
    A.Operands.push_back(mask());
  }
  A.Operands.push_back(Vector);
  B.evaluate(
      B.intrinsic(Intrinsic::Store, Types.voidType(), A.Operands, A.Kind));
}

void Widener::storeScalar(const Expr *Place, const Expr *Value) {
  if (Facts.addressShape(Place).isUniform() && Value->Ty->Lanes.isUniform()) {
    B.assign(place(Place), value(Value));
    return haveStored(Place);
  }
  const Expr *Vector = lanes(Value);
  if (Place->Ty->isBool())
    Vector =
        B.cast(B.make(Op::Negate, MaskType, Vector), vectorOf(Types.byte()));
  const Expr *Own = Now->InRegisters.lookup(Place);
  if (Own)
    B.assign(Own, blend(mask(), Vector, Own));
  if (Own || storeLater(Place, Vector))
    return (void)Forms.Transposed.insert(Place);
  scope_exit Stored([&] { haveStored(Place); });
  if (is_contained(Now->Streamed, Place) && !mask()) {
    B.emit(Stmt::Evaluate, B.intrinsic(Intrinsic::Stream, Types.voidType(),
                                       {B.addressOf(place(Place)),
                                        B.use(Now->Streams), Vector}));
    return;
  }
  // A masked store is slow on some CPUs, and so is the next load.
  if (mask() && isOwnElement(Place)) {
    const Expr *Start = B.addressOf(place(Place));
    // LLVM would make such a store of it again, if it saw the load.
    const Expr *Old =
        B.intrinsic(Intrinsic::Mask, Vector->Ty, load({"", {Start}}, Place));
    return B.evaluate(B.intrinsic(Intrinsic::Store, Types.voidType(),
                                  {Start, blend(mask(), Vector, Old)}));
  }
  if (!hasEvenAccess(Place))
    return store(unevenAccess(Place), Vector);
  // Lanes are stored in order, so with a stride of zero the last one stays.
  Progression P = progressionOfPlace(Place);
  auto Evenly = [&] { storeEvenly(P.First, P.Stride, Vector); };
  const Expr *Regular = requireRegular(P, Place);
  if (Regular->isLiteral())
    return Evenly();
  Vector = B.share("stored", Vector);
  B.emitIf(Regular, B.collect(Evenly),
           B.collect([&] { store(unevenAccess(Place), Vector); }));
}

void Widener::storeMembers(const Expr *Place, const Expr *Value, bool Masked) {
  if (!Place->Ty->isAggregate()) {
    if (Facts.isByField(Place))
      B.assign(place(Place),
               blend(Masked ? mask() : nullptr, kept(Value), place(Place)));
    else
      storeScalar(Place, Value);
    return;
  }
  uint64_t Count = Place->Ty->members(), Listed = Count;
  if (Place->Ty->isArray() &&
      (Value->K == Op::Zero || Value->K == Op::Aggregate))
    Listed = Value->Operands.size();
  for (uint64_t I = 0; I < Listed; ++I)
    if (!Place->Ty->Union || Value->K == Op::Zero || I == Value->Member)
      storeMembers(B.member(Place, I), part(Value, I), Masked);
  if (Listed == Count)
    return;
  storeWaiting();
  Now->MayDecline &= Facts.isByField(Place);
  B.emitCountedLoop(Listed, Count, [&](const Expr *I) {
    Now->Variables[I->Var] = I->Var;
    storeMembers(B.index(Place, I), B.make(Op::Zero, Value->Ty->Element),
                 Masked);
  });
}

void Widener::store(const Expr *Place, const Expr *Value, bool Masked) {
  if (Facts.isByField(Place) && !(Masked && mask())) {
    const Expr *New = kept(Value);
    B.assign(place(Place), New);
    return;
  }
  // Neither the value nor the place may change as the members are stored.
  if (Place->Ty->isAggregate() && Value->K != Op::Zero &&
      !holdsUnion(Value->Ty))
    Value = held(Value);
  if (Place->Ty->isAggregate() && !Facts.isByField(Place) &&
      Place->K != Op::Variable &&
      (Now->Cells.empty() || !Now->Near->locate(Place))) {
    const Type *Pointer =
        Types.pointer(Place->Ty, Space::Outer, Facts.addressShape(Place));
    Place = B.make(Op::Deref, Place->Ty,
                   held(B.make(Op::AddressOf, Pointer, Place)));
  }
  storeMembers(Place, Value, Masked);
}

} // namespace offloadcc
