// Whether an iteration stores to each element of an array before it reads it,
// and to the same elements as any other.

#include "Repairs.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// A loop that stores to one element after the other, as a value moves on.
struct Fill {
  const Visit *Store;
  const Passes *Loop;
  /// What the address is linear in.
  unsigned Symbol;
  /// The bytes from each element to the next.
  int64_t Step;
};

/// Finds the terms that go through the same values in every iteration.
class Likeness {
public:
  bool isAlike(const Term *T) {
    if (T->Outside || T->Varies)
      return T->Outside;
    // What a loop carries depends on itself.
    if (!Assumed.insert(T).second)
      return true;
    if (T->Loop)
      return T->Start && T->Next && isAlike(T->Start) && isAlike(T->Next) &&
             isAlike(*T->Loop);
    return T->K != Op::Variable && T->K != Op::Deref && areAlike(T->Operands);
  }
  bool areAlike(Terms::List All) {
    return all_of(All, [&](const Term *T) { return isAlike(T); });
  }
  bool isAlike(const Passes &Loop) {
    return Loop.HasOneExit && areAlike(Loop.Continues);
  }

private:
  DenseSet<const Term *> Assumed;
};

class Prover {
public:
  Prover(Numbering &Numbers, Trace &Run, SmallVector<const Visit *> Given)
      : Numbers(Numbers), Sums(Numbers.Sums), Run(Run),
        Stores(std::move(Given)) {
    for (const Passes &Loop : Run.Loops)
      for (const Visit *V : Stores)
        for (const Term *Counter : Loop.Carried)
          if (isInside(V, Loop) && Counter->Start && Counter->Next &&
              (Counter->Ty->isInt() || Counter->Ty->isPointer()))
            addFill(*V, Counter);
  }

  /// Zero, with the guards under which earlier stores of their iteration have
  /// filled all that these reach.
  Symbolic areFilled(ArrayRef<const Visit *> Visits) {
    Symbolic All = 0;
    for (const Visit *V : Visits)
      All = All ? All + isFilled(*V) : All;
    return All;
  }

  /// Whether all iterations store to the same elements here, by this store or
  /// by one in another branch.
  bool isAlike(const Visit &Store) {
    Passes Whole{.Visits = Run.Visits.size()};
    const Passes *Around = &Whole;
    for (const Passes &Loop : Run.Loops)
      if (isInside(&Store, Loop) && !Likeness().isAlike(*(Around = &Loop)))
        return false;
    MapVector<const Term *, bool> Decided;
    for (const Term *Guard : Store.Guards)
      if (Likeness().isAlike(Guard))
        Decided[Guard->K == Op::Not ? Guard->Operands[0] : Guard] =
            Guard->K != Op::Not;
    return Likeness().isAlike(Store.Pointer) &&
           isStored(Store.Pointer, *Around, Decided);
  }

private:
  size_t positionOf(const Visit *V) const { return V - Run.Visits.data(); }
  bool isInside(const Visit *V, const Passes &Loop) const {
    return positionOf(V) >= Loop.FirstVisit && positionOf(V) < Loop.Visits;
  }
  /// Whether a store is sure to have been made, at its address as it now is.
  bool precedes(const Visit *Store, const Visit &Read) const {
    return Store < &Read && startsWith(Read.Guards, Store->Guards) &&
           none_of(
               Run.Loops,
               [&](const Passes &Loop) {
                 return isInside(Store, Loop) && !isInside(&Read, Loop);
               });
  }

  Symbolic isFilled(const Visit &Read) {
    if (any_of(Stores, [&](const Visit *V) {
          return precedes(V, Read) && V->Pointer == Read.Pointer;
        }))
      return 0;
    if (Symbolic Listed = isListed(Read))
      return Listed;
    return isFilledByLoop(Read, {});
  }

  /// Zero, with a guard under which a test on sizes holds.
  Symbolic whenSure(const Term *Test) {
    Terms::List Sides = Test->Operands;
    if (!is_contained({Op::Cast, Op::Ne, Op::Gt}, Test->K) ||
        !Sides[0]->Ty->isInt() || (Sides.size() > 1 && !Sides[1]->IsZero))
      return {};
    Symbolic Sure = 0, Size;
    Numbers.forEachCase(
        {}, [&] { Size = Numbers.of(Sides[0]); },
        [&] { Sure = Sure + Sums.notNegative(Size - 1); });
    return Sure;
  }

