#include "Independence.h"
#include "Folds.h"
#include "Reads.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

/// Whether it is where the elements of a vector start.
static bool isStart(const Term *Base) {
  return Base->Owner && Base->Owner->Member == 0 && Base->Outside;
}

bool mayBeInStep(const Touch &A, const Touch &Other) {
  return none_of(std::array{A.Does, Other.Does}, [](Touch::Role Does) {
    return Does == Touch::Constant || Does == Touch::Copied;
  });
}

/// Whether the author has put an access under a condition on the arguments.
static bool isOptional(const Touch &T) {
  return !T.When.empty() && all_of(T.Visits, [](const Visit *V) {
    return any_of(V->Guards, [](const Term *Guard) { return Guard->Outside; });
  });
}

static bool exclude(const Conditions &Ours, const Conditions &Theirs) {
  return any_of(Ours, [&](auto Each) {
    return is_contained(Theirs, std::pair(Each.first, !Each.second));
  });
}

/// Whether it is an atomic addition to a sum, and its answer is dropped.
static bool addsToSum(const Visit &V) {
  return V.Does == Visit::Atomic && V.To && V.To->Writer &&
         V.To->Final->Is.By == Combiner::Add && V.Place &&
         V.Place->Combines.By == Combiner::Add &&
         anyStmt(V.In->Code->Body, [&](const Stmt &S) {
           return S.K == Stmt::Evaluate && S.operand(0) == V.Place;
         });
}

static bool isAtomicLoad(const Visit *V) {
  return V->Place && V->Place->Combines.By == Combiner::Load;
}

static bool changesNothing(const Span &S) {
  return S.first().reads() || all_of(S.Touches, [](const Touch *T) {
           return all_of(T->Visits, isAtomicLoad);
         });
}

/// Whether they all reduce by one operator, so that they may be one object.
/// Each update must be over before that of another base starts.
static bool reduceAlike(ArrayRef<const Touch *> Touches) {
  std::set<std::tuple<Combiner, const Type *, bool>> Kinds;
  SmallVector<const Visit *> InOrder;
  for (const Touch *T : Touches)
    for (const Visit *V : T->Visits) {
      if (addsToSum(*V))
        continue;
      Combining Is = V->To && V->To->Writer ? V->To->Final->Is : V->By;
      if (T->Does != Touch::Copied ||
          (V->Does == Visit::Write && !isSimple(Is, V->Ty)))
        return false;
      if (V->Does == Visit::Write)
        Kinds.insert({Is.By, V->Ty, V->Updates});
      if (V->To)
        InOrder.push_back(V);
    }
  sort(InOrder);
  SmallSetVector<const Cell *, 4> Held;
  for (const Visit *V : InOrder)
    if (V->Does == Visit::Read)
      Held.insert(V->To);
    else if (Held.remove(V->To); any_of(
                 Held, [&](const Cell *C) { return C->Base != V->To->Base; }))
      return false;
  return Kinds.size() == 1;
}

/// Whether two touches of one base are of the same copy.
static bool shareCopy(const Touch &A, const Touch &Other) {
  const Cell *Ours = A.first().To, *Theirs = Other.first().To;
  return A.Does == Touch::Copied && Other.Does == Touch::Copied &&
         (!Ours || !Theirs ? Ours == Theirs : Ours->Base == Theirs->Base);
}

/// Whether iterations only store one value, as in `seen[k] = 1`, so that it
/// does not matter which does.
static bool storeAlike(const Touch &A, const Touch &Other) {
  const Term *Value = A.first().Value;
  auto IsAligned = [&](const Touch &T) {
    return T.Offset.isMultipleOf(static_cast<int64_t>(Value->Ty->Size));
  };
  return A.Does == Touch::Write && Other.Does == Touch::Write && Value &&
         IsAligned(A) && IsAligned(Other) && Value->Outside &&
         all_of(concat<const Visit *const>(A.Visits, Other.Visits),
                [&](const Visit *V) { return V->Value == Value; });
}

/// Whether only the smallest sizes pass a guard, as with `1 - m`.
static bool wantsNoMoreThanOne(const Polynomial &Guard) {
  auto Constant = Guard.find({});
  return all_of(Guard, [&](const auto &Each) {
    return Each.first.empty() ||
           (Each.second < 0 &&
            (Constant == Guard.end() || Constant->second <= -Each.second));
  });
}

