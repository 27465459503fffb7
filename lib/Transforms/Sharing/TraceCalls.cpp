// Calls. Each is followed into a copy of its callee.

#include "Trace.h"
#include "offloadcc/IR/Reachable.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// The library's multiplication mixes the parts, so it is known by its flag.
const Term *Trace::complexProduct(const Expr *E, Terms::List Arguments) {
  if (!E->Callee->MultipliesComplex || Arguments.size() != 2 ||
      Arguments[0]->Is.isFree() == Arguments[1]->Is.isFree())
    return nullptr;
  const Term *Old = Arguments[Arguments[0]->Is.isFree()];
  SmallVector<const Term *> Parts;
  for (Combiner By : {Combiner::RealOfProduct, Combiner::ImaginaryOfProduct}) {
    const Term *Part = T.member(Old, Parts.size());
    Form Is = Part->Is;
    if (Is.K != Form::Running || (!Is.isOld() && Is.By != By) ||
        (!Parts.empty() && (Is.Of->Base != Parts[0]->Is.Of->Base ||
                            Is.Of->Offset != Parts[0]->Is.Of->end())))
      return nullptr;
    Is.By = By;
    Is.Ordered |= Is.Ty != Part->Ty;
    Parts.push_back(T.add({.Ty = Part->Ty, .Is = Is, .Varies = true}));
  }
  Products[Parts[0]->Ty->Size] = E->Callee;
  return T.aggregate(E->Ty, Parts);
}

/// Whether F's result depends on its arguments alone, and it does nothing else.
static bool isSelfContained(Function *F) {
  return none_of(F->Parameters,
                 [](const Variable *P) { return P->Ty->HasPointers; }) &&
         !F->Result->HasPointers &&
         !effectsWithCallees(F->Body).any(
             (Effects::Lasting & ~Effects::Writes) | Effects::OfThread) &&
         // So it can write only its own variables.
         none_of(reachableFunctions(F), [](const Function *Each) {
           return anyExpr(Each->Body, [](const Expr *E) {
             return (E->Object && !E->Object->Constant) ||
                    (E->K == Op::Cast && E->Ty->isPointer() &&
                     !E->operand(0)->Ty->isPointer());
           });
         });
}

/// A small function of integers is most likely part of an address.
static bool isFormula(Function *F) {
  constexpr size_t Largest = 100;
  return !F->Result->isFloat() && none_of(F->Parameters, [](const Variable *P) {
    return P->Ty->isFloat();
  }) && sizeWithCallees(F, Largest, [](const Stmt &S) {
          return S.K == Stmt::Loop;
        }) < Largest;
}

/// A standard algorithm keeps to its range, however it gets about in it.
const Term *Trace::rangeOf(const Function &Callee, Terms::List Arguments) {
  // An iterator is a pointer, or holds nothing but one.
  auto PointerIn = [&](const Term *Value) {
    if (Value->Ty->isRecord() && Value->Ty->Fields.size() == 1)
      Value = T.member(Value, 0);
    return Value->Ty->isPointer() && !Value->Roots.empty() && !mayBeLocal(Value)
               ? Value
               : nullptr;
  };
  SmallVector<const Term *> Pointers;
  for (auto [P, Argument] : zip(Callee.Parameters, Arguments))
    if (P->InRange)
      Pointers.push_back(PointerIn(Argument));
  if (Pointers.size() < 2 || is_contained(Pointers, nullptr) ||
      (Current->Source && Current->Source->InLibrary))
    return nullptr;
  return T.range(Pointers.front(), Pointers.back());
}

const Term *Trace::released(const Term *Pointer) {
  // The author's own function need not keep to an algorithm's range.
  if (!Current->Source || !Current->Source->InLibrary)
    for (const Term *Home : to_vector(Pointer->Homes))
      if (Home->K == Op::Aggregate && Home->Ty->isPointer())
        Pointer = T.rehoused(Pointer, Home, Home->Operands[0]->Homes);
  return Pointer;
}

/// Counts the owners that a call adds or drops. Returns whether it does no more
/// than that. While the last owner stays, only atomics reach the counter.
bool Trace::leavesOwner(const Function &Callee, const Term *Counter) {
  if (!KeepsOwners || !mayBeOuter(Counter))
    return false;
  const Type *Int = B.Types.i32();
  const Term *&Slot = OwnOwners[Counter];
  if (!Slot)
    Slot = T.add({.Ty = B.Types.pointer(Int), .IsLocal = true});
  const Term *Before = Now->Memory.lookup({Slot->Id, 0});
  Before = Before ? Before : T.number(Int, 0);
  int64_t Count = settled(*Now, Before)->Number.value_or(0);
  if (mayBeLocal(Counter) || (Callee.DropsOwner && Count == 0)) {
    KeepsOwners = false;
    Again = true;
    return false;
  }
  const Term *After = T.number(Int, Count + (Callee.AddsOwner ? 1 : -1));
  // A path that has no entry would take it from this one.
  if (!Now->Memory.lookup({Slot->Id, 0}))
    for (const Term *Guard : reverse(Now->Guards))
      After = T.choice(Guard, After, Before);
  Now->Memory.set({Slot->Id, 0}, After);
  observe(Counter);
  return Reductions.WritesElsewhere = true;
}