  /// The same in a case where these conditions hold too. `memmove` has a loop
  /// for either direction, and `std::copy` skips it for an empty range.
  Symbolic isFilledByLoop(const Visit &Read, Terms::List Case) {
    constexpr size_t MaxCase = 3;
    SmallVector<const Term *> Known(Case);
    append_range(Known, Read.Guards);
    auto Given = [&](const Term *Guard) {
      return isFilledByLoop(
          Read, to_vector(concat<const Term *const>(Case, Terms::List(Guard))));
    };
    bool MaySplit = Case.size() < MaxCase;
    for (const Fill &F : Fills) {
      if (positionOf(&Read) < F.Loop->FirstVisit)
        continue;
      auto Open = filter_to_vector(F.Loop->Entered, [&](const Term *Guard) {
        return !is_contained(Known, Guard);
      });
      Symbolic All;
      if (Open.empty()) {
        All = isFilledBy(F, Read);
      } else if (all_of(Open,
                        [&](const Term *Guard) {
                          return Guard->Steady &&
                                 !is_contained(Known, opposite(Guard));
                        }) &&
                 std::exchange(MaySplit, false)) {
        All = whenSure(Open[0]);
        All = All ? All : Given(opposite(Open[0]));
        All = All ? All + Given(Open[0]) : All;
      }
      if (All)
        return All;
    }
    return {};
  }

  Symbolic isFilledBy(const Fill &F, const Visit &Read) {
    const Passes &Loop = *F.Loop;
    SmallVector<const Term *> Guards = Read.Guards;
    if (Loop.HasOneExit && !isInside(&Read, Loop))
      Guards.push_back(opposite(Loop.Continues[0]));
    Terms::List Homes = Read.Pointer->Homes;
    const Term *Range =
        !Read.Roams && Homes.size() == 1 && Homes[0]->K == Op::Aggregate
            ? Homes[0]
            : Read.Within;
    if (std::cmp_not_equal(std::abs(F.Step), F.Store->Ty->Size))
      Range = nullptr;
    auto Size = static_cast<int64_t>(Read.Ty->Size);
    Symbolic All = 0, At, Filled;
    Numbers.forEachCase(
        Guards,
        [&] {
          At = Numbers.of(Read.Pointer);
          Filled = Numbers.of(F.Store->Pointer);
        },
        [&] {
          Symbolic Inside = isWithin(Read, At, At + Size, F, Filled), Whole;
          if (Range && (!Inside || (Read.Roams && !isInside(&Read, Loop))))
            Whole = isWithin(Read, Numbers.of(Range->Operands[0]),
                             Numbers.of(Range->Operands[1]), F, Filled);
          All = All + (Whole ? Whole : Inside) + Numbers.Valid;
        });
    return All;
  }

  const Term *opposite(const Term *Test) {
    return Run.T.apply(Op::Not, Test->Ty, Test);
  }

  /// Whether a read stays among elements that were stored to one by one.
  Symbolic isListed(const Visit &Read) {
    std::set<int64_t> Offsets;
    Symbolic All = 0, At;
    auto OffsetOf = [&](const Visit &V) {
      return Numbers.of(V.Pointer) - Numbers.of(V.Pointer->Roots[0]);
    };
    Numbers.forEachCase(
        Read.Guards, [&] { At = OffsetOf(Read); },
        [&] {
          for (const Visit *V : Stores)
            if (V->Pointer->Outside && V->Ty == Read.Ty && precedes(V, Read))
              Offsets.insert(OffsetOf(*V).constant().value_or(INT64_MIN));
          auto Size = static_cast<int64_t>(Read.Ty->Size);
          Symbolic Low = Sums.bound(false, At), High = Sums.bound(true, At);
          int64_t Next = Low.constant().value_or(0);
          while (Offsets.contains(Next))
            Next += Size;
          All = Low.constant() && At.isMultipleOf(Size)
                    ? All +
                          Sums.notNegative(Symbolic(Next - Size) - High)
                              .provided(Low) +
                          Numbers.Valid
                    : Symbolic();
        });
    return All && All.Guards.empty() ? All : Symbolic();
  }

  /// Whether some store to an address takes place, however the conditions turn
  /// out that are not yet decided.
  bool isStored(const Term *Pointer, const Passes &Loop,
                MapVector<const Term *, bool> Decided, unsigned Depth = 0) {
    constexpr unsigned MaxDepth = 6;
    const Term *Open = nullptr;
    for (const Visit *V : Stores) {
      bool IsPossible = V->Pointer == Pointer && isInside(V, Loop);
      const Term *Missing = nullptr;
      for (const Term *Guard : V->Guards) {
        bool Holds = Guard->K != Op::Not;
        const Term *Test = Holds ? Guard : Guard->Operands[0];
        if (Decided.contains(Test))
          IsPossible &= Decided[Test] == Holds;
        else if (!Missing)
          Missing = Test;
      }
      if (IsPossible && !Missing)
        return true;
      Open = IsPossible ? Missing : Open;
    }
    return Open && Depth < MaxDepth &&
           all_of(
               ArrayRef{true, false},
               [&](bool Holds) {
                 Decided[Open] = Holds;
                 return isStored(Pointer, Loop, Decided, Depth + 1);
               });
  }

