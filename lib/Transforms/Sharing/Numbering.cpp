#include "Numbering.h"

using namespace llvm;

namespace offloadcc {

/// The range of a wider integer is too large to be of use.
constexpr unsigned MaxBoundedBits = 16;

static bool mayWrap(const Type *Ty, const Module &M) {
  return Ty->Bits < 64 && (!Ty->Signed || Ty->Bits < 32 || M.Wraps);
}

std::set<unsigned> indicesIn(const Symbols &Sums, const Symbolic &Value) {
  std::set<unsigned> Found;
  for (const auto &Each : Value.Terms)
    for (unsigned Number : Each.first)
      if (Sums.isIndex(Number))
        Found.insert(Number);
  return Found;
}

Numbering::Numbering(Builder &B, const Trace &Run, Recomputer *Inside)
    : Sums(B), B(B), Inside(Inside) {
  for (const Trace::Axis &Along : Inside ? ArrayRef<Trace::Axis>() : Run.Axes) {
    Symbolic First = of(Along.First), Last = of(Along.End) - 1;
    Sums.Given.push_back(Last - First);
    Axes.push_back(
        *Sums.innermost(Fixed[Along.Index] = Sums.variable(First, Last)));
  }
  for (const Passes &Loop : Run.Loops) {
    for (const Term *Guard : Loop.Continues)
      Continuing[Guard] = &Loop;
    Fixed[&Loop] = Sums.variable(0, {}, /*Counts=*/true);
    for (const Term *Value : Loop.Carried)
      Fixed[&Value->Next] = Sums.variable({}, {}, /*Counts=*/true);
  }
  for (const Visit &V : Run.Visits)
    if (V.Amount && V.To) {
      Tickets[*Sums.innermost(atom(V.Value))] = {V.Pointer, V.Amount, &V};
    } else if (const Term *By = incrementOf(V);
               By && V.To && V.To->Dispenses && !Inside &&
               is_contained(Run.Dispensed, V.Value->Operands[0])) {
      Symbolic &Own = Fixed[V.Value->Operands[0]];
      if (!Own)
        Own = Sums.variable(Sums.invariant(V.To->Limits[0], "first"),
                            Sums.invariant(V.To->Limits[1], "last") - 1);
      Tickets.try_emplace(*Sums.innermost(Own), V.To->Counter, By, &V);
    }
  for (const auto &[Key, C] : Run.Cells)
    if (C.Prefix && C.Limits[0] && !Inside) {
      Fixed[C.Counter] = Sums.variable(Sums.invariant(C.Limits[0], "first"),
                                       Sums.invariant(C.Limits[1], "last"));
      Tickets[*Sums.innermost(Fixed[C.Counter])] = {C.Counter, C.Counted};
    }
}

bool Numbering::isFromData(const Symbolic &Value) const {
  return !Value || any_of(Value.Terms, [&](const auto &Each) {
    return any_of(Each.first,
                  [&](unsigned Number) { return Data.contains(Number); });
  });
}

const Expr *Numbering::computed(const Term *Value) {
  if (Value->Ty->Bits > 64)
    return nullptr;
  return Inside ? (*Inside)(Value) : Value->Outside;
}

Symbolic Numbering::atom(const Term *Value) {
  if (auto Found = Fixed.find(Value); Found != Fixed.end())
    return Found->second;
  const Type *Ty = Value->Ty;
  if (const Expr *E = computed(Value))
    return Fixed[Value] =
               Sums.invariant(Ty->isPointer() ? B.intrinsic(Intrinsic::Position,
                                                            B.Types.i64(), E)
                                              : E,
                              nameOf(E));
  Symbolic Low, High;
  if (!Ty->isPointer() && !Ty->Signed && Ty->Bits < 64)
    Low = 0;
  if (!Ty->isPointer() && Ty->Bits <= MaxBoundedBits) {
    Low = Ty->Signed ? minIntN(Ty->Bits) : 0;
    High = Ty->isBool() ? 1 : maxIntN(Ty->Bits + !Ty->Signed);
  }
  Symbolic New = Sums.variable(Low, High);
  Data.insert(*Sums.innermost(New));
  return Fixed[Value] = New;
}

const Term *Numbering::settled(const Term *Value) {
  while (Value->K == Op::Select && !computed(Value)) {
    const Term *Test = Value->Operands[0];
    // A guard may hold a choice that is made only after it.
    bool Holds = is_contained(Chosen, std::pair(Test, true));
    if (!Holds && !Decided.contains(Test) &&
        !is_contained(Chosen, std::pair(Test, false))) {
      Fork = Fork ? Fork : Test;
      break;
    }
    Value = Value->Operands[Holds || Decided.lookup(Test) ? 1 : 2];
  }
  return Value;
}

const Term *Numbering::baseOf(const Term *Pointer) {
  Pointer = settled(Pointer);
  if (is_contained({Op::Offset, Op::AddressOf, Op::Cast}, Pointer->K) &&
      Pointer->Operands[0]->Ty->isPointer())
    return baseOf(Pointer->Operands[0]);
  return Pointer->Loop && of(Pointer).Terms != atom(Pointer).Terms
             ? baseOf(Pointer->Start)
             : Pointer;
}

/// A value that is `Exact` unless its type is too narrow for that.
Symbolic Numbering::narrowed(const Term *Value, const Symbolic &Exact) {
  // A large factor is a hash, which is meant to wrap around.
  constexpr int64_t LargestFactor = 1 << 24;
  if (computed(Value) || any_of(Exact.Terms, [&](const auto &Each) {
        return !Each.first.empty() && std::abs(Each.second) > LargestFactor;
      }))
    return {};
  Symbolic Fitted = Sums.fitted(Exact, Value->Ty);
  if (Value->Ty->Bits <= MaxBoundedBits)
    return Fitted.Guards == Exact.Guards ? Fitted : Symbolic();
  // No array has more elements than its counter can count.
  bool IsTicket = any_of(Tickets, [&](const auto &Each) {
    return Exact.holds(Each.first) && Each.second.Taken;
  });
  return IsTicket ? Exact : Fitted;
}

/// A quotient, remainder, shift or mask.
Symbolic Numbering::divided(const Term *Value) {
  const Type *Ty = Value->Ty;
  bool Swapped = Value->K == Op::And && Value->Operands[0]->Number;
  const Term *Whole = Value->Operands[Swapped], *By = Value->Operands[!Swapped];
  if (computed(Value))
    return {};
  Symbolic Dividend = of(Whole), Divisor = of(By);
  int64_t Literal = Divisor.constant().value_or(-1);
  bool IsRemainder = Value->K == Op::Rem || Value->K == Op::And;
  if (Value->K == Op::Shr)
    Divisor = Literal >= 0 && Literal < 62 ? int64_t{1} << Literal : Symbolic();
  else if (Value->K == Op::And)
    Divisor = Divisor + 1;
  Symbolic Positive = Sums.notNegative(Divisor - 1);
  if (!Positive || Sums.innermost(Divisor))
    return {};

  bool IsExact = Value->K != Op::And || isPowerOf2_64(Literal + uint64_t{1});
  // The digits of an index. Those of other values would only add guards.
  std::optional<unsigned> Index = Sums.innermost(Dividend);
  if (IsExact && Index && !isFromData(Dividend) &&
      Dividend.linearIn(*Index).first.constant() == 1)
    if (Symbolic Digit = IsRemainder ? Sums.remainder(Dividend, Divisor)
                                     : Sums.quotient(Dividend, Divisor))
      return Digit;

  Symbolic Result = atom(Value), Natural = Sums.notNegative(Dividend);
  if (!Ty->Signed && IsRemainder)
    Natural = 0;
  if (Value->K == Op::And)
    Natural = Positive;
  Sums.Facts.push_back(Result + Natural);
  if (IsRemainder)
    Sums.Facts.push_back(Divisor - 1 - Result + Positive);
  else if (Value->K == Op::Shr && !Ty->Signed && Literal < Ty->Bits &&
           Ty->Bits - Literal <= MaxBoundedBits)
    append_values(Sums.Facts, Result,
                  Symbolic(maxIntN(Ty->Bits - Literal + 1)) - Result);
  else
    Sums.Facts.push_back(Sums.quotient(Sums.bound(true, Dividend), Divisor) +
                         Natural - Result);
  return Result;
}

bool Numbering::isSameInEachPass(const Term *Value, const Passes &Loop) {
  return computed(Value) || Value->Id < Loop.FirstTerm ||
         (Value->Node && Value->K != Op::Deref &&
          all_of(
              Value->Operands,
              [&](const Term *Operand) {
                return Operand->Outside || Operand->Id < Loop.FirstTerm;
              }));
}

Numbering::Stride Numbering::strideOf(const Term *Next, const Term *Carried) {
  if (Next == Carried)
    return {0, 0};
  // No term is older than its operands.
  if (!Next || Next->Id < Carried->Id || ++Strides > 1000)
    return {};
  Terms::List Parts = Next->Operands;
  switch (Next->K) {
  case Op::Cast:
    return Next->Ty->K == Carried->Ty->K && Next->Ty->Bits >= Carried->Ty->Bits
               ? strideOf(Parts[0], Carried)
               : Stride();
  case Op::Add:
  case Op::Sub:
  case Op::Offset: {
    bool Swapped =
        Next->K == Op::Add && isSameInEachPass(Parts[0], *Carried->Loop);
    const Term *More = Parts[!Swapped];
    Stride Rest = strideOf(Parts[Swapped], Carried);
    int64_t Scale = Next->K == Op::Offset ? sizeAt(Next)
                    : Next->K == Op::Sub  ? -1
                                          : 1;
    if (More->K == Op::Cast && More->Operands[0]->Ty->isBool() && Scale > 0)
      return {Rest.Least, Rest.Most + Scale};
    if (!Rest.Least || !isSameInEachPass(More, *Carried->Loop))
      return {};
    return {Rest.Least + (of(More) * Scale), Rest.Most + (of(More) * Scale)};
  }
  case Op::Select: {
    Stride Then = strideOf(Parts[1], Carried),
           Else = strideOf(Parts[2], Carried);
    return {Sums.extreme(false, Then.Least, Else.Least),
            Sums.extreme(true, Then.Most, Else.Most)};
  }
  default:
    // An inner loop goes on with it.
    if (Next->Loop && isAtMost(0, strideOf(Next->Next, Next).Least))
      return {strideOf(Next->Start, Carried).Least, {}};
    return {};
  }
}

Symbolic Numbering::carried(const Term *Value) {
  if (!Value->Start || Value->Start->Ty != Value->Ty ||
      Wrapping.contains(Value))
    return {};
  Strides = 0;
  auto [Least, Most] = strideOf(Value->Next, Value);
  if (!Least)
    return {};
  Counted.insert(Value->Loop);
  Symbolic Start = of(Value->Start), Pass = Fixed.at(Value->Loop),
           Moved = Least * Pass;
  if (!Most || Least.Terms != Most.Terms) {
    Moved = Fixed.at(&Value->Next);
    append_values(Sums.Facts, Moved - (Least * Pass), (Most * Pass) - Moved);
  }
  const Type *Ty = Value->Ty;
  if (Ty->isInt() && mayWrap(Ty, B.M))
    Narrow.emplace_back(Value, Start + Moved + Most);
  return Start + Moved;
}

Symbolic Numbering::convert(const Term *Value) {
  const Type *Ty = Value->Ty;
  Terms::List Parts = Value->Operands;
  if (Value->Number && Ty->Bits <= 64)
    return *Value->Number;
  if (Value->IsZero)
    return 0;
  if (Ty->Bits > 64 || Ty->isBool())
    return {};
  auto Result = [&](const Symbolic &Exact) {
    return mayWrap(Ty, B.M) ? narrowed(Value, Exact) : Exact;
  };
  switch (Value->K) {
  case Op::Add:
    return Result(of(Parts[0]) + of(Parts[1]));
  case Op::Sub:
    return Result(of(Parts[0]) - of(Parts[1]));
  case Op::Mul:
    return Result(of(Parts[0]) * of(Parts[1]));
  case Op::Negate:
    return Result(of(Parts[0]) * -1);
  case Op::Shl: {
    int64_t Shift = Parts[1]->Number.value_or(-1);
    return Shift >= 0 && Shift < 62
               ? Result(of(Parts[0]) * (int64_t{1} << Shift))
               : Symbolic();
  }
  case Op::Div:
  case Op::Rem:
  case Op::Shr:
  case Op::And:
    return divided(Value);
  case Op::Offset:
    return of(Parts[0]) + (of(Parts[1]) * sizeAt(Value));
  case Op::AddressOf:
    return of(Parts[0]) +
           (Parts.size() == 2
                ? of(Parts[1]) * sizeAt(Value)
                : static_cast<int64_t>(
                      Parts[0]->Ty->Element->Fields[Value->Member].Offset));
  case Op::Difference: {
    auto [Elements, Odd] =
        (of(Parts[0]) - of(Parts[1])).dividedBy(sizeAt(Parts[0]));
    return Odd.constant() == 0 ? Elements : Symbolic();
  }
  case Op::Cast: {
    const Type *From = Parts[0]->Ty;
    if (From->isFloat() || From->Bits > 64 ||
        From->isPointer() != Ty->isPointer())
      return {};
    bool Keeps = Ty->isPointer() || Ty->Bits == 64 || From->isBool() ||
                 (Ty->Bits > From->Bits && (Ty->Signed || !From->Signed));
    return Keeps ? of(Parts[0]) : narrowed(Value, of(Parts[0]));
  }
  default:
    return Value->Loop ? carried(Value) : Symbolic();
  }
}

Symbolic Numbering::of(const Term *Value) {
  Value = settled(Value);
  if (auto Found = Known.find(Value); Found != Known.end())
    return Found->second;
  Symbolic Result = convert(Value);
  return Known[Value] = Result ? Result : atom(Value);
}

} // namespace offloadcc
