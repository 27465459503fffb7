// Code before a map reads cells that only some iterations read. If an index
// leads to such a cell, it need be valid only if an iteration gets there.

#include "Independence.h"
#include "Reads.h"

using namespace llvm;

namespace offloadcc {

/// Whether more than a pointer that is not null is needed to read a cell.
static bool isIndexed(const Cell &C) {
  constexpr int64_t Nearby = 256;
  const Expr *Base = C.Base->Outside;
  // An offset in bytes that data holds is a pointer by another name.
  bool IsLink =
      C.Base->K == Op::Offset && sizeAt(C.Base) == 1 &&
      !anyExpr(Base, [](auto *E) { return E->Var && E->Ty->isInt(); });
  return (!IsLink && !C.Base->Operands.empty() &&
          (contains(Base, Op::Offset) || contains(Base, Op::Index))) ||
         (std::abs(C.Offset) > Nearby && contains(C.Place, Op::Offset));
}

/// Emits a search for an iteration that meets a condition.
static const Expr *holdsForAny(Builder &B, const Trace &Run,
                               const Iteration &Of, const Expr *Condition,
                               bool Varies) {
  const Expr *Found = B.hold("reached", B.boolean(false));
  auto Try = [&](const Expr *) {
    B.assign(Found, B.binary(Op::LogicalOr, B.hold("meets", Condition), Found));
  };
  if (Varies)
    forEachIteration(B, Run, Try, Of.Launches ? nullptr : Found);
  else
    B.emitIf(hasIterations(B, Run), B.collect([&] { Try(nullptr); }));
  return Found;
}

const Cell *emitWithSafeReads(Builder &B, const Trace &Run, const Iteration &Of,
                              const Expr *Holds, Block Tests) {
  MapVector<const Cell *, SmallVector<const Visit *>> Ways;
  for (const Visit &V : Run.Visits)
    if (V.To && isIndexed(*V.To))
      Ways[V.To].push_back(&V);
  Recomputer Recompute(B, Run);
  // Those that lead to others come last.
  for (const auto &[C, Visits] : reverse(Ways)) {
    auto IsIt = [&](const Expr *E) { return sameExpr(E, C->Place); };
    // Each iteration starts its copy from the object.
    bool IsCopied = C->Writer && (C->Restored || C->Final->Is.selects());
    if (any_of(Visits, [](const Visit *V) { return V->Guards.empty(); }) ||
        !(IsCopied || anyExpr(Tests, IsIt)))
      continue;
    const Expr *Reached = nullptr;
    bool IsExact = !IsCopied;
    for (const Visit *V : Visits) {
      bool IsWhole = true;
      const Expr *When = Recompute.leading(V->Guards, IsWhole);
      for (const Visit *Load : Recompute.readsOf(V->Guards)) {
        // A loop's first pass reads what a later one need not.
        IsExact &= Load->Early;
        IsWhole &= none_of(ArrayRef(Run.Visits.data(), Load), [&](auto &Other) {
          return Other.Does != Visit::Read &&
                 (!Of.ByTypes || typesMayAlias(Other.Ty, Load->Ty));
        });
      }
      IsExact &= IsWhole;
      if (IsWhole)
        Reached = either(B, Reached, When);
    }
    bool Varies = Reached && any_of(Of.Levels, [&](const Level &L) {
                    return uses(Reached, L.Index);
                  });
    if (!Reached || (Varies && Of.Launches && !Of.Inspects))
      return C;
    Reached = holdsForAny(B, Run, Of, Reached, Varies);
    if (!IsExact)
      B.assign(Holds, both(B, Holds, Reached));
    rewriteAllReads(B, Tests, [&](const Expr *E) {
      return IsIt(E) ? B.select(Reached, E, B.zero(E->Ty)) : nullptr;
    });
  }
  B.emit(std::move(Tests));
  return nullptr;
}

} // namespace offloadcc