  void addFill(const Visit &Store, const Term *Counter) {
    const Passes &Loop = *Counter->Loop;
    Fill F{&Store, &Loop, 0, 0};
    bool Holds = true;
    Symbolic At, Moved, Advance;
    Numbers.forEachCase(
        to_vector(concat<const Term *const>(Loop.Entered, Loop.Continues)),
        [&] {
          At = Numbers.of(Store.Pointer);
          Moved = Numbers.of(Counter) - Numbers.of(Counter->Start);
          Advance = Numbers.of(Counter->Next) - Numbers.of(Counter);
        },
        [&] {
          if (Advance.constant() == 0)
            return;
          std::optional<unsigned> Symbol = Sums.innermost(Moved);
          auto [Factor, Origin] = At.linearIn(Symbol.value_or(0));
          std::optional<int64_t> Step =
              (Factor * Advance)
                  .dividedBy(Moved.linearIn(Symbol.value_or(0)).first)
                  .first.constant();
          Holds = Holds && Symbol && Step.value_or(0) != 0 &&
                  (F.Step == 0 || F.Step == Step) && !Numbers.isFromData(At) &&
                  Numbers.isOutside(Origin, Loop) &&
                  isStored(Store.Pointer, Loop, Numbers.Decided);
          F.Symbol = Symbol.value_or(0);
          F.Step = Step.value_or(0);
        });
    if (Holds && F.Step != 0)
      Fills.push_back(F);
  }

  Symbolic isWithin(const Visit &Read, const Symbolic &At, const Symbolic &End,
                    const Fill &F, const Symbolic &Filled) {
    Symbolic Origin = Filled.linearIn(F.Symbol).second;
    // The first element is often stored before the loop.
    for (const Visit *V : reverse(Stores))
      if (positionOf(V) < F.Loop->FirstVisit && precedes(V, Read) &&
          V->Ty == Read.Ty &&
          (Origin - Numbers.of(V->Pointer)).constant() == F.Step)
        Origin = Origin - F.Step;
    auto Width = static_cast<int64_t>(F.Store->Ty->Size);
    if (std::abs(F.Step) != Width &&
        (F.Store->Ty != Read.Ty || !(At - Origin).isMultipleOf(F.Step)))
      return {};
    // The elements from the first to the latest.
    Symbolic Low = Origin, High = Filled - F.Step;
    if (F.Step < 0)
      std::swap(Low, High);
    // A read in step with them cannot lie in the gap beyond either.
    int64_t Gap = std::max<int64_t>(std::abs(F.Step) - Width, 0);
    Symbolic Inside = Sums.notNegative(At - Low + Gap) +
                      Sums.notNegative(High + Width + Gap - End);
    return isPlausible(Numbers, Inside) ? Inside : Symbolic();
  }

  Numbering &Numbers;
  Symbols &Sums;
  Trace &Run;
  SmallVector<const Visit *> Stores;
  std::vector<Fill> Fills;
};

} // namespace

static SmallVector<const Visit *> visitsTo(const Trace &Run, const Term *Root,
                                           Visit::Kind Does) {
  return filter_to_vector(make_pointer_range(Run.Visits), [&](const Visit *V) {
    return V->Does == Does && is_contained(V->Pointer->Roots, Root);
  });
}

Symbolic Repairs::whenFilledFirst(Numbering &Numbers, const Span &S) const {
  if (!S.Bytes.isKnown() || any_of(S.Touches, [&](const Touch *T) {
        return any_of(Numbers.Axes,
                      [&](unsigned Index) { return T->Offset.holds(Index); });
      }))
    return {};
  // A copy could not be accessed as the members of a packed struct are.
  for (const Touch *T : S.Touches)
    for (const Naming &Name : T->Names)
      if (T->Offset && Name.Ty->Align > 1 &&
          !T->Offset.isMultipleOf(static_cast<int64_t>(Name.Ty->Align)))
        return {};
  // Where data or a running result chooses every store, none fills anything.
  if (all_of(S.Touches, [](const Touch *T) { return T->FromData; }) ||
      any_of(S.Touches, [](const Touch *T) { return T->Ticket; }))
    return {};
  return Prover(Numbers, Run, visitsTo(Run, S.base(), Visit::Write))
      .areFilled(visitsTo(Run, S.base(), Visit::Read));
}

Symbolic Repairs::whenStoredAlike(Numbering &Numbers, const Span &S) const {
  SmallVector<const Visit *> Stores = visitsTo(Run, S.base(), Visit::Write),
                             Alike, Others;
  Prover All(Numbers, Run, Stores);
  for (const Visit *V : Stores)
    (All.isAlike(*V) ? Alike : Others).push_back(V);
  return Prover(Numbers, Run, Alike).areFilled(Others);
}

} // namespace offloadcc
