#include "Repairs.h"

using namespace llvm;

namespace offloadcc {

Repairs::Repairs(Builder &B, Trace &Run, const Iteration &Of,
                 ArrayRef<const Term *> Contested)
    : B(B), Run(Run), Of(Of), Part(B.variable("part", B.Types.i64())) {
  for (const Term *Root : Contested)
    if (Root->Outside)
      Run.Updated.insert(Root);
  for (const Visit &V : Run.Visits)
    if (V.Does != Visit::Read && V.Pointer->Ty->isPointer())
      Run.StoredMembers.insert(memberAt(V.Pointer));
  // Each array that proves unfit changes what is known of the others.
  for (bool Again = !Run.Updated.empty() || findScans(); Again;) {
    Run.run();
    Again = dropUnfit() || findScans();
  }
  findTentativeStores();
  // A first pass must read what the iteration does.
  for (const Visit &V : Run.Visits)
    if (V.Does == Visit::Read && !V.Early && !V.Updates &&
        (!Rehearsal.empty() || Run.isUnstored(V.Pointer)))
      Repeated.insert(V.Place);
}

bool Repairs::dropUnfit() {
  for (const Cell *C : make_first_range(Run.Misused))
    if (!C->Constant)
      Run.Unfit.insert_range(C->Base->Roots);
  Summary Accesses(B, Run, Of.ByTypes, Repeated);
  DenseSet<const Term *> Mixed;
  for (const Span &S : Accesses.Spans)
    if (!is_contained(S.base()->Roots, S.base()) ||
        (Run.Copied.contains(S.base()) &&
         !whenFilledFirst(Accesses.Numbers, S)))
      Mixed.insert_range(S.base()->Roots);
  // A place has only one detour, whatever it stands for.
  std::map<std::pair<const Activation *, const Expr *>, Terms::List> Places;
  for (const Visit &V : Run.Visits) {
    Terms::List Roots = V.Pointer->Roots,
                Others =
                    Places.try_emplace({V.In, V.Place}, Roots).first->second;
    if (Roots.size() > 1 || Roots != Others || !V.Place ||
        V.Does == Visit::Atomic)
      Mixed.insert_range(concat<const Term *const>(Roots, Others));
  }

  bool Changes = Run.Copied.remove_if(
      [&](const Term *Root) { return Mixed.contains(Root); });
  // What is not only updated may yet be scratch.
  return Run.Updated.remove_if([&](const Term *Root) {
    return Mixed.contains(Root) ||
           ((Run.Unfit.contains(Root) || updatesOf(Root).empty()) &&
            Run.Copied.insert(Root));
  }) || Changes;
}

const Expr *Repairs::call(StringRef Member, const Type *Result,
                          Builder::Exprs Arguments) const {
  return B.intrinsic(Intrinsic::Window, Result, Arguments, "_" + Member);
}

void Repairs::apply(Independence &Plan, function_ref<void()> Test,
                    Luggage &Carried, Sharing &Result) {
  Summary &Accesses = *Plan.Accesses;
  for (const Visit &V : Run.Visits)
    Result.ReordersReals |= V.Ty->isFloat() && (V.By.By == Combiner::Add ||
                                                V.By.By == Combiner::Mul);
  for (const Scan &S : Scans)
    Result.ReordersReals |= S.Step->Ty->isFloat() && S.By.By == Combiner::Add;
  bool InVariables = scratchSuitsVariables(Accesses);
  if (suitsGroups())
    divideAmongGroups(Result);
  else if (!InVariables &&
           (!Of.Launches || !Run.Copied.empty() || !Scans.empty()))
    divide(Accesses, Result);
  if (Scans.empty())
    Test();
  else
    startScans(Plan, Test, Result);
  limitParts(Result);
  skipTentativeStores(Carried);
  for (const Span &S : Accesses.Spans)
    if (InVariables && Run.Copied.contains(S.base()))
      copyToVariable(S, Accesses.Numbers, Carried, Result);
    else if (Run.Copied.contains(S.base()))
      copyToParts(S, Accesses.Numbers, Carried, Result);
    else if (S.first().first().Updates)
      for (const Updates &Each : updatesOf(S.base()))
        scatter(S, Each, Accesses.Numbers.Sums, Carried, Result);
  claimStretches(Result.Holds);
}

} // namespace offloadcc
