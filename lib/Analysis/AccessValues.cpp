#include "AccessWalker.h"
#include "offloadcc/Analysis/Address.h"

using namespace llvm;

namespace offloadcc {

void AccessWalker::observe(const Origins &Pointers) {
  for (unsigned Number : Pointers)
    if (Objects[Number].K == Object::Root)
      Found.Footprints[Objects[Number].Of].Observed = true;
}

void AccessWalker::pass(const Value &Pointer) {
  if (!IsLastRound || Pointer.Number.constant() == 0)
    return;
  for (unsigned Number : Pointer.From)
    if (Objects[Number].K == Object::Root)
      include(Found.Footprints[Objects[Number].Of].Passed,
              {Terms.bound(false, Pointer.Number),
               Terms.bound(true, Pointer.Number) + 1},
              Terms);
}

/// The runtime's scan finds only pointers that are aligned.
static bool hidesPointers(const Type *Ty) {
  if (!Ty->HasPointers || Ty->isPointer())
    return false;
  if (Ty->isArray())
    return hidesPointers(Ty->Element);
  return Ty->Union || Ty->Align < 8 ||
         any_of(
             Ty->Fields,
             [](const Field &F) {
               return F.Ty->HasPointers && F.Offset % 8 != 0;
             });
}

/// Whether an object of one type lies at the start of another, as a base does.
static bool startsWith(const Type *Whole, const Type *Part) {
  if (Whole->Plain == Part->Plain)
    return true;
  if (Whole->isArray())
    return startsWith(Whole->Element, Part);
  return !Whole->Union && any_of(Whole->Fields, [&](const Field &F) {
    return F.Offset == 0 && startsWith(F.Ty, Part);
  });
}

bool AccessWalker::unite(Origins &Set, const Origins &More) {
  if (std::ranges::includes(Set, More))
    return false;
  Origins Both;
  std::ranges::set_union(Set, More, std::back_inserter(Both));
  Set = std::move(Both);
  return true;
}

static ByteRange bytesAt(const Symbolic &Offset, const Type *Ty,
                         const Symbols &Terms) {
  Symbolic Begin = Terms.recombined(Offset);
  return {Begin, Begin + static_cast<int64_t>(Ty->Size)};
}

AccessWalker::Origins AccessWalker::load(const Value &At, const Type *Ty) {
  Origins Loaded;
  for (unsigned Number : At.From) {
    const Object &Each = Objects[Number];
    if (Each.K == Object::Anywhere) {
      Found.ReadsAnywhere = true;
    } else if (Each.K == Object::Beyond) {
      Found.Footprints[Each.Of].Followed = true;
    } else if (Each.K == Object::Root && IsLastRound) {
      ByteRange Bytes = bytesAt(At.Number, Ty, Terms);
      for (const ByteRange &Part : Written.exposed(Each.Of, Bytes, Terms))
        include(Found.Footprints[Each.Of].Read, Part, Terms);
    }
    if (!Ty->HasPointers)
      continue;
    unite(Loaded, Each.Held);
    if (Each.K != Object::Local) {
      unite(Loaded, Escaped);
      unite(Loaded, Origins{Each.K == Object::Root ? Number + 1 : Number});
    }
  }
  if (Ty->HasPointers && Found.Punned)
    unite(Loaded, Origins{AnywhereObject});
  return Loaded;
}

void AccessWalker::store(const Value &At, const Expr *Place, const Type *Ty,
                         const Origins &Stored) {
  for (unsigned Number : At.From) {
    Object &Each = Objects[Number];
    if (Each.K == Object::Local) {
      grow(Each.Held, Stored);
      continue;
    }
    grow(Escaped, Stored);
    if (!IsLastRound)
      continue;
    const Type *Record =
        Place && Place->K == Op::Field ? Place->operand(0)->Ty : nullptr;
    if (Record && Record->Union)
      Record = nullptr;
    Found.Stores.insert({Each.K == Object::Root ? Each.Of : nullptr, Ty, Record,
                         Record ? Place->Member : 0});
    if (Each.K == Object::Anywhere) {
      Found.ReadsAnywhere = Found.WritesAnywhere = true;
      continue;
    }
    Footprint &Of = Found.Footprints[Each.Of];
    if (Each.K == Object::Beyond) {
      Of.Followed = Of.WrittenBeyond = true;
      continue;
    }
    ByteRange Bytes = bytesAt(At.Number, Ty, Terms);
    include(Of.Written,
            {Terms.bound(false, Bytes.Begin), Terms.bound(true, Bytes.End)},
            Terms);
    if (Place && At.From.size() == 1)
      Written.add(Each.Of, Bytes);
  }
}

AccessWalker::Value AccessWalker::address(const Expr *Place) {
  switch (Place->K) {
  case Op::Variable:
    return {{localObject(Place->Var)}};
  case Op::Global:
    if (Place->Object->isFunction())
      return {};
    return {{rootObject(Place->Object)}, IsLastRound ? 0 : Symbolic()};
  case Op::Deref:
    return expr(Place->operand(0));
  default:
    break;
  }
  const Type *Whole = Place->operand(0)->Ty;
  Value At = address(Place->operand(0));
  if (hidesPointers(Whole))
    Changed |= !std::exchange(Found.Punned, true);
  if (Whole->Union)
    Found.CastTo.insert(Place->Ty);
  Step S = *stepTo(Place);
  At.Number = At.Number + ((S.Count ? expr(S.Count).Number : 1) *
                           static_cast<int64_t>(S.Bytes));
  return At;
}

AccessWalker::Value AccessWalker::cast(const Expr *E, Value Operand) {
  const Type *From = E->operand(0)->Ty, *To = E->Ty;
  if (From->isPointer() && To->isPointer()) {
    // What the glue passes for a pointer has no type until it is cast, and
    // neither has scratch memory.
    if (!startsWith(From->Element, To->Element) &&
        !startsWith(To->Element, From->Element) &&
        E->operand(0)->Is != Intrinsic::At &&
        Operand.From != Origins{ScratchObject}) {
      Found.CastTo.insert(To->Element);
      if (From->Element->HasPointers || To->Element->HasPointers)
        Changed |= !std::exchange(Found.Punned, true);
    }
    return Operand;
  }
  observe(Operand.From);
  if (To->HasPointers)
    return {{AnywhereObject}};
  if (E->K != Op::Cast || !From->isInt() || !To->isInt())
    return {};
  bool Widens = To->Bits > From->Bits && (To->Signed || !From->Signed);
  return {{},
          Widens && To->Bits <= 64 ? Operand.Number
                                   : Terms.fitted(Operand.Number, To)};
}

Symbolic AccessWalker::arithmetic(const Expr *E, const Symbolic &Left,
                                  const Symbolic &Right) {
  if (!Left || !Right)
    return {};
  int64_t Shift = Right.constant().value_or(-1);
  Symbolic Power = Shift >= 0 && Shift < 62 && std::cmp_less(Shift, E->Ty->Bits)
                       ? Symbolic(int64_t{1} << Shift).provided(Right)
                       : Symbolic();
  bool MayWrap = !E->Ty->Signed || E->Ty->Bits < 32 || B.M.Wraps;
  auto Result = [&](const Symbolic &Exact) {
    return MayWrap ? Terms.fitted(Exact, E->Ty) : Exact;
  };
  switch (E->K) {
  case Op::Add:
    return Result(Left + Right);
  case Op::Sub:
    return Result(Left - Right);
  case Op::Mul:
    return Result(Left * Right);
  case Op::Negate:
    return Result(Left * -1);
  case Op::Shl:
    return Terms.fitted(Left * Power, E->Ty);
  case Op::Shr:
    return Terms.quotient(Left, Power);
  case Op::Div:
    return Terms.quotient(Left, Right);
  case Op::Rem:
    return Terms.remainder(Left, Right);
  default:
    return {};
  }
}

/// Knows a minimum, a maximum, and a count that is cut off at zero.
Symbolic AccessWalker::choice(const Expr *Select, const Symbolic &Then,
                              const Symbolic &Else) {
  const Expr *Test = Select->operand(0);
  if (!IsLastRound || !Select->Ty->isInt() ||
      !hasTrait(Test->K, NodeInfo::Orders) || !Test->operand(0)->Ty->isInt() ||
      hasEffects(Select))
    return {};
  auto Picks = [&](unsigned First, unsigned Second) {
    return sameExpr(Test->operand(First), Select->operand(1)) &&
           sameExpr(Test->operand(Second), Select->operand(2));
  };
  if (Then && Test->K == Op::Gt && Test->operand(1)->asInt() == 0 &&
      Select->operand(2)->asInt() == 0 && !Terms.innermost(Then)) {
    if (Picks(0, 1))
      return Then + Terms.notNegative(Then);
    if (Test->operand(0)->Var)
      return Then + Terms.notNegative(expr(Test->operand(0)).Number - 1);
  }
  if (!Picks(0, 1) && !Picks(1, 0))
    return {};
  Symbolic Valid = Select->Ty->Signed
                       ? 0
                       : Terms.notNegative(Then) + Terms.notNegative(Else);
  return Terms.extreme((Test->K == Op::Gt || Test->K == Op::Ge) == Picks(0, 1),
                       Then, Else) +
         Valid;
}

AccessWalker::Value AccessWalker::native(const Expr *E) {
  if (E->Is == Intrinsic::At)
    return expr(E->Operands.back());
  if (IsLastRound && (E->Is == Intrinsic::Row || E->Is == Intrinsic::Column)) {
    Symbolic Position = expr(E->operand(0)).Number,
             Length = expr(E->operand(1)).Number;
    if (Position && Length)
      return {{},
              E->Is == Intrinsic::Row ? Terms.quotient(Position, Length)
                                      : Terms.remainder(Position, Length)};
  }
  if (IsLastRound && E->Is == Intrinsic::InShare)
    return {{}, Terms.index(0, expr(E->operand(1)).Number - 1)};
  Origins Given;
  for (const Expr *Operand : E->Operands)
    unite(Given, expr(Operand).From);
  if (E->has(IntrinsicInfo::OfHeap)) {
    observe(Given);
    return {E->Ty->HasPointers ? Origins{ScratchObject} : Origins()};
  }
  if (E->isOpaque()) {
    load({Given}, B.Types.byte());
    store({Given}, nullptr, B.Types.voidType(), {});
  }
  if (E->Ty->HasPointers)
    return {{E->Is == Intrinsic::Scratch ? ScratchObject : AnywhereObject}};
  return {};
}

AccessWalker::Value AccessWalker::expr(const Expr *E) {
  if (E->K == Op::Variable) {
    Value Held{{}, IsLastRound ? Current->Numbers.lookup(E->Var) : Symbolic()};
    if (!E->Ty->HasPointers && !Current->In.Objects.contains(E->Var))
      return Held;
    Held.From = Objects[localObject(E->Var)].Held;
    if (Found.Punned && E->Ty->HasPointers &&
        (E->Ty->isAggregate() || Current->Known.Addressed.contains(E->Var)))
      unite(Held.From, Origins{AnywhereObject});
    return Held;
  }
  if (E->isPlace()) {
    if (hidesPointers(E->Ty))
      Changed |= !std::exchange(Found.Punned, true);
    return {load(address(E), E->Ty)};
  }
  if (E->K == Op::AddressOf)
    return address(E->operand(0));
  if (E->K == Op::Native || E->K == Op::NativeValue)
    return native(E);

  // Operands have no fixed order, and some may not run. So none can count on
  // what another writes.
  std::optional<Covers> Before;
  if (IsLastRound && E->Operands.size() > 1 && any_of(E->Operands, hasEffects))
    Before = Written;
  SmallVector<Value, 3> Operands;
  for (const Expr *Operand : E->Operands) {
    Operands.push_back(expr(Operand));
    if (Before)
      Written = *Before;
  }

  switch (E->K) {
  case Op::Int:
    if (!IsLastRound || !E->Ty->isInt() || E->Ty->Bits > 64)
      return {};
    return {{},
            E->Ty->Signed ? E->Bits.getSExtValue()
                          : static_cast<int64_t>(E->Bits.getZExtValue())};
  case Op::Offset:
    return {Operands[0].From,
            Operands[0].Number + (Operands[1].Number *
                                  static_cast<int64_t>(E->Ty->Element->Size))};
  case Op::Cast:
  case Op::Bitcast:
    return cast(E, Operands[0]);
  case Op::Convert:
    return Operands[0];
  case Op::Call:
    return call(E, *E->Callee, Operands);
  case Op::AtomicAdd:
    load(Operands[0], E->Ty);
    if (E->Combines.By != Combiner::Load)
      store(Operands[0], nullptr, E->Ty, {});
    return {};
  default:
    break;
  }

  Origins All;
  for (const Value &Operand : Operands)
    unite(All, Operand.From);
  if (E->K == Op::Math) {
    load({All}, B.Types.byte());
    store({All}, nullptr, B.Types.voidType(), {});
  }
  if (E->K == Op::Difference ||
      (E->isComparison() && E->operand(0)->K != Op::Zero &&
       E->operand(1)->K != Op::Zero))
    observe(All);
  if (E->Ty->HasPointers)
    return {All};
  if (E->K == Op::Select)
    return {{}, choice(E, Operands[1].Number, Operands[2].Number)};
  if (!E->Ty->isInt() || E->Ty->Bits > 64 || Operands.empty())
    return {};
  return {{}, arithmetic(E, Operands[0].Number, Operands.back().Number)};
}

} // namespace offloadcc
