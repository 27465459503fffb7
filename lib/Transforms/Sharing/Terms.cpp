#include "Terms.h"
#include "offloadcc/IR/Constants.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

/// Each further level doubles the work of seeing through a choice.
constexpr unsigned MaxChoices = 8;

uint64_t scalarsIn(const Type *T) {
  constexpr uint64_t Countless = 1 << 30;
  uint64_t Count = T->Union ? Countless
                   : T->isArray()
                       ? std::min(T->Count, Countless) * scalarsIn(T->Element)
                       : !T->isRecord();
  for (const Field &F : T->Fields)
    Count += scalarsIn(F.Ty);
  return std::min(Count, Countless);
}

static Expr node(Op K, const Type *Ty, uint64_t Member = 0) {
  Expr E;
  E.K = K;
  E.Ty = Ty;
  E.Member = Member;
  return E;
}

const Expr *stepped(Builder &B, const Term *Step, Builder::Exprs Operands) {
  if (Step->K == Op::Offset)
    return B.offset(Operands[0], Operands[1]);
  const Expr *Whole = B.deref(Operands[0]);
  return B.addressOf(Operands.size() == 1 ? B.field(Whole, Step->Member)
                                          : B.index(Whole, Operands[1]));
}

bool isOpenChoice(const Term *Pointer) {
  return Pointer->K == Op::Select && !Pointer->Outside &&
         Pointer->Choices <= MaxChoices;
}

void forEachConjunct(const Term *Condition, bool Holds,
                     function_ref<void(const Term *, bool)> F) {
  Terms::List Parts = Condition->Operands;
  if (Condition->K == Op::Not)
    return forEachConjunct(Parts[0], !Holds, F);
  F(Condition, Holds);
  for (bool InThen : {true, false})
    if (Condition->K == Op::Select && Parts[InThen ? 2 : 1]->Number == !Holds) {
      forEachConjunct(Parts[0], InThen, F);
      forEachConjunct(Parts[InThen ? 1 : 2], Holds, F);
    }
}

static void include(SmallVectorImpl<const Term *> &Set, Terms::List More) {
  for (const Term *Each : More)
    if (!is_contained(Set, Each))
      Set.push_back(Each);
}

static void inherit(Term &T, Terms::List Inputs) {
  for (const Term *Input : Inputs) {
    T.Varies |= Input->Varies;
    for (const Expr *Atomic : Input->Answers)
      if (!is_contained(T.Answers, Atomic))
        T.Answers.push_back(Atomic);
    if (T.Is.isFree())
      T.Is = Input->Is.spoilt();
    for (Cell *Other : {Input->Is.Of, Input->Also})
      if (Other && Other != T.Is.Of)
        T.Also = Other;
    if (!T.Ty->isBool() && !T.Ty->isFloat() && T.K != Op::Difference) {
      include(T.Roots, Input->Roots);
      include(T.Homes, Input->Homes);
    }
  }
}

const Term *Terms::add(Term New) {
  Term &T = Storage.emplace_back(std::move(New));
  T.Id = Storage.size();
  if ((T.Ty->isPointer() || (T.Ty->HasPointers && T.K == Op::Deref)) &&
      T.Roots.empty() && !T.IsZero)
    T.Homes = T.Roots = {&T};
  if (Nowhere && T.Ty->isPointer() && T.IsZero)
    T.Homes = T.Roots = {Nowhere};
  T.Steady = T.Outside || T.IsIndex ||
             (T.K != Op::Variable && T.K != Op::Deref &&
              all_of(T.Operands, [](const Term *X) { return X->Steady; }));
  if (T.Ty->isPointer() && (T.IsLocal || T.Outside) && !T.At.Offset)
    T.At = {{&T, 0}};
  return &T;
}

const Term *Terms::unknown(const Type *Ty, List Inputs, bool Varies) {
  Term T{.Ty = Ty, .Varies = Varies};
  inherit(T, Inputs);
  return add(std::move(T));
}

static Pointee eitherAddress(Pointee A, Pointee Other) {
  if (A.Base != Other.Base)
    return {};
  bool Same = A.Begin == Other.Begin && A.End == Other.End;
  return {{A.Base, A.Offset == Other.Offset ? A.Offset : std::nullopt},
          Same ? A.Begin : 0,
          Same ? A.End : 0};
}

