// A running result whose step takes a loop, as in `while (...) out[kept++] =
// x`. The first pass then runs the whole iteration without its stores. To that,
// the result is a reduction.

#include "Repairs.h"

using namespace llvm;

namespace offloadcc {

/// Whether an iteration could fault or never end, if its running results do not
/// hold what they would in order.
static bool needsRunningValues(const Trace &Run) {
  auto Depends = [&](const Term *Value) {
    return !Value->Is.isFree() &&
           (Run.Misused.contains(Value->Is.Of) || Value->Also);
  };
  bool Compares = any_of(Run.T.all(), [&](const Term &Each) {
    return Each.Ty->isBool() && Depends(&Each);
  });
  auto MayFault = [&](const Term &Each) {
    if (Each.K == Op::Div || Each.K == Op::Rem)
      return Each.Ty->isInt() && !Each.Operands[1]->Number &&
             (Compares || Depends(&Each));
    return Depends(&Each) &&
           (Each.K == Op::Deref ||
            any_of(Each.Roots, [](const Term *R) { return R->IsLocal; }));
  };
  return any_of(Run.T.all(), MayFault) ||
         any_of(
             Run.Loops,
             [&](const Passes &L) { return any_of(L.Continues, Depends); }) ||
         any_of(Run.Visits, [&](const Visit &V) {
           return V.Does == Visit::Read && !V.To && any_of(V.Guards, Depends);
         });
}

/// Empty if that cannot be done.
static Block withoutStores(Builder &B, Trace &Run) {
  if (!Run.Doubt.empty() || needsRunningValues(Run) ||
      effectsWithCallees(Run.Root.Code->Body)
          .any(Effects::Lasting & ~Effects::Writes) ||
      any_of(reachableFunctions(Run.Root.Code),
             [](const Function *F) { return contains(F->Body, Stmt::Label); }))
    return {};
  for (const Visit &V : Run.Visits) {
    if (V.Does == Visit::Read ||
        (V.Does == Visit::Write && V.To && V.To->Writer))
      continue;
    if (V.Does == Visit::Atomic || !V.Place ||
        any_of(V.Pointer->Roots, [](const Term *R) { return R->IsLocal; }))
      return {};
    V.In->Detours[V.Place].Store = [&B](const Expr *, const Expr *,
                                        const Expr *Value) {
      if (hasEffects(Value))
        B.evaluate(Value);
    };
  }
  Sharing Result;
  isolate(B, Run, {}, {}, Result);
  erase_if(Result.Isolated,
           [](const Stmt &S) { return S.has(NodeInfo::Clause); });
  return std::move(Result.Isolated);
}

const Expr *Repairs::rehearsedStep(const Cell &C) {
  if (!Rehearsed)
    Rehearsal = withoutStores(B, Rehearsed.emplace(B, Of, /*Unroll=*/false));
  if (Rehearsal.empty())
    return nullptr;
  for (const Cell &Own : make_second_range(Rehearsed->Cells))
    if (Own.Writer && sameExpr(Own.Place, C.Place) && !Own.Final->Also &&
        Own.Final->Is.K == Form::Running && Own.Final->Is.Of == &Own &&
        Own.Final->Is.By == C.Final->Is.By)
      return Own.Copy;
  return nullptr;
}

} // namespace offloadcc
