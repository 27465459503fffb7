// The bytes that an access will reach in each iteration, where data that is
// there before the map says so.

#include "Independence.h"
#include "Reads.h"

using namespace llvm;

namespace offloadcc {

ArrayRef<Forecast> Independence::forecastsOf(const Touch &T) {
  auto [Found, IsNew] = Forecasts.try_emplace(&T);
  SmallVector<Forecast, 1> &All = Found->second;
  if (!IsNew)
    return All;
  Symbols &Sums = InIteration.Sums;
  bool Fails = false;
  for (const Visit *V : T.Visits) {
    bool IsSure = true;
    const Expr *When = Recompute.leading(V->Guards, IsSure);
    When = When->asInt() == 1 ? nullptr : When;
    auto Add = [&](const Expr *Begin, const Expr *End, bool IsExact) {
      Forecast New{When, Begin, End, nullptr, IsExact};
      // A condition that is left out may be what makes a pointer good.
      for (const Expr *E : {When, Begin, End})
        if (E && !IsSure)
          New.Safe = whenReadable(B, E, New.Safe);
      if (none_of(All, [&](const Forecast &Old) { return Old.covers(New); }))
        All.push_back(New);
    };
    const Type *Number = B.Types.i64();
    auto Size = static_cast<int64_t>(V->Ty->Size);
    // What a standard algorithm does is bounded by its iterators.
    bool IsRange = T.Home && T.Home->K == Op::Aggregate;
    const Term *First = !T.Home   ? V->Pointer
                        : IsRange ? T.Home->Operands[0]
                                  : T.Home;
    Size = T.Home ? sizeAt(T.Home) : Size;
    auto PositionOf = [&](const Term *Pointer) {
      return B.intrinsic(Intrinsic::Position, Number, Recompute(Pointer));
    };
    if (!T.Offset || mayBeLocal(First) ||
        (IsRange && !(Recompute(First) && Recompute(T.Home->Operands[1])))) {
      Fails = true;
    } else if (Recompute(First)) {
      Add(PositionOf(First),
          IsRange ? PositionOf(T.Home->Operands[1])
                  : B.binary(Op::Add, PositionOf(First), B.i64(Size)),
          /*IsExact=*/!IsRange);
    } else {
      Symbolic At;
      InIteration.forEachCase(
          V->Guards, [&] { At = InIteration.of(First); },
          [&] {
            Symbolic Begin = Sums.bound(false, At) + InIteration.Valid,
                     End = Sums.bound(true, At + Size);
            if (!(Fails |= !Begin || !End))
              Add(Sums.emit(Begin), Sums.emit(End), /*IsExact=*/false);
          });
    }
  }
  constexpr size_t MaxForecasts = 32;
  if (Fails || All.size() > MaxForecasts)
    All.clear();
  return All;
}

const Expr *Independence::whenReached(const Span &S) {
  auto IsStored = [&](const Visit *Load) {
    return any_of(Accesses->Touches, [&](const Touch &T) {
      return !T.reads() && is_contained(Load->Pointer->Roots, T.Base);
    });
  };
  const Expr *Any = nullptr;
  for (const Touch *T : S.Touches)
    for (const Visit *V : T->Visits) {
      bool IsWhole = true;
      Any = either(B, Any, Recompute.leading(V->Guards, IsWhole));
      SmallVector<const Visit *> Loads = Recompute.readsOf(V->Guards);
      if (V->Guards.empty() || any_of(Loads, IsStored))
        return B.boolean(true);
      for (const Visit *Load : Loads)
        Repeated.insert(Load->Place);
    }
  return Any;
}

void Independence::rely(const Touch &T) {
  if (T.Home)
    Recompute.addLateReads(T.Home, Repeated);
  for (const Visit *V : T.Visits) {
    Recompute.addLateReads(V->Pointer, Repeated);
    Recompute.addLateReads(V->Guards, Repeated);
  }
}

} // namespace offloadcc