const Term *Terms::range(const Term *First, const Term *Last) {
  return add({.K = Op::Aggregate,
              .Ty = First->Ty,
              .Operands = {First, Last},
              .Roots = First->Roots});
}

const Term *Terms::rehoused(const Term *Value, const Term *From, List To) {
  if (Value->K == Op::Aggregate && Value->Ty->HasPointers)
    return aggregate(Value->Ty,
                     map_to_vector(Value->Operands, [&](auto *Member) {
                       return rehoused(Member, From, To);
                     }));
  if (!Value->Ty->isPointer() || (From && !is_contained(Value->Homes, From)))
    return Value;
  Term Same{.K = Op::Cast,
            .Ty = Value->Ty,
            .Operands = {Value},
            .Node = B.make(Op::Cast, Value->Ty),
            .Outside = Value->Outside};
  inherit(Same, Value);
  Same.At = Value->At;
  llvm::erase_if(Same.Homes,
                 [&](const Term *Home) { return !From || Home == From; });
  include(Same.Homes, To);
  return add(std::move(Same));
}

const Term *Terms::either(const Term *A, const Term *Other, size_t Since) {
  if (A->Ty != Other->Ty)
    return unknown(A->Ty, {A, Other});
  Term T{.Ty = A->Ty};
  inherit(T, {A, Other});
  T.Is = eitherForm(A->Is, Other->Is);
  T.At = eitherAddress(A->At, Other->At);
  // One pass cannot tell which array another has taken.
  for (const Term *Home : std::exchange(T.Homes, {}))
    include(T.Homes,
            Home->Steady || Home->Id <= Since ? List(Home) : Home->Roots);
  return add(std::move(T));
}

bool Terms::covers(const Term *General, const Term *Value) {
  // A loop finds new pointers in memory on every pass. One stands for all, or
  // for all from one vector.
  auto IsCovered = [&](const Term *Root) {
    return any_of(General->Homes, [&](const Term *Known) {
      return Known == Root ||
             (!Root->IsLocal && !Root->Outside && !Known->IsLocal &&
              !Known->Outside && is_contained(Known->Roots, Known) &&
              (!Known->Owner || Known->Owner == Root->Owner));
    });
  };
  return (General->Varies || !Value->Varies) &&
         all_of(Value->Answers,
                [&](const Expr *Atomic) {
                  return is_contained(General->Answers, Atomic);
                }) &&
         General->Is == eitherForm(General->Is, Value->Is) &&
         General->At == eitherAddress(General->At, Value->At) &&
         all_of(Value->Homes, [&](const Term *Home) {
           return is_contained(General->Homes, Home) ||
                  all_of(Home->Roots, IsCovered) || General->Ty->isBool() ||
                  General->Ty->isFloat();
         });
}

const Term *Terms::intern(const Expr &Node, List Operands,
                          function_ref<void(Term &)> Complete) {
  SmallVector<uint64_t, 10> Key = {
      to_underlying(Node.K), reinterpret_cast<uintptr_t>(Node.Ty), Node.Member,
      reinterpret_cast<uintptr_t>(Node.Callee),
      // A module saves each name once.
      reinterpret_cast<uintptr_t>(Node.Name.data())};
  if (Node.K == Op::Int || Node.K == Op::Float)
    append_range(Key,
                 ArrayRef(Node.Bits.getRawData(), Node.Bits.getNumWords()));
  for (const Term *Operand : Operands)
    Key.push_back(Operand->Id);
  const Term *Known = Interned.lookup(Key);
  if (!Known) {
    Term T{.K = Node.K, .Ty = Node.Ty, .Member = Node.Member};
    T.Operands.assign(Operands.begin(), Operands.end());
    inherit(T, Operands);
    Complete(T);
    Interned[ArrayRef(Key).copy(Keys)] = Known = add(std::move(T));
  }
  return Known;
}

const Term *Terms::number(const Type *Ty, int64_t Value) {
  return apply(B.integer(Ty, Value), {});
}

/// The function whose address a term is, if there is one.
static const Global *addressedFunction(const Term *T) {
  const Expr *E = (T->K == Op::Cast ? T->Operands[0] : T)->Outside;
  const Global *G =
      E && E->K == Op::AddressOf ? E->operand(0)->Object : nullptr;
  return G && G->isFunction() && !G->Weak ? G : nullptr;
}

