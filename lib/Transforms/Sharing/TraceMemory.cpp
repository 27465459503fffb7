// Addresses, loads and stores. The iteration's own variables and the cells are
// followed. All other memory gives values of which nothing is known.

#include "Trace.h"
#include <numeric>

using namespace llvm;

namespace offloadcc {

/// Whether a pointer names a variable or a member of one.
static bool isNamed(const Term *Pointer) {
  const Expr *E = Pointer->Outside;
  while (E && E->K == Op::AddressOf && E->operand(0)->K != Op::Index) {
    const Expr *Root = E->operand(0)->root();
    if (Root->K != Op::Deref)
      return true;
    E = Root->operand(0);
  }
  return E && E->Var && E->Var->ByAddress;
}

/// Whether a pointer is null or a step away from it, so that no store uses it.
static bool leadsNowhere(const Term *Pointer) {
  while (is_contained({Op::Offset, Op::AddressOf, Op::Cast}, Pointer->K))
    Pointer = Pointer->Operands[0];
  return Pointer->IsZero;
}

static void collectOutcomes(const Term *Pointer,
                            SmallVectorImpl<const Term *> &All) {
  if (isOpenChoice(Pointer))
    for (const Term *Arm : drop_begin(Pointer->Operands))
      collectOutcomes(Arm, All);
  else if (!leadsNowhere(Pointer))
    All.push_back(Pointer);
}

/// Whether iterations choose among objects that they share. Not so in
/// `y[i + 1 < n ? i + 1 : 0]`, where the fixed element is one among many.
static bool picksShared(const Term *Pointer) {
  if (!isOpenChoice(Pointer))
    return false;
  SmallVector<const Term *> Outcomes;
  collectOutcomes(Pointer, Outcomes);
  llvm::erase_if(Outcomes, [](const Term *P) { return !mayBeOuter(P); });
  return any_of(Outcomes, isNamed) ||
         (!Outcomes.empty() &&
          all_of(Outcomes, [](const Term *P) { return !P->Varies; }));
}

static void record(Reaches &Known, const Expr *E, const Term *Pointer) {
  if (isOpenChoice(Pointer)) {
    for (const Term *Arm : drop_begin(Pointer->Operands))
      record(Known, E, Arm);
    return;
  }
  const Pointee &At = Pointer->At;
  Reach New;
  if (isExact(Pointer, /*Local=*/false))
    New = {At.Base, *At.Offset, *At.Offset};
  else if (At.isBounded() && !At.Base->IsLocal)
    New = {At.Base, At.Begin, At.End - sizeAt(Pointer), sizeAt(Pointer)};
  Reach &R = Known.try_emplace(E, New).first->second;
  R.Base = R.Base == New.Base ? R.Base : nullptr;
  R.Step = std::gcd(std::gcd(R.Step, New.Step), R.First - New.First);
  R.First = std::min(R.First, New.First);
  R.Last = std::max(R.Last, New.Last);
  if (isExact(Pointer, /*Local=*/false))
    R.Objects.insert({At.Base, *At.Offset});
  else if (New.Base && !is_contained(R.Arrays, At))
    R.Arrays.push_back(At);
}

const Term *Trace::local(const Variable *V) {
  const Term *&Known = Addresses[V];
  if (!Known)
    Known = T.add({.Ty = B.Types.pointer(V->Ty), .IsLocal = true});
  return Known;
}

const Term *Trace::variable(Variable *V) {
  if (Current->Caller || Addresses.contains(V))
    return local(V);
  return Addresses[V] = T.add(
             {.Ty = B.Types.pointer(V->Ty), .Outside = B.addressOf(B.use(V))});
}

const Term *Trace::address(const Expr *Place) {
  const Term *Pointer = nullptr;
  if (Place->Var) {
    Pointer = variable(Place->Var);
  } else if (Place->Object) {
    const Term *&Known = Addresses[Place->Object];
    if (!Known)
      Known = T.add(
          {.Ty = B.Types.pointer(Place->Ty), .Outside = B.addressOf(Place)});
    Pointer = Known;
  } else if (Place->K == Op::Field) {
    if (const Type *Whole = Place->operand(0)->Ty;
        Whole->Union && Whole->HasPointers)
      B.Types.mapScalars(Place->Ty, [&](const Type *Scalar) {
        Punned.insert(Scalar);
        return Scalar;
      });
    Pointer = T.addressOfField(address(Place->operand(0)), Place->Member);
  } else if (Place->K == Op::Index) {
    const Term *Array = address(Place->operand(0));
    Pointer = T.addressOfElement(Array, value(Place->operand(1)));
  } else if (const Expr *Sum = Place->operand(0); Sum->K == Op::Offset) {
    const Term *Start = released(value(Sum->operand(0)));
    record(Current->Pointers, Sum->operand(0), Start);
    Pointer = T.apply(Sum, {Start, value(Sum->operand(1))});
  } else {
    Pointer = value(Place->operand(0));
  }
  record(Current->Places, Place, Pointer);
  return Pointer;
}

SmallVector<Cell *> Trace::overlapping(const Term *Base, int64_t Begin,
                                       int64_t End) {
  constexpr int64_t LargestScalar = 16;
  SmallVector<Cell *> Found;
  for (auto &[Key, C] :
       make_range(Cells.upper_bound({Base->Id, Begin - LargestScalar}),
                  Cells.lower_bound({Base->Id, End})))
    if (C.end() > Begin)
      Found.push_back(&C);
  return Found;
}

/// Null unless all iterations agree on the address of a scalar.
Cell *Trace::cellAt(const Term *Pointer) {
  if (!isExact(Pointer, /*Local=*/false) ||
      Pointer->Ty->Element->isAggregate() || isUpdated(Pointer) ||
      any_of(Pointer->Roots,
             [&](const Term *Root) { return Copied.contains(Root); }))
    return nullptr;
  const Pointee &At = Pointer->At;
  const Type *Ty = Pointer->Ty->Element;
  auto [It, New] = Cells.try_emplace({At.Base->Id, *At.Offset});
  Cell &C = It->second;
  if (New) {
    const Expr *Place = B.deref(Pointer->Outside);
    C = {At.Base, *At.Offset, Place, T.add({.Ty = Ty, .Outside = Place}),
         T.add({.Ty = Ty, .Is = {{}, Form::Running, &C, Ty}})};
  }
  if (const Expr *Place = B.deref(Pointer->Outside);
      Place->K == Op::Field && C.Place->K == Op::Field)
    C.InTwoClasses |= Place->operand(0)->Ty != C.Place->operand(0)->Ty;
  for (const Cell *Other :
       overlapping(At.Base, C.Offset, C.Offset + sizeAt(Pointer)))
    if (Other->Writer && (Other != &C || C.Place->Ty != Ty))
      doubt("it uses a shared object as two types");
  if (C.Writer && InRecursion)
    doubt("a recursive function uses a shared object");
  return &C;
}

/// The range of a vector's elements, if they are copied or updated. `Owner` is
/// the address of one of its pointers.
const Term *Trace::elementsOf(const Term *Owner) {
  const Term *Vector = Owner ? Owner->Operands[0] : nullptr;
  if (!Vector || (Copied.empty() && Updated.empty()) ||
      Vector->Ty->Element->Fields.size() < 2)
    return nullptr;
  const Cell *Start = cellAt(T.addressOfField(Vector, 0)),
             *End = cellAt(T.addressOfField(Vector, 1));
  auto IsFixed = [](const Cell *C) {
    return C && C->Place->Ty->isPointer() && !C->Writer && !C->Loose;
  };
  if (!IsFixed(Start) || !IsFixed(End) ||
      !(Copied.contains(Start->Constant) || Updated.contains(Start->Constant)))
    return nullptr;
  // Both ends then have one root.
  const Term *First = Start->Constant,
             *Size =
                 T.apply(Op::Difference, B.Types.i64(), {End->Constant, First});
  const Term *&Known = Addresses[End];
  return Known ? Known
               : Known = T.range(First,
                                 T.apply(Op::Offset, First->Ty, {First, Size}));
}

Visit &Trace::visit(const Term *Pointer, Visit::Kind Does, const Expr *Place,
                    const Term *Value, Cell *To) {
  // Messages speak of the author's own line.
  Location Loc = B.Loc;
  for (const Activation *A = Current;
       A->Caller && (A->Source->InLibrary || !Loc); A = A->Caller)
    Loc = A->CalledAt;
  Visit &V = Visits.emplace_back(
      Pointer, Synchronised ? Visit::Atomic : Does,
      Pointer->Ty->isPointer() ? Pointer->Ty->Element : B.Types.voidType(), Loc,
      Current, Place, Now->Guards, Value, To, !HasStored);
  V.Updates = Pointer->Ty->isPointer() && isUpdated(Pointer);
  if (Pointer->Roots.size() == 1 && Copied.contains(Pointer->Roots[0])) {
    const Term *Range = Pointer->Homes.front();
    bool OfAlgorithm =
        Pointer->Homes.size() == 1 && Range->K == Op::Aggregate &&
        Range->Operands[0]->Outside && Range->Operands[1]->Outside;
    if (!OfAlgorithm)
      Range = elementsOf(Pointer->Roots[0]->Owner);
    if (Range && Range->Roots == Pointer->Roots)
      std::tie(V.Within, V.Roams) =
          std::pair(Range, OfAlgorithm || InRecursion);
  }
  if (Does != Visit::Read && !(To && To->Writer)) {
    ++Epoch;
    HasStored = Reductions.WritesElsewhere = true;
  }
  return V;
}

/// Null for what is not yet initialised.
const Term *Trace::held(const State &In, CellKey Key, const Type *Ty) {
  if (const Term *Found = In.Memory.lookup(Key))
    return Found;
  if (auto Found = Cells.find(Key); Found != Cells.end())
    return Found->second.Prefix ? Found->second.Prefix
           : Found->second.Writer && !Found->second.Restored
               ? Found->second.Old
               : Found->second.Constant;
  const Term *Rest = In.Memory.lookup({Key.first, Anywhere});
  return Rest ? T.unknown(Ty, Rest) : nullptr;
}

/// What a choice comes to, given the conditions that hold.
const Term *Trace::settled(const State &In, const Term *Value) {
  while (Value->K == Op::Select) {
    const Term *Condition = Value->Operands[0];
    bool Holds = is_contained(In.Guards, Condition);
    if (!Holds &&
        !is_contained(In.Guards, T.apply(Op::Not, Condition->Ty, Condition)))
      break;
    Value = Value->Operands[Holds ? 1 : 2];
  }
  return Value;
}

SmallVector<const Term *> Trace::contents(const Term *Local) {
  return to_vector(map_range(Now->Memory.partsOf(Local),
                             [](const auto &Part) { return Part.Value; }));
}

/// Stores a value somewhere in a variable.
void Trace::markUnknown(const Term *Local, const Term *Value) {
  if (Local == T.Nowhere)
    return;
  if (Local->IsAllocated)
    return storeInBlocks(Local, Value);
  SmallVector<const Term *> All = contents(Local);
  All.push_back(Value);
  Now->Memory.forget(Local);
  Now->Memory.set({Local->Id, Anywhere}, T.unknown(B.Types.i64(), All));
}

const Term *Trace::loadLocal(const Term *Pointer) {
  const Type *Ty = Pointer->Ty->Element;
  const Term *Base = Pointer->At.Base;
  const Term *Found = Now->Memory.lookup({Base->Id, *Pointer->At.Offset});
  if (Found && Found->Ty == Ty)
    return Found;
  // What is not initialised does not depend on the rest of its variable.
  SmallVector<const Term *> Inputs;
  for (auto [Key, Value] : Now->Memory.partsOf(Base))
    if (Key.second == Anywhere ||
        (Key.second < *Pointer->At.Offset + sizeAt(Pointer) &&
         Key.second + static_cast<int64_t>(Value->Ty->Size) >
             *Pointer->At.Offset))
      Inputs.push_back(Value);
  if (T.Nowhere && Ty->HasPointers)
    Inputs.push_back(T.Nowhere);
  return T.unknown(Ty, Inputs);
}

void Trace::storeLocal(const Term *Pointer, const Term *Value) {
  const Pointee &At = Pointer->At;
  for (auto [Key, Old] : Now->Memory.partsOf(At.Base))
    if (Key.second != Anywhere && Key.second < *At.Offset + sizeAt(Pointer) &&
        Key.second + static_cast<int64_t>(Old->Ty->Size) > *At.Offset &&
        (Key.second != *At.Offset || Old->Ty != Value->Ty))
      return markUnknown(At.Base, Value);
  Now->Memory.set({At.Base->Id, *At.Offset}, Value);
}

/// The cells of the array that a pointer stays in, if this iteration has by now
/// written them all.
SmallVector<Cell *> Trace::privateArray(const Term *Pointer) {
  const Pointee &At = Pointer->At;
  if (!At.isBounded() || At.Base->IsLocal)
    return {};
  SmallVector<Cell *> Found = overlapping(At.Base, At.Begin, At.End);
  int64_t Next = At.Begin;
  for (const Cell *C : Found) {
    const Term *Value = Now->Memory.lookup({At.Base->Id, C->Offset});
    if (!Value || !Value->Is.isFree() || C->Offset != Next)
      return {};
    Next = C->end();
  }
  return Next == At.End ? Found : SmallVector<Cell *>();
}

static const Term *ownerAt(const Term *Pointer) {
  return Pointer->K == Op::AddressOf && Pointer->Operands.size() == 1 &&
                 Pointer->Operands[0]->Ty->Element->Fields[Pointer->Member].Owns
             ? Pointer
             : nullptr;
}

const Term *Trace::load(const Term *Pointer, const Expr *Place) {
  const Type *Ty = Pointer->Ty->Element;
  if (isOpenChoice(Pointer)) {
    const Term *Test = Pointer->Operands[0];
    auto Arm = [&](const Term *Guard, unsigned I) {
      Now->Guards.push_back(Guard);
      const Term *Value = load(Pointer->Operands[I], Place);
      Now->Guards.pop_back();
      return Value;
    };
    const Term *Then = Arm(Test, 1);
    return T.choice(Test, Then, Arm(T.apply(Op::Not, Test->Ty, Test), 2));
  }
  if (Ty->isAggregate() && scalarsIn(Ty) <= MaxScalars) {
    SmallVector<const Term *> Members;
    for (uint64_t I = 0; I < Ty->members(); ++I)
      Members.push_back(load(T.addressOfMember(Pointer, I), Place));
    return T.aggregate(Ty, Members);
  }

  if (T.isNowhere(Pointer))
    return T.unknown(Ty, T.Nowhere);
  if (!Ty->isAggregate() && isExact(Pointer, /*Local=*/true))
    return settled(*Now, loadLocal(Pointer));
  if (isUpdated(Pointer))
    return loadUpdated(Pointer, Place);
  Cell *C = cellAt(Pointer);
  if (C && !C->Loose) {
    C->Read = true;
    C->Constant->Owner = ownerAt(Pointer);
    if (C->Writer)
      Current->Touching.insert(Place);
    const Term *Value = held(*Now, {C->Base->Id, C->Offset}, Ty);
    if (const Term *Range =
            Pointer->Member == 1 ? elementsOf(ownerAt(Pointer)) : nullptr)
      Value = Range->Operands[1];
    if (C->Dispenses && !Dispensed.contains(Value)) {
      Value = T.unknown(Value->Ty, {}, /*Varies=*/true);
      Now->Memory.set({C->Base->Id, C->Offset}, Value);
      Dispensed.insert(Value);
    }
    visit(Pointer, Visit::Read, Place, Value, C);
    return Value->Ty == Ty ? settled(*Now, Value) : T.unknown(Ty, Value);
  }

  // The address tells whether the value varies, but not where it points.
  SmallVector<const Term *> Inputs = {T.apply(
      Op::Deref, B.Types.boolType(),
      {Pointer, T.number(B.Types.i64(), isUnstored(Pointer) ? -1 : Epoch)})};
  for (const Term *Root : Pointer->Roots)
    if (Root->IsLocal)
      append_range(Inputs, Root->IsAllocated ? loadFromBlocks(Root, Ty)
                                             : contents(Root));
  SmallVector<Cell *> Private = privateArray(Pointer);
  for (const Cell *Each : Private)
    Inputs.push_back(Now->Memory.lookup({Each->Base->Id, Each->Offset}));
  bool IsOuter = Private.empty() && mayBeOuter(Pointer);
  if (IsOuter &&
      ((Inputs.size() > 1 && Ty->HasPointers) || mayBePartOfPointer(Pointer)))
    Inputs.push_back(T.unknown(B.Types.pointer(Ty)));
  else if (!IsOuter && T.Nowhere && Ty->HasPointers)
    Inputs.push_back(T.Nowhere);
  const Term *Value = T.apply(Op::Deref, Ty, Inputs);
  if (Inputs.size() == 1 && IsOuter)
    Value->Owner = ownerAt(Pointer);
  if (!Private.empty())
    Current->Touching.insert(Place);
  else if (IsOuter)
    visit(Pointer, Visit::Read, Place, Value, C);
  return Value;
}

void Trace::storeShared(const Term *Pointer, const Term *Value,
                        const Expr *Place, bool Picked) {
  if (isUpdated(Pointer))
    return storeUpdated(Pointer, Value, Place);
  Cell *C = cellAt(Pointer);
  if (publish(Value) && C)
    C->Grows = true;
  if (C && C->Writer) {
    if (Place->root()->Volatile ||
        (holderOf(Place) && holderOf(Place)->Volatile))
      doubt("it writes a volatile object");
    Current->Touching.insert(Place);
    visit(Pointer, Visit::Write, Place, Value, C);
    noteStore(*C, Value);
    C->Picked |= Picked && !isNamed(Pointer);
    C->StoresOld |= !Value->Is.isFree();
    Now->Memory.set({C->Base->Id, C->Offset},
                    Value->Ty == C->Place->Ty ? Value
                                              : T.unknown(C->Place->Ty, Value));
    return;
  }
  SmallVector<Cell *> Private = privateArray(Pointer);
  for (const Cell *Each : Private) {
    CellKey Key{Each->Base->Id, Each->Offset};
    const Term *Held = Now->Memory.lookup(Key);
    Now->Memory.set(Key, T.unknown(Held->Ty, {Held, Value, Pointer}));
  }
  if (!Private.empty()) {
    Current->Touching.insert(Place);
    return;
  }
  visit(Pointer, Visit::Write, Place, Value, C);
  observe({Pointer, Value});
}

/// Stores a scalar as if a branch led to each outcome of the pointer.
void Trace::storeEach(const Term *Pointer, const Term *Value,
                      const Expr *Place) {
  if (!Now || leadsNowhere(Pointer))
    return;
  if (!Pointer->Varies && !isOpenChoice(Pointer) && !mayBeLocal(Pointer))
    return storeShared(Pointer, Value, Place, /*Picked=*/true);
  if (!isOpenChoice(Pointer))
    return store(Pointer, Value, Place);
  const Term *Condition = Pointer->Operands[0];
  SmallVector<const Term *> Guards = Now->Guards;
  Path Other = split(Condition);
  storeEach(Pointer->Operands[1], T.assuming(Value, Condition, true), Place);
  std::swap(Now, Other);
  storeEach(Pointer->Operands[2], T.assuming(Value, Condition, false), Place);
  merge(std::move(Other));
  Now->Guards = std::move(Guards);
}

void Trace::store(const Term *Pointer, const Term *Value, const Expr *Place) {
  const Type *Ty = Pointer->Ty->Element;
  if (Ty->isAggregate() && scalarsIn(Ty) <= MaxScalars) {
    for (uint64_t I = 0; I < Ty->members(); ++I)
      store(T.addressOfMember(Pointer, I), T.member(Value, I), Place);
    return;
  }
  noteLeft(Pointer, Value);
  if (T.isNowhere(Pointer))
    return;
  if (!Ty->isAggregate() && isExact(Pointer, /*Local=*/true))
    return storeLocal(Pointer, Value);
  if (!Ty->isAggregate() && !Synchronised && picksShared(Pointer))
    return storeEach(Pointer, Value, Place);
  for (const Term *Root : Pointer->Roots)
    if (Root->IsLocal)
      markUnknown(Root,
                  T.unknown(Value->Ty,
                            {Value, T.unknown(B.Types.boolType(), Pointer)}));
  if (mayBeOuter(Pointer)) {
    storeShared(Pointer, Value, Place);
  } else if (any_of(Pointer->Roots, [&](const Term *Root) {
               return Published.contains(Root);
             })) {
    observe({Pointer, Value});
    publish(Value);
  }
}

SetVector<const Term *> Trace::localsOf(Terms::List Values) {
  SetVector<const Term *> Locals;
  auto Add = [&](Terms::List Some) {
    for (const Term *Value : Some)
      Locals.insert_range(make_filter_range(
          Value->Roots, [](const Term *Root) { return Root->IsLocal; }));
  };
  Add(Values);
  for (size_t I = 0; I < Locals.size(); ++I)
    Add(contents(Locals[I]));
  return Locals;
}

SetVector<const Term *> Trace::clobber(Terms::List Values,
                                       const SetVector<const Term *> *Only) {
  SetVector<const Term *> Locals = localsOf(Values), Found(from_range, Values);
  for (const Term *Local : Locals)
    Found.insert_range(contents(Local));
  observe(Found.getArrayRef());
  // Only a recursive call is known to change some and not others.
  if (InRecursion && T.Nowhere && !Only && !Locals.empty())
    Again |= !std::exchange(RecursionLeavesOuter, true);
  SmallVector<const Term *> Sources(Found.getArrayRef());
  if (Only)
    Sources = leftByRecursion(Found.getArrayRef());
  else
    Sources.push_back(T.unknown(B.Types.pointer(B.Types.byte())));
  for (const Term *Local : Locals)
    if (!Only || Only->contains(Local))
      markUnknown(Local, T.unknown(Local->IsAllocated ? Local->Ty
                                   : Local->Ty->Element->HasPointers
                                       ? B.Types.i64()
                                       : B.Types.boolType(),
                                   Sources, /*Varies=*/true));
  return Found;
}

} // namespace offloadcc
