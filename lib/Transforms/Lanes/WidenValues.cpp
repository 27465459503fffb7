#include "Widener.h"
#include "offloadcc/IR/Math.h"

using namespace llvm;

namespace offloadcc {

Widener::Widener(Module &M, const ShapeFacts &Facts, unsigned Lanes,
                 unsigned MaskBits, const VectorOptions &Options,
                 MathSites &InLibrary)
    : B(M), Types(M.Types), Facts(Facts), Lanes(Lanes),
      MaskType(Types.vector(Types.intType(MaskBits, true), Lanes)),
      Options(Options), InLibrary(InLibrary) {}

const Type *Widener::vectorOf(const Type *Scalar) {
  return Scalar->isBool()
             ? MaskType
             : Types.vector(Scalar->isPointer() ? Types.u64() : Scalar->Plain,
                            Lanes);
}

const Type *Widener::type(const Type *Shaped) {
  if (Shaped->isArray())
    return Types.array(type(Shaped->Element), Shaped->Count);
  if (Shaped->isPointerTo(Space::Private))
    return Types.pointer(type(Shaped->Element));
  if (!Shaped->isRecord())
    return varies(Shaped) ? vectorOf(Shaped) : Shaped->Plain;
  if (const Type *Known = Widened.lookup(Shaped))
    return Known;
  std::vector<Field> Fields = Shaped->Fields;
  bool Differs = false;
  for (Field &F : Fields) {
    const Type *Plain = F.Ty->Plain;
    F.Ty = type(F.Ty);
    Differs |= F.Ty != Plain;
  }
  return Widened[Shaped] =
             Differs ? Types.naturalRecord(
                           Shaped->Name + "_x" + std::to_string(Lanes), Fields)
                     : Shaped->Plain;
}

const Expr *Widener::typed(Intrinsic Id, const Type *Result,
                           Builder::Exprs Operands, const Twine &Member) {
  return B.intrinsic(Id, Result,
                     withFirst(B.make(Op::TypeName, Result), Operands), Member);
}

const Expr *Widener::splat(const Expr *Scalar, const Type *Vector) {
  const Expr *Lane = B.cast(Scalar, Vector->Element);
  if (Scalar->Ty->isBool())
    Lane = B.make(Op::Negate, Lane->Ty, Lane);
  return typed(Intrinsic::Splat, Vector, Lane);
}

const Expr *Widener::constant(const Type *Vector, int64_t Value) {
  return splat(B.i64(Value), Vector);
}

const Expr *Widener::blend(const Expr *Where, const Expr *New,
                           const Expr *Old) {
  return Where ? B.intrinsic(Intrinsic::Blend, New->Ty, {Where, New, Old})
               : New;
}

const Expr *Widener::compare(Op K, const Expr *Left, const Expr *Right) {
  const Type *Natural = vectorOf(Types.intType(Left->Ty->Element->Bits, true));
  return B.cast(B.make(K, Natural, {Left, Right}), MaskType);
}

const Expr *Widener::ramp(const Expr *First, int64_t Stride) {
  const Type *Vector = vectorOf(First->Ty);
  if (Stride == 0)
    return splat(First, Vector);
  return typed(Intrinsic::Ramp, Vector,
               {B.cast(First, Vector->Element), B.i64(Stride)});
}

const Expr *Widener::lanes(const Expr *E) {
  return varies(E->Ty) ? value(E) : ramp(value(E), E->Ty->Lanes.Stride);
}

const Expr *Widener::condition(const Expr *E) {
  // One that is regular is seldom needed, and must stay free to move.
  return (E->isComparison() || (E->Var && varies(E->Ty))) && !strideOf(E)
             ? B.intrinsic(Intrinsic::Mask, MaskType, lanes(E))
             : lanes(E);
}

const Expr *Widener::kept(const Expr *E) {
  return E->Ty->isBool() && varies(E->Ty) ? condition(E) : value(E);
}

void Widener::forEachLane(function_ref<void(const Expr *)> Body) {
  Variable *Index = B.variable("k", Types.i64());
  const Expr *Lane = B.use(Index);
  Block Each = B.collect([&] {
    if (!mask())
      Body(Lane);
    else
      B.emitIf(B.cast(B.index(mask(), Lane), Types.boolType()),
               B.collect([&] { Body(Lane); }));
  });
  // For a subscript that is no constant, Clang stores the whole vector in each
  // pass. So the loop goes through a pointer, to a copy if it only reads.
  VariableSet Own = changedVariables(Each);
  Own.set_union(declaredVariables(Each));
  Substitution Copies;
  rewrite(B, Each, [&](const Expr *E) {
    if (E->K != Op::Index || !E->operand(0)->Ty->isVector() ||
        E->operand(1)->Var != Index || !E->operand(0)->isPlace())
      return E;
    const Expr *Vector = E->operand(0);
    if (Variable *V = Vector->Var; V && !Own.contains(V)) {
      if (!Copies.contains(V))
        Copies[V] = B.hold(V->Name + "_lanes", Vector);
      Vector = Copies.at(V);
    }
    return B.deref(
        B.offset(B.cast(B.addressOf(Vector), Types.pointer(E->Ty)), Lane));
  });
  B.emitCountedLoop(Index, B.i64(0), B.i64(Lanes), B.i64(1), std::move(Each));
}

const Expr *Widener::held(const Expr *E) {
  Variable *Shaped = B.variable("value", E->Ty);
  Variable *Wide = B.hold("value", value(E))->Var;
  Now->Variables[Shaped] = Wide;
  return B.use(Shaped);
}

const Expr *Widener::part(const Expr *E, uint64_t I) {
  const Type *Ty = E->Ty->member(I);
  if (E->K == Op::Convert)
    return B.make(Op::Convert, Ty, part(E->operand(0), I));
  if (E->K == Op::Select)
    return B.make(
        Op::Select, Ty,
        {E->operand(0), part(E->operand(1), I), part(E->operand(2), I)});
  if (E->K == Op::Zero ||
      (E->K == Op::Aggregate && I >= E->Member + E->Operands.size()))
    return B.make(Op::Zero, Ty);
  return E->K == Op::Aggregate ? E->operand(I - E->Member) : B.member(E, I);
}

const Expr *Widener::byMembers(const Expr *E) {
  if (E->K == Op::Convert && E->operand(0)->isCall())
    E = B.make(Op::Convert, E->Ty, held(E->operand(0)));
  SmallVector<const Expr *> Members;
  uint64_t Count =
      E->K == Op::Aggregate ? E->Operands.size() : E->Ty->members();
  uint64_t First = E->K == Op::Aggregate ? E->Member : 0;
  for (uint64_t I = 0; I < Count; ++I) {
    const Expr *Member = part(E, First + I);
    // C cannot initialise an array from another.
    Members.push_back(Member->Ty->isArray() && Member->K != Op::Zero
                          ? byMembers(Member)
                          : value(Member));
  }
  return B.aggregate(type(E->Ty), Members, First);
}

const Expr *Widener::division(const Expr *E) {
  const Expr *Left = E->operand(0), *Right = E->operand(1);
  const Type *Vector = vectorOf(E->Ty);
  // The C compiler turns a constant divisor into a product.
  if (Right->asInt().value_or(0) > 0)
    return B.make(E->K, Vector, {lanes(Left), lanes(Right)});
  const Expr *Dividend = lanes(Left), *Divisor = lanes(Right);
  if (E->Ty->Bits == 64 || E->Ty->Signed)
    Dividend = blend(mask(), Dividend, B.zero(Vector));
  if (!Right->Ty->Lanes.isUniform())
    Divisor = blend(mask(), Divisor, constant(Vector, 1));
  const Expr *Each = B.intrinsic(
      E->K == Op::Div ? Intrinsic::Quotient : Intrinsic::Remainder, Vector,
      {Dividend, Divisor, B.boolean(Right->Ty->Lanes.isUniform())});
  if (Now->Rare || !strideOf(E))
    return Each;
  Progression P = progression(E);
  return B.select(requireRegular(P, E), ramp(inType(P, E->Ty), P.Stride), Each);
}

const Expr *Widener::conversion(const Expr *E) {
  const Expr *Value = lanes(E->operand(0));
  const Type *From = E->operand(0)->Ty, *To = vectorOf(E->Ty);
  if (From->isBool())
    return B.cast(B.make(Op::Negate, MaskType, Value), To);
  if (From->isFloat() && E->Ty->isInt() && E->Ty->Bits == 64)
    return typed(Intrinsic::ToWideInteger, To, Value);
  if (From->isInt() && From->Bits == 64 && E->Ty->isFloat())
    return typed(Intrinsic::FromWideInteger, To, Value);
  return B.cast(Value, To);
}

const Expr *Widener::math(const Expr *E) {
  const Type *Vector = vectorOf(E->Ty);
  unsigned Flags = flagsOf(E->Math);
  bool Library = (Flags & InLibmvec) && !Options.Exact;
  if (!Library && !(Flags & Elementwise))
    return lanewise(E);
  auto Operands = mapOperands(E, [&](auto *X) { return lanes(X); });
  if (Library) {
    // What an inactive lane holds might send the library down a slow path.
    for (const Expr *&Operand : Operands)
      Operand = blend(mask(), Operand,
                      splat(B.real(E->Ty->Plain, APFloat(0.5)), Vector));
    bool MaySkip = IsForLoop && Vector->Size > Options.Bytes;
    return InLibrary.call(B, E, Operands, MaySkip ? mask() : nullptr);
  }
  StringRef Builtin = E->Math == MathFunction::fabs   ? "abs"
                      : E->Math == MathFunction::fmax ? "maxnum"
                      : E->Math == MathFunction::fmin ? "minnum"
                                                      : E->Name;
  Operands.insert(
      Operands.begin(),
      {B.named(Op::NativeValue, mathNameInC(E->Name, E->Ty), Types.voidType()),
       B.named(Op::NativeValue, Builtin, Types.voidType())});
  return B.intrinsic(Intrinsic::Elementwise, Vector, Operands,
                     Twine(E->Operands.size()));
}

const Expr *Widener::varying(const Expr *E) {
  const Type *Vector = vectorOf(E->Ty), *Words = vectorOf(Types.u64());
  if (const Expr *Narrow = inNarrowLanes(E))
    return Narrow;
  const Expr *First = E->operand(0);
  switch (E->K) {
  case Op::Convert:
    return lanes(First);
  case Op::AddressOf:
    return addresses(First);
  case Op::Offset:
    return B.binary(
        Op::Add, lanes(First),
        B.binary(Op::Mul, B.cast(lanes(E->operand(1)), Words),
                 constant(Words, static_cast<int64_t>(E->Ty->Element->Size))));
  case Op::Difference:
    return B.binary(
        Op::Div,
        B.cast(B.binary(Op::Sub, lanes(First), lanes(E->operand(1))), Vector),
        constant(Vector, static_cast<int64_t>(First->Ty->Element->Size)));
  case Op::Cast:
    return conversion(E);
  case Op::Not:
    return B.make(Op::Complement, Vector, lanes(First));
  case Op::LogicalAnd:
  case Op::LogicalOr:
    return B.binary(E->K == Op::LogicalAnd ? Op::And : Op::Or, condition(First),
                    condition(E->operand(1)));
  case Op::Select:
    return varies(First->Ty)
               ? blend(value(First), lanes(E->operand(1)), lanes(E->operand(2)))
               : B.select(value(First), lanes(E->operand(1)),
                          lanes(E->operand(2)));
  case Op::Math:
  case Op::Native:
    return E->Is == Intrinsic::Position ? conversion(E) : math(E);
  case Op::AtomicAdd:
    return lanewise(E);
  default:
    break;
  }
  if (E->isComparison())
    return compare(E->K, lanes(First), lanes(E->operand(1)));
  if ((E->K == Op::Div || E->K == Op::Rem) && E->Ty->isInt())
    return division(E);
  auto Operands = mapOperands(E, [&](auto *X) { return lanes(X); });
  return B.make(E->K, Vector, Operands);
}

/// Whether scalar code can take a value as it is.
static bool isOrdinary(const Type *T) {
  return !T->isAggregate() && T->Lanes.isUniform() &&
         !T->isPointerTo(Space::Private);
}

const Expr *Widener::inLane(const Expr *Wide, const Type *Plain,
                            const Expr *Lane) {
  if (!Plain->isAggregate())
    return B.cast(B.index(Wide, Lane), Plain);
  SmallVector<const Expr *> Members;
  for (uint64_t I = 0; I < Plain->members(); ++I)
    Members.push_back(inLane(B.member(Wide, I), Plain->member(I), Lane));
  return B.aggregate(Plain, Members);
}

void Widener::setLane(const Expr *Wide, const Expr *Lane, const Expr *Value) {
  if (Value->Ty->isAggregate()) {
    for (uint64_t I = 0; I < Value->Ty->members(); ++I)
      setLane(B.member(Wide, I), Lane, B.member(Value, I));
    return;
  }
  const Expr *Own = B.cast(Value, Wide->Ty->Element);
  B.assign(B.index(Wide, Lane),
           Value->Ty->isBool() ? B.make(Op::Negate, Own->Ty, Own) : Own);
}

const Expr *Widener::lanewise(const Expr *E) {
  auto Operands = mapOperands(E, [&](const Expr *X) {
    X = X->K == Op::Convert && isOrdinary(X->operand(0)->Ty) ? X->operand(0)
                                                             : X;
    return B.share("argument", isOrdinary(X->Ty) || X->Ty->isAggregate()
                                   ? value(X)
                                   : lanes(X));
  });
  const Expr *Result =
      E->Ty->isVoid() ? nullptr : B.hold("results", B.zero(type(E->Ty)));
  forEachLane([&](const Expr *Lane) {
    SmallVector<const Expr *> Own;
    for (auto [Wide, Shaped] : zip(Operands, E->Operands))
      Own.push_back(Wide->Ty == Shaped->Ty->Plain
                        ? Wide
                        : inLane(Wide, Shaped->Ty->Plain, Lane));
    const Expr *One =
        E->Callee ? B.call(E->Callee, Own) : B.remake(E, E->Ty->Plain, Own);
    if (Result)
      setLane(Result, Lane, B.hold("result", One));
    else
      B.evaluate(One);
  });
  return Result;
}

const Expr *Widener::call(const Expr *E) {
  if (ShapeFacts::isLanewiseCall(E))
    return lanewise(E);
  auto Arguments = mapOperands(E, [&](auto *X) { return value(X); });
  if (!Facts.Copies.contains(E->Callee))
    return B.call(E->Callee, Arguments);
  if (mask())
    Arguments.push_back(mask());
  return B.call(function(E->Callee, mask() != nullptr), Arguments);
}

const Expr *Widener::value(const Expr *E) {
  if (E->K == Op::Zero)
    return B.zero(type(E->Ty));
  if (E->K == Op::Call)
    return call(E);
  if (E->isPlace())
    return load(E);
  if (E->K == Op::Field) {
    const Expr *Record = E->operand(0);
    return Record->K == Op::Field ? B.field(value(Record), E->Member)
                                  : value(part(Record, E->Member));
  }
  if (E->K == Op::Convert && type(E->Ty) == type(E->operand(0)->Ty))
    return value(E->operand(0));
  if (E->Ty->isAggregate())
    return byMembers(E);
  if (varies(E->Ty))
    return varying(E);
  if (E->K == Op::AddressOf)
    return B.addressOf(place(E->operand(0)));
  auto Operands = mapOperands(E, [&](auto *X) { return value(X); });
  return E->K == Op::Convert ? B.cast(Operands[0], type(E->Ty))
                             : B.remake(E, type(E->Ty), Operands);
}

} // namespace offloadcc