static std::optional<int64_t> fold(const Expr *E, Terms::List Operands) {
  // Eigen hands its `min` on by address.
  if (E->K == Op::Ne && all_of(Operands, addressedFunction))
    return addressedFunction(Operands[0]) != addressedFunction(Operands[1]);
  // Two pointers with one base compare as their offsets do.
  bool ArePointers = Operands.size() == 2 && Operands[0]->Ty->isPointer();
  if (ArePointers && Operands[0]->At.Base != Operands[1]->At.Base)
    return std::nullopt;
  SmallVector<KnownNumber, 2> Numbers;
  for (const Term *X : Operands)
    Numbers.push_back({ArePointers ? X->At.Offset : X->Number, X->Ty});
  return foldNumbers(E, Numbers);
}

const Term *Terms::apply(Op K, const Type *Ty, List Operands) {
  return apply(B.make(K, Ty), Operands);
}

const Term *Terms::apply(const Expr *E, List Operands) {
  if (E->K == Op::Eq)
    return apply(Op::Not, E->Ty, apply(Op::Ne, E->Ty, Operands));
  if (E->K == Op::Not && Operands[0]->K == Op::Not)
    return Operands[0]->Operands[0];
  if (E->K == Op::Ne && Operands[1]->IsZero && Operands[0]->K == Op::Cast &&
      Operands[0]->Operands[0]->Ty->isBool())
    return Operands[0]->Operands[0];
  if (E->K == Op::Offset)
    return offset(E, Operands[0], Operands[1]);
  if (E->K == Op::Cast && E->Ty->isPointer() && Operands[0]->Ty->isPointer() &&
      isOpenChoice(Operands[0])) {
    List Parts = Operands[0]->Operands;
    const Term *Then = apply(E, Parts[1]);
    return choice(Parts[0], Then, apply(E, Parts[2]));
  }
  if (E->K == Op::Cast && E->Ty->isPointer() && Operands[0]->IsZero)
    return apply(B.zero(E->Ty), {});
  if (std::optional<int64_t> Value = fold(E, Operands))
    return number(E->Ty, *Value);
  return intern(*E, Operands, [&](Term &T) {
    T.Node = E;
    T.Is = operatorForm(*E, Operands);
    T.Number = E->asInt();
    T.IsZero = E->K == Op::Zero || T.Number == 0 ||
               (E->K == Op::Float && E->asFloat().isZero());
    if (E->K == Op::Cast && E->Ty->isPointer()) {
      T.At = Operands[0]->At;
      // This may be the way from a member array back to its struct.
      if (const Type *To = E->Ty->Element;
          To->isRecord() && any_of(T.Homes, [&](const Term *Home) {
            return Home->Ty->isPointer() && Home->Ty->Element != To &&
                   Home->Ty->Element->Element != To;
          }))
        T.Homes = T.Roots;
    }
    if (E->K == Op::Cast && E->Ty->isInt() && E->Ty->Bits >= 32)
      T.IsIndex = Operands[0]->IsIndex;
    SmallVector<const Expr *> Outside;
    for (const Term *Operand : Operands)
      Outside.push_back(Operand->Outside);
    if (!is_contained(Outside, nullptr) && E->K != Op::Deref)
      T.Outside = B.remake(E, E->Ty, Outside);
  });
}

/// Turns a choice on a compound condition into choices on its parts.
const Term *Terms::boundChoice(const Term *Condition, const Term *Then,
                               const Term *Else) {
  if (Condition->K == Op::Select && Condition->Is.K != Form::Running &&
      Condition->Choices < MaxChoices)
    return choice(Condition->Operands[0],
                  choice(Condition->Operands[1], Then, Else),
                  choice(Condition->Operands[2], Then, Else));
  for (bool InThen : {true, false}) {
    const Term *Arm = InThen ? Then : Else, *Other = InThen ? Else : Then;
    if (Arm->K != Op::Select || !Arm->Operands[0]->Is.isFree() ||
        !is_contained(drop_begin(Arm->Operands), Other) ||
        Arm->Choices >= MaxChoices)
      continue;
    auto With = [&](bool Holds) {
      const Term *Value = Arm->Operands[Holds ? 1 : 2];
      return choice(assuming(Condition, Arm->Operands[0], Holds),
                    InThen ? Value : Other, InThen ? Other : Value);
    };
    const Term *IfHolds = With(true);
    return choice(Arm->Operands[0], IfHolds, With(false));
  }
  return nullptr;
}

