// Calls of code that only the host compiles. All that is known of it is what
// its function and its parameters say.

#include "Reads.h"
#include "Trace.h"

using namespace llvm;

namespace offloadcc {

bool Trace::isInConstantTable(const Term *Pointer) {
  return all_of(Pointer->Roots, [](const Term *Root) {
    const Expr *Address = Root->Outside;
    return Root->IsLocal || (Address && Address->K == Op::AddressOf &&
                             Address->operand(0)->Object &&
                             !mayChange(Address->operand(0)->Object));
  });
}

void Trace::hostHazard(const Expr *E, const Twine &Why, bool IsCertain) {
  if (OfHost != Hazard::None || (Of.Vouched && !IsCertain))
    return;
  OfHost = IsCertain ? Hazard::Certain : Hazard::Possible;
  // Nothing that follows can change the verdict.
  Steps = MaxSteps + 1;
  Doubt = B.M.save(Why.str());
  DoubtAt = E->Loc;
  for (const Activation *A = Current;
       A->Caller && (A->Source->InLibrary || !DoubtAt); A = A->Caller)
    DoubtAt = A->CalledAt;
}

void Trace::readAnywhere(const Term *Pointer) {
  visit(Pointer, Visit::Read, nullptr, T.unknown(B.Types.byte())).Ty =
      B.Types.voidType();
}

void Trace::hostReaches(const Expr *E, const Variable &Parameter,
                        const Term *Pointer, bool OnlyReads) {
  if (!mayBeOuter(Pointer) || isInConstantTable(Pointer))
    return;
  StringRef Name = E->Callee->Description;
  std::string Code = Name.empty() ? "a statement that the host compiles"
                                  : ("'" + Name + "'").str();
  // Host code would not see the iteration's own copy.
  for (const auto &[Key, C] : Cells)
    if (C.Writer && any_of(C.Base->Roots, [&](const Term *Root) {
          return is_contained(Pointer->Roots, Root);
        }))
      hostHazard(E, Code + " may use the shared '" + nameOf(C.Place) + "'",
                 /*IsCertain=*/true);
  if (OnlyReads && none_of(Pointer->Roots, [&](const Term *Root) {
        return Updated.contains(Root) || Copied.contains(Root);
      }))
    readAnywhere(Pointer);
  else if (Parameter.Updated && !Pointer->Varies)
    hostHazard(E, Code + " changes what all iterations share",
               /*IsCertain=*/true);
  else
    hostHazard(E, Code + " may write whatever its pointers reach",
               /*IsCertain=*/false);
}

const Term *Trace::hostCall(const Expr *E, Terms::List Arguments) {
  const HostCode &Code = E->Callee->OnHost;
  observe(Arguments);
  if (Code.Stops) {
    Now.reset();
    return T.unknown(E->Ty);
  }
  Reductions.WritesElsewhere = true;
  if (!Code.Hazard.empty())
    hostHazard(E, Code.Hazard, Code.Shares);
  const Term *Anything =
      T.unknown(B.Types.pointer(B.Types.byte()), {}, /*Varies=*/true);
  if (Code.ReadsGlobals)
    readAnywhere(Anything);

  SmallVector<const Term *> Sources(Arguments);
  const SetVector<const Term *> None;
  for (auto [P, Argument] : zip(E->Callee->Parameters, Arguments)) {
    if (!P->Ty->HasPointers)
      continue;
    bool OnlyReads = P->ReadOnly && !P->Ty->Element->HasPointers;
    for (const Term *Reached : clobber(Argument, OnlyReads ? &None : nullptr)) {
      Sources.push_back(Reached);
      hostReaches(E, *P, Reached, OnlyReads);
    }
  }
  // One argument may have been stored behind another.
  for (auto [P, Argument] : zip(E->Callee->Parameters, Arguments))
    if (P->Ty->isPointer() && P->Ty->Element->HasPointers)
      for (const Term *Local : localsOf(Argument))
        if (Local->Ty->Element->HasPointers)
          markUnknown(Local, T.unknown(B.Types.i64(), Sources));
  if (E->Ty->HasPointers)
    Sources.push_back(Anything);
  return T.unknown(E->Ty, Sources, /*Varies=*/true);
}

} // namespace offloadcc