bool Independence::canForecast(const Touch &T) {
  return Of.Inspects && !forecastsOf(T).empty();
}

bool Independence::canForecast(const Span &S) {
  return all_of(S.Touches, [&](const Touch *T) { return canForecast(*T); });
}

/// Whether a base is a separate array that another cannot lead into.
static bool isSeparate(const Term *Base, const Term *Other) {
  auto FieldOf = [](const Expr *E) {
    const Field *F = E && E->K == Op::Field
                         ? &E->operand(0)->Ty->Fields[E->Member]
                         : nullptr;
    return F && F->Separate ? F : nullptr;
  };
  const Field *Ours = FieldOf(Base->Outside), *Theirs = FieldOf(Other->Outside);
  return Ours && Other->Outside &&
         (Theirs ? Theirs != Ours
                 : wholeSize(Other) || Other->Ty->Element->isRecord());
}

/// Whether two bases may lead into one object.
bool Independence::mayMeet(const Term *Base, const Term *Other) const {
  if (any_of(Base->Roots,
             [&](auto *Root) { return is_contained(Other->Roots, Root); }))
    return true;
  auto AccessOf = [&](const Term *From) {
    const Expr *E = From->Outside;
    const Expr *Whole = E && E->K == Op::AddressOf ? E->operand(0) : nullptr;
    // Nothing else leads to these.
    bool IsAlone = Whole ? (Whole->Var && !Addressed.contains(Whole->Var)) ||
                               (Whole->Object && Whole->Object->Constant)
                         : E && E->Var && E->Var->Restrict;
    return Access{B.Types.voidType(), {From}, wholeSize(From) != 0, IsAlone};
  };
  return !isSeparate(Base, Other) && !isSeparate(Other, Base) &&
         !(Base->Owner && wholeSize(Other)) &&
         !(Other->Owner && wholeSize(Base)) &&
         mayAlias(AccessOf(Base), AccessOf(Other), /*ByTypes=*/false);
}

/// Whether two bases that point to the elements of vectors are of different
/// vectors. If they may be `InStep`, that need hold only between iterations.
bool Independence::ownersDiffer(const Term *Base, const Term *Other,
                                bool InStep) {
  auto AreApart = [&](const Touch &Ours, const Touch &Theirs) {
    SmallVector<Symbolic> Ways =
        waysApart(Accesses->Numbers, Ours, Theirs, InStep);
    return !Ways.empty() && Ways[0].Guards.empty();
  };
  auto Differ = [&](const Touch &Ours, const Touch &Theirs) {
    const Term *A = Ours.Base, *Second = Theirs.Base;
    if (A != Second && !mayMeet(A, Second))
      return true;
    // Two vectors have either no element in common, or all.
    if ((A == Second && A->Outside) || (isStart(A) && isStart(Second)))
      if (AreApart(Ours, Theirs))
        return true;
    return ownersDiffer(A, Second, InStep);
  };
  ArrayRef<Touch> Ours = Accesses->ownersOf(Base),
                  Theirs = Accesses->ownersOf(Other);
  return !Ours.empty() && !Theirs.empty() && all_of(Ours, [&](const Touch &A) {
    return all_of(Theirs,
                  [&](const Touch &Second) { return Differ(A, Second); });
  });
}

void Independence::obstruct(const Touch &Store, const Touch &Other) {
  // Of two stores, the one under more conditions is the likelier to be rare.
  auto Rarity = [](const Touch &T) {
    return T.reads() ? 0 : 1 + T.first().Guards.size();
  };
  Obstructed.insert(Rarity(Other) > Rarity(Store) ? &Other : &Store);
  if (!Obstacle.empty())
    return;
  std::string At = Store.first().Loc.str(), OtherAt = Other.first().Loc.str();
  Obstacle = "its store to '" + nameOf(Store) + "' at " + At + " may meet ";
  if (&Store == &Other)
    Obstacle += "that of another iteration";
  else
    Obstacle +=
        formatv("another iteration's {0} '{1}' at {2}",
                Other.reads() ? "read of" : "store to", nameOf(Other), OtherAt);
}

void Independence::inspect(const Touch &Store, const Touch &Other) {
  // The forecast would follow what the iteration is about to overwrite.
  bool IsStale = Other.Does == Touch::Constant && !Other.first().To &&
                 Store.Base == Other.Base;
  if (IsStale || Store.Does != Touch::Write ||
      (!Other.reads() && Other.Does != Touch::Write) || !canForecast(Store) ||
      !canForecast(Other))
    return obstruct(Store, Other);
  Inspected.insert(&Store);
  Inspected.insert(&Other);
}

