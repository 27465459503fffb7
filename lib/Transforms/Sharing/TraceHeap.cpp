// Memory that an iteration allocates is its own. Another can reach it only
// through a pointer in shared memory, and the store of that pointer is judged
// like any other. One term stands for all the blocks of one place in the code.

#include "Trace.h"

using namespace llvm;

namespace offloadcc {

const Term *Trace::allocation(const Expr *E, Terms::List Arguments) {
  SmallVector<const Term *, 2> Sources;
  if (E->Is == Intrinsic::Deallocation || E->Is == Intrinsic::Reallocation) {
    // To free a block is to store to all of it.
    const Term *Old = Sources.emplace_back(Arguments[0]);
    while (Old->K == Op::Cast && Old->Operands[0]->Ty->isPointer())
      Old = Old->Operands[0];
    if (mayBeOuter(Old))
      visit(T.apply(Op::Offset, Old->Ty,
                    {Old, T.unknown(B.Types.i64(), {}, /*Varies=*/true)}),
            Visit::Write, nullptr, nullptr);
  }
  if (E->Is == Intrinsic::Deallocation)
    return T.unknown(E->Ty);
  const Term *&Blocks = Current->Allocations[E];
  if (!Blocks)
    Blocks = T.add({.Ty = E->Ty, .IsLocal = true, .IsAllocated = true});
  if (InRecursion)
    Again |= AllocatedInRecursion.insert(Blocks);
  Sources.push_back(Blocks);
  return T.unknown(E->Ty, Sources, /*Varies=*/true);
}

/// Under which offset blocks keep the values of a type. Those of the types that
/// may alias any other lie `Anywhere`.
int64_t Trace::shelfOf(const Type *Ty) {
  if (!Of.ByTypes || Ty->isAggregate() || Ty->Size == 1 ||
      Punned.contains(Ty) || (Ty->isPointer() && Ty->Element->isVoid()))
    return Anywhere;
  return Shelves
      .try_emplace(Ty->isInt() ? B.Types.intType(Ty->Bits, true) : Ty,
                   Shelves.size())
      .first->second;
}

void Trace::storeInBlocks(const Term *Blocks, const Term *Value) {
  CellKey Key{Blocks->Id, shelfOf(Value->Ty)};
  SmallVector<const Term *, 2> All = {Value};
  if (const Term *Held = Now->Memory.lookup(Key))
    All.push_back(Held);
  Now->Memory.set(Key, T.unknown(B.Types.i64(), All));
}

SmallVector<const Term *> Trace::loadFromBlocks(const Term *Blocks,
                                                const Type *Ty) {
  int64_t Shelf = shelfOf(Ty);
  SmallVector<const Term *> Inputs;
  for (auto [Key, Value] : Now->Memory.partsOf(Blocks))
    if (Shelf == Anywhere || Key.second == Anywhere || Key.second == Shelf)
      Inputs.push_back(Value);
    else if (!Value->Is.isFree())
      Inputs.push_back(T.unknown(B.Types.boolType(), Value));
  return Inputs;
}

bool Trace::publish(const Term *Value) {
  if (!T.Nowhere || !Value->Ty->HasPointers)
    return false;
  bool Any = false;
  for (const Term *Blocks : localsOf(Value))
    if (Blocks->IsAllocated) {
      Any = true;
      Again |= Published.insert(Blocks).second;
      observe(contents(Blocks));
      // A store through the shared pointer is not seen to reach them.
      markUnknown(Blocks, T.unknown(Blocks->Ty));
    }
  return Any;
}

void Trace::noteLeft(const Term *Pointer, const Term *Value) {
  if (!InRecursion || !T.Nowhere || RecursionLeavesOuter ||
      !mayBeOuter(Value) || (!Value->Ty->HasPointers && Value->Ty->Size != 1))
    return;
  auto IsSeen = [&](const Term *Root) {
    for (const Activation *A = Current; A; A = A->Caller)
      if (A->Changes.contains(Root))
        return true;
    return Root->IsAllocated || Root == T.Nowhere ||
           (Root == Result && Recursive.contains(Current->Source));
  };
  if (any_of(Pointer->Roots, IsSeen))
    Again = RecursionLeavesOuter = true;
}

SmallVector<const Term *> Trace::leftByRecursion(Terms::List Found) {
  SmallVector<const Term *> Sources(AllocatedInRecursion.getArrayRef());
  if (!T.Nowhere || RecursionLeavesOuter) {
    append_range(Sources, Found);
    Sources.push_back(T.unknown(B.Types.pointer(B.Types.byte())));
    return Sources;
  }
  append_range(Sources, localsOf(Found));
  Sources.push_back(T.Nowhere);
  Sources.push_back(T.unknown(B.Types.boolType(), Found));
  return Sources;
}

bool Trace::mayBePartOfPointer(const Term *Pointer) const {
  return T.Nowhere && sizeAt(Pointer) == 1 && Pointer->Ty->Element->isInt() &&
         !Pointer->Ty->Element->Signed && Current->Source &&
         Current->Source->InLibrary &&
         any_of(Pointer->Roots, [](const Term *Root) {
           const Type *Element = Root->Ty->Element;
           return !Root->IsLocal &&
                  (!Element || Element->isVoid() || Element->HasPointers);
         });
}

} // namespace offloadcc