const Term *Terms::assuming(const Term *Value, const Term *Condition,
                            bool Holds) {
  if (Value->K == Op::Select && Value->Operands[0] == Condition)
    return assuming(Value->Operands[Holds ? 1 : 2], Condition, Holds);
  // No term is older than its operands.
  if (Value->Is.isFree() || Value->Id < Condition->Id ||
      (Value->K != Op::Select && !Value->Node))
    return Value;
  auto [Known, New] =
      Assumed.try_emplace({Value->Id, Condition->Id, Holds}, Value);
  if (!New)
    return Known->second;
  SmallVector<const Term *, 3> Operands;
  for (const Term *Operand : Value->Operands)
    Operands.push_back(assuming(Operand, Condition, Holds));
  if (Operands != Value->Operands)
    Known->second = again(Value, Operands);
  return Known->second;
}

const Term *Terms::again(const Term *Value, List Operands) {
  return Value->K == Op::Select ? choice(Operands[0], Operands[1], Operands[2])
                                : apply(Value->Node, Operands);
}

const Term *Terms::choice(const Term *Condition, const Term *Then,
                          const Term *Else) {
  if (Condition->Number)
    return *Condition->Number ? Then : Else;
  if (Condition->K == Op::Not)
    return choice(Condition->Operands[0], Else, Then);
  if (Then->K == Op::Select && Then->Operands[0] == Condition)
    Then = Then->Operands[1];
  if (Else->K == Op::Select && Else->Operands[0] == Condition)
    Else = Else->Operands[2];
  if (Then == Else)
    return Then;
  if (Then->Ty != Else->Ty)
    return unknown(Then->Ty, {Condition, Then, Else});
  if (Then->Ty->isBool() && Then->Number == 1 && Else->Number == 0)
    return Condition;
  if (Then->Ty->isAggregate() && scalarsIn(Then->Ty) <= MaxScalars) {
    SmallVector<const Term *> Members;
    for (uint64_t I = 0; I < Then->Ty->members(); ++I)
      Members.push_back(choice(Condition, member(Then, I), member(Else, I)));
    return aggregate(Then->Ty, Members);
  }
  Form Is = choiceForm(Condition, Then, Else);
  if (!Condition->Is.isFree() && Is.K == Form::Spoilt)
    if (const Term *Simpler = boundChoice(Condition, Then, Else))
      return Simpler;
  unsigned Choices =
      1 + std::max({Condition->Choices, Then->Choices, Else->Choices});
  if (Then->Ty->isPointer() && Choices > MaxChoices && !Is.Of)
    return unknown(Then->Ty, {Condition, Then, Else});
  return intern(
      node(Op::Select, Then->Ty), {Condition, Then, Else}, [&](Term &T) {
        T.Is = Is;
        T.Choices = Choices;
        if (Condition->Outside && Then->Outside && Else->Outside &&
            Choices < MaxChoices)
          T.Outside =
              B.select(Condition->Outside, Then->Outside, Else->Outside);
      });
}

const Term *Terms::aggregate(const Type *Ty, List Members) {
  return intern(node(Op::Aggregate, Ty), Members, [](Term &) {});
}

const Term *Terms::member(const Term *Whole, uint64_t I) {
  const Type *Ty = Whole->Ty->member(I);
  if (Whole->K == Op::Aggregate && I < Whole->Operands.size())
    return Whole->Operands[I];
  if (Whole->K == Op::Aggregate || Whole->K == Op::Zero)
    return apply(B.zero(Ty), {});
  return intern(node(Op::Field, Ty, I), Whole, [](Term &) {});
}

/// Collects the conditions that keep code outside the map from computing an
/// integer. Returns whether there are few of them, and nothing else does.
static bool collectTests(const Term *T, SmallVectorImpl<const Term *> &Tests,
                         unsigned Depth = 0) {
  if (T->Outside)
    return true;
  if (Depth > 2 * MaxChoices)
    return false;
  Terms::List Rest = T->Operands;
  if (T->Ty->isBool() || T->K == Op::Select) {
    Tests.push_back(T->Ty->isBool() ? T : Rest.consume_front());
    if (T->Ty->isBool())
      Rest = {};
  } else if (!is_contained(
                 {Op::Cast, Op::Add, Op::Sub, Op::Mul, Op::Or, Op::Shl},
                 T->K)) {
    return false;
  }
  return Tests.size() <= MaxChoices && all_of(Rest, [&](const Term *Operand) {
           return collectTests(Operand, Tests, Depth + 1);
         });
}