void Independence::withinBase(const Touch &Store, const Touch &Other) {
  bool AreMembers = all_of(
      concat<const Naming>(Store.Names, Other.Names), [&](const Naming &Name) {
        return Name.Record && Name.Record == Store.Names[0].Record;
      });
  if (shareCopy(Store, Other) || commute(&Store, &Other) ||
      reduceAlike({&Store, &Other}) || exclude(Store.When, Other.When) ||
      storeAlike(Store, Other) ||
      ((AreMembers || !Store.Base->Outside) &&
       !Accesses->namesMayMeet(Store.Names, Other.Names)))
    return;
  if (!Store.Base->Outside) {
    if (!ownersDiffer(Store.Base, Store.Base, mayBeInStep(Store, Other)))
      inspect(Store, Other);
    return;
  }

  Numbering &Numbers = Accesses->Numbers;
  SmallVector<Symbolic> Ways =
      waysApart(Numbers, Store, Other, mayBeInStep(Store, Other));
  if (!Ways.empty() && Ways[0].Guards.empty())
    return;
  llvm::erase_if(Ways, [&](const Symbolic &Way) {
    return !isPlausible(Numbers, Way) ||
           (Of.IsLong && !suitsLongLevels(Numbers, Way));
  });
  bool FromData = Store.FromData || Other.FromData;
  bool IsUnlikely = all_of(Ways, [](const Symbolic &Way) {
    return any_of(Way.Guards, wantsNoMoreThanOne);
  });
  // A stretch that starts where data says, and ends where data or the index
  // does, is most likely a row.
  bool IsRow =
      FromData && canForecast(Store) && !Recompute(Store.first().Pointer) &&
      any_of(Store.Facts, [&](const Symbolic &Fact) {
        unsigned Bounded = *Numbers.Sums.innermost(Fact);
        return !Numbers.isFromData(Symbolic::symbol(Bounded)) &&
               (Numbers.isFromData(Fact) ||
                (Numbers.Sums.counts(Bounded) && Fact.holds(Numbers.Axes[0])));
      });
  if (IsUnlikely && !IsRow)
    Contested.insert_range(Store.Base->Roots);

  bool MayDiffer = FromData || Store.Guessed || Other.Guessed ||
                   !Store.Bytes.isKnown() || !Other.Bytes.isKnown() ||
                   holdsDigit(Numbers.Sums, Store.Offset);
  if (IsUnlikely && MayDiffer && canForecast(Store) && canForecast(Other))
    inspect(Store, Other);
  else if (!Ways.empty())
    Measured.push_back({&Store, &Other, std::move(Ways)});
  // That it runs in order for some arguments need not hold up the others.
  else if (isOptional(Store) || isOptional(Other))
    Measured.push_back({&Store, &Other, {}});
  else
    obstruct(Store, Other);
}

namespace {
/// What is known before the map of where a span lies, from least to most.
enum class Knowledge : uint8_t {
  Nothing,
  BaseOnly,
  /// Its bytes may reach well beyond those that it touches.
  LooseRange,
  Range,
};
} // namespace

static Knowledge knowledgeOf(const Span &S) {
  if (!S.base()->Outside || !S.Bytes.isKnown())
    return S.base()->Outside ? Knowledge::BaseOnly : Knowledge::Nothing;
  return S.FromData || S.Overhangs ? Knowledge::LooseRange : Knowledge::Range;
}