/// A call that leads back to the activation that stands for it.
const Term *Trace::reenter(const Expr *E, Activation &A,
                           Terms::List Arguments) {
  Current->Reenters[E] = &A;
  observe(Arguments);
  for (auto [Known, Given] : zip(A.General, Arguments)) {
    if (Known == Given ||
        (A.Widened.contains(Known) && Terms::covers(Known, Given)))
      continue;
    for (const Term *Root : Given->Roots)
      if (Root->IsLocal && !is_contained(Known->Roots, Root))
        A.Changes.set_union(localsOf(Root));
    Known = T.either(Known, Given, A.Since);
    A.Widened.insert(Known);
    A.Again = true;
  }
  assumeStores();
  return T.unknown(
      E->Ty, leftByRecursion(clobber(Arguments, &A.Changes).getArrayRef()),
      /*Varies=*/true);
}

void Trace::recurse(Activation &A, Terms::List Arguments) {
  SaveAndRestore Inside(InRecursion, true);
  observe(Arguments);
  State Entry = *Now;
  size_t Visited = Visits.size();
  SetVector<const Term *> Reached = localsOf(Arguments);
  A.Since = T.size();
  A.General.assign(Arguments.begin(), Arguments.end());
  do {
    A.Again = false;
    Now = Entry;
    Visits.resize(Visited);
    assumeStores();
    clobber(Arguments, &A.Changes);
    State Before = *Now;
    enter(A, to_vector(A.General));
    for (const Term *Local : Now ? Reached.getArrayRef() : Terms::List())
      if (Before.Memory.partsOf(Local) != Now->Memory.partsOf(Local))
        A.Again |= A.Changes.insert(Local);
  } while (A.Again && !gaveUp());
}

const Term *Trace::call(const Expr *E, Terms::List Arguments) {
  if (const Term *Product = complexProduct(E, Arguments))
    return Product;
  if ((E->Callee->AddsOwner || E->Callee->DropsOwner) && !Arguments.empty() &&
      leavesOwner(*E->Callee, Arguments[0]))
    return T.unknown(E->Ty);
  if (E->Callee->OnHost)
    return hostCall(E, Arguments);
  // Its calls keep their order, and a repair has answered for them.
  if (E->Callee->Lanewise && Of.Vouched) {
    clobber(Arguments);
    return T.unknown(E->Ty);
  }
  auto [Kind, IsNew] = Kinds.try_emplace(E->Callee);
  if (IsNew)
    Kind->second = {isSelfContained(E->Callee), isFormula(E->Callee)};
  if (Kind->second == std::pair(true, false) &&
      all_of(Arguments, [](const Term *A) { return A->Is.isFree(); }) &&
      !(Unroll && E->Ty->isInt() &&
        all_of(Arguments, [](const Term *A) { return A->Number; }))) {
    // A test must not make a call that no iteration may come to.
    const Term *Value = T.apply(E, Arguments);
    return Value->Outside && !Now->Guards.empty() && E->Ty->isInt()
               ? T.unknown(E->Ty, Arguments)
               : Value;
  }
  if (const Term *Value = largeCall(E, Arguments))
    return Value;

  for (Activation *A = Current; A; A = A->Caller)
    if (A->Source == E->Callee)
      return reenter(E, *A, Arguments);

  std::unique_ptr<Activation> &Known = Current->Callees[E];
  if (!Known) {
    Known = std::make_unique<Activation>(copyFunction(B, *E->Callee), E->Callee,
                                         Current, E->Loc);
    prepare(Known->Code->Body);
  }
  Activation &Own = *Known;
  const Term *Slot = T.add({.Ty = B.Types.pointer(E->Ty), .IsLocal = true});
  SaveAndRestore Into(Result, Slot);
  SmallVector<const Term *> Given(Arguments);
  const Term *Range = rangeOf(*E->Callee, Arguments);
  for (auto [P, Argument] : zip(E->Callee->Parameters, Given))
    if (Range && P->InRange)
      Argument = T.rehoused(Argument, nullptr, Range);
  if (Recursive.contains(E->Callee))
    recurse(Own, Given);
  else
    enter(Own, Given);
  if (!Now || E->Ty->isVoid())
    return T.unknown(E->Ty);
  const Term *Value = load(Slot, nullptr);
  Now->Memory.forget(Slot);
  // The caller may step out of the range.
  return Range ? T.rehoused(Value, Range, Range->Operands[0]->Homes) : Value;
}

} // namespace offloadcc