/// An integer that passes `collectTests`, once one of its tests is decided.
const Term *Terms::decided(const Term *I, const Term *Test, bool Holds) {
  if (I == Test)
    return truth(Holds);
  if (I->Outside || I->Ty->isBool())
    return I;
  SmallVector<const Term *, 3> Operands;
  for (const Term *Operand : I->Operands)
    Operands.push_back(decided(Operand, Test, Holds));
  return again(I, Operands);
}

const Term *
Terms::stepEach(const Term *Pointer, const Term *I,
                function_ref<const Term *(const Term *, const Term *)> Step) {
  SmallVector<const Term *> Tests;
  bool Fixed = collectTests(I, Tests);
  if (isOpenChoice(Pointer) && (Fixed || !I->Varies)) {
    const Term *Then = Step(Pointer->Operands[1], I);
    return choice(Pointer->Operands[0], Then, Step(Pointer->Operands[2], I));
  }
  if (!Pointer->Outside || !Fixed || Tests.empty())
    return nullptr;
  const Term *Then = Step(Pointer, decided(I, Tests[0], true));
  return choice(Tests[0], Then, Step(Pointer, decided(I, Tests[0], false)));
}

const Term *Terms::offset(const Expr *E, const Term *Pointer,
                          const Term *Count) {
  if (const Term *Each =
          stepEach(Pointer, Count, [&](const Term *From, const Term *By) {
            return offset(E, From, By);
          }))
    return Each;
  return intern(*E, {Pointer, Count}, [&](Term &T) {
    T.Roots = Pointer->Roots;
    T.Homes = Pointer->Homes;
    T.At = Pointer->At.advanced(Count->Number, E->Ty->Element->Size);
    if (Pointer->Outside && Count->Outside)
      T.Outside = B.offset(Pointer->Outside, Count->Outside);
  });
}

const Term *Terms::addressOfField(const Term *Pointer, uint64_t I) {
  if (isOpenChoice(Pointer))
    return choice(Pointer->Operands[0], addressOfField(Pointer->Operands[1], I),
                  addressOfField(Pointer->Operands[2], I));
  const Field &F = Pointer->Ty->Element->Fields[I];
  return intern(node(Op::AddressOf, B.Types.pointer(F.Ty), I), Pointer,
                [&](Term &T) {
                  T.At = Pointer->At.advanced(1, F.Offset);
                  if (Pointer->Outside)
                    T.Outside = stepped(B, &T, Pointer->Outside);
                });
}

const Term *Terms::addressOfElement(const Term *Pointer, const Term *I) {
  if (const Term *Each =
          stepEach(Pointer, I, [&](const Term *From, const Term *By) {
            return addressOfElement(From, By);
          }))
    return Each;
  const Type *Array = Pointer->Ty->Element;
  return intern(node(Op::AddressOf, B.Types.pointer(Array->Element)),
                {Pointer, I}, [&](Term &T) {
                  T.Roots = Pointer->Roots;
                  T.Homes = Pointer->Homes;
                  // A pointer to the first of all rows often runs over them.
                  if (Array->Count > 1 && T.Homes == T.Roots &&
                      !mayBeLocal(&T) &&
                      (!Pointer->Outside || (Pointer->K == Op::AddressOf &&
                                             Pointer->Operands.size() == 1)))
                    T.Homes = {Pointer};
                  T.At = Pointer->At;
                  // A pointer to the first element of a row often runs over all
                  // rows.
                  if (T.At.Offset && !T.At.isBounded() && Array->Count > 1) {
                    T.At.Begin = *T.At.Offset;
                    T.At.End = T.At.Begin + static_cast<int64_t>(Array->Size);
                  }
                  T.At = T.At.advanced(I->Number, Array->Element->Size);
                  if (Pointer->Outside && I->Outside)
                    T.Outside = stepped(B, &T, {Pointer->Outside, I->Outside});
                });
}

const Term *Terms::addressOfMember(const Term *Pointer, uint64_t I) {
  return Pointer->Ty->Element->isRecord()
             ? addressOfField(Pointer, I)
             : addressOfElement(Pointer,
                                number(B.Types.i32(), static_cast<int64_t>(I)));
}

} // namespace offloadcc