void Independence::betweenBases(const Span &Writer, const Span &Other) {
  bool InStep = mayBeInStep(Writer.first(), Other.first());
  if (exclude(Writer.When, Other.When) ||
      !mayMeet(Writer.base(), Other.base()) ||
      !Accesses->namesMayMeet(Writer.Names, Other.Names) ||
      ownersDiffer(Writer.base(), Other.base(), InStep) ||
      reduceAlike(
          to_vector(concat<const Touch *const>(Writer.Touches, Other.Touches))))
    return;
  Pair P{&Writer, &Other};
  if (knowledgeOf(Writer) < knowledgeOf(Other))
    std::swap(P.Fixed, P.Other);
  Knowledge Fixed = knowledgeOf(*P.Fixed), Least = knowledgeOf(*P.Other);
  if (Least >= Knowledge::LooseRange && InStep && !Writer.FromData &&
      !Other.FromData) {
    P = {&Writer, &Other, harmlessDistances(Accesses->Numbers, Writer, Other)};
    // The distances are from the other span to the fixed one.
    if (knowledgeOf(Writer) < knowledgeOf(Other))
      P = {&Other, &Writer, {P.Harmless.End * -1, P.Harmless.Begin * -1}};
  }
  if (Least == Knowledge::Range)
    return Compared.push_back(P);
  if (isStart(Writer.base()) && isStart(Other.base()))
    return Distinct.push_back(P);
  if (Fixed == Knowledge::Nothing) {
    for (const Touch *Store : Writer.Touches)
      for (const Touch *T : Other.Touches)
        if (Accesses->namesMayMeet(Store->Names, T->Names) &&
            !storeAlike(*Store, *T))
          inspect(*Store, *T);
    return;
  }
  bool CanAvoid = canForecast(*P.Other) &&
                  (Fixed >= Knowledge::LooseRange || canForecast(*P.Fixed));
  bool CanWatch =
      Fixed == Knowledge::Range && all_of(P.Other->Touches, [](const Touch *T) {
        return all_of(T->Visits, [](const Visit *V) { return V->Place; });
      });
  // Links between the elements that it stores to are likely to lead to those.
  if (Least == Knowledge::Nothing &&
      any_of(Writer.Names, [&](const Naming &Name) {
        return Name.Record && Name.Record->HasPointers &&
               is_contained(Other.Names, Name);
      }))
    CanWatch = false;
  if (CanAvoid)
    Avoided.push_back(P);
  if (!CanAvoid && CanWatch && Of.MayStop &&
      Least <= (Of.Watches ? Knowledge::BaseOnly : Knowledge::Nothing))
    Watched.push_back(P);
  else if (Least != Knowledge::Nothing && Of.Asks)
    Doubted.push_back(P);
  else if (Least == Knowledge::LooseRange)
    Compared.push_back(P);
  else if (!CanAvoid)
    obstruct(Writer.first(), Other.first());
}

/// Only a counter that never falls gives each iteration its own elements.
void Independence::checkTicket(const Touch &Store, const Visit &Taken) {
  Numbering &Numbers = Accesses->Numbers;
  Symbolic Amount, Rises = 0;
  Numbers.forEachCase(
      Taken.Guards, [&] { Amount = Numbers.of(Taken.Amount); },
      [&] { Rises = Rises + Numbers.Sums.notNegative(Amount); });
  if (Rises && !Rises.Guards.empty())
    Measured.push_back({&Store, &Store, {Rises}});
  if (Rises || !Taken.Amount->Ty->Signed)
    return;
  bool IsWhole = Of.Inspects;
  const Expr *When = Recompute.leading(Taken.Guards, IsWhole),
             *Added = Recompute(Taken.Amount);
  if (!IsWhole || !Added)
    return obstruct(Store, Store);
  Recompute.addLateReads(Taken.Guards, Repeated);
  Recompute.addLateReads(Taken.Amount, Repeated);
  Returns = either(B, Returns,
                   both(B, When, B.binary(Op::Lt, Added, B.zero(Added->Ty))));
}

/// Whether all are atomic, and none may hand back the tickets of another.
bool Independence::commute(ArrayRef<const Touch *> Ours,
                           ArrayRef<const Touch *> Theirs) const {
  auto Has = [](ArrayRef<const Touch *> Some, auto Is) {
    return any_of(Some, [&](const Touch *T) { return any_of(T->Visits, Is); });
  };
  auto Takes = [&](const Visit *V) { return Takers.contains(V); };
  auto MayFall = [&](const Visit *V) {
    return !Takes(V) && !isAtomicLoad(V) &&
           !(V->Amount && V->Amount->Number &&
             SignExtend64(*V->Amount->Number, V->Ty->Bits) >= 0);
  };
  return Ours[0]->Does == Touch::Atomic && Theirs[0]->Does == Touch::Atomic &&
         !(Has(Ours, Takes) && Has(Theirs, MayFall)) &&
         !(Has(Theirs, Takes) && Has(Ours, MayFall));
}

void Independence::decide() {
  for (const Touch &T : Accesses->Touches)
    if (T.Ticket && !T.reads())
      if (const Visit *Taken = Accesses->Numbers.Tickets.at(*T.Ticket).Taken;
          Taken && Taken->Amount && Takers.insert(Taken).second)
        checkTicket(T, *Taken);
  constexpr size_t MaxPairs = 50000;
  // An array that is unlikely to pass its test is not worth a long search.
  constexpr size_t MaxContestedPairs = 150;
  size_t Pairs = 0;
  DenseMap<const Term *, size_t> ContestedPairs;
  auto GivesUp = [&](const Touch &Store) {
    return ++Pairs > MaxPairs ||
           (Store.Does == Touch::Write && Contested.contains(Store.Base) &&
            ++ContestedPairs[Store.Base] > MaxContestedPairs);
  };
  for (const auto &[I, A] : enumerate(Accesses->Spans))
    for (const Span &Next : drop_begin(Accesses->Spans, I)) {
      const Span &Writer = A.first().reads() ? Next : A,
                 &Other = A.first().reads() ? A : Next;
      if (changesNothing(Writer) && changesNothing(Other))
        continue;
      if (Writer.base() != Other.base()) {
        if (!Other.IsPartOfStore && !commute(Writer.Touches, Other.Touches))
          betweenBases(Writer, Other);
        continue;
      }
      for (auto [K, Store] : enumerate(Writer.Touches))
        for (const Touch *T :
             drop_begin(Other.Touches, &Writer == &Other ? K : 0))
          GivesUp(*Store) ? obstruct(*Store, *T) : withinBase(*Store, *T);
    }
}

Diagnostics Independence::remarks(Location Map) const {
  Diagnostics All;
  auto Say = [&](Diag What, auto Names) {
    std::set<std::string> Sorted(Names.begin(), Names.end());
    if (!Sorted.empty())
      All.emplace_back(What, Map, join(Sorted, ", "));
  };
  auto Quoted = [](const Touch *T) { return "'" + nameOf(*T) + "'"; };
  auto Both = [&](const Pair &P) {
    return Quoted(&P.Fixed->first()) + " against " + Quoted(&P.Other->first());
  };
  DenseSet<const Term *> Open;
  for (const Sizes &Each : Measured)
    Open.insert(Each.A->Base);
  for (const Touch *T : Inspected)
    Open.insert(T->Base);
  SmallVector<std::string> Proved;
  for (const Touch &T : Accesses->Touches)
    if (T.Does == Touch::Write && !Open.contains(T.Base))
      Proved.push_back(Quoted(&T));
  Say(Diag::Proved, Proved);
  if (all_of(Accesses->Touches, [](const Touch &T) { return T.reads(); }))
    All.emplace_back(Diag::NothingStored, Map);
  Say(Diag::SizesTested,
      map_range(Measured, [&](const Sizes &Each) { return Quoted(Each.A); }));
  Say(Diag::OverlapTested,
      map_range(concat<const Pair>(Compared, Distinct, Doubted, Avoided),
                Both));
  Say(Diag::Inspected, map_range(Inspected, Quoted));
  Say(Diag::Watched, map_range(Watched, Both));
  return All;
}

Independence::Independence(Builder &B, const Trace &Run, const Iteration &Of,
                           DenseSet<const Expr *> Reads)
    : B(B), Of(Of), Addressed(addressedVariables(Of.In.Body)),
      Repeated(std::move(Reads)), Recompute(B, Run),
      InIteration(B, Run, &Recompute) {
  for (size_t Known = -1; Known != Repeated.size() && Obstacle.empty();) {
    Known = Repeated.size();
    for (std::vector<Pair> *List :
         {&Compared, &Distinct, &Doubted, &Avoided, &Watched})
      List->clear();
    Measured.clear();
    Inspected.clear();
    Forecasts.clear();
    Takers.clear();
    Returns = nullptr;
    Accesses.emplace(B, Run, Of.ByTypes, Repeated);
    decide();
    for (const Touch *T : Inspected)
      rely(*T);
    for (const Pair &P : Watched)
      whenReached(*P.Fixed);
    for (const Pair &P : Avoided)
      for (const Touch *T :
           concat<const Touch *const>(P.Other->Touches, P.Fixed->Touches))
        if (!P.Fixed->Bytes.isKnown() || is_contained(P.Other->Touches, T))
          rely(*T);
  }
}

} // namespace offloadcc
