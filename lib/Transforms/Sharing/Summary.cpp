#include "Summary.h"
#include "offloadcc/Analysis/Address.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

bool mayHaveEitherSign(const Symbols &Sums, const Symbolic &Stride) {
  return Stride.Terms.size() == 1 && Stride.Terms.begin()->first.size() == 1 &&
         !Sums.innermost(Stride) && !Sums.isEvident(Stride);
}

uint64_t wholeSize(const Term *Base) {
  const Expr *E = Base->Outside;
  if (E && E->K == Op::AddressOf && E->operand(0)->Operands.empty())
    return std::max<uint64_t>(E->operand(0)->Ty->Size, 1);
  return E && E->Var ? E->Var->Extent : 0;
}

std::string nameOf(const Touch &T) {
  const Term *Base = T.Base;
  // A row is known by its table.
  while (!Base->Outside && !Base->Operands.empty())
    Base = Base->Operands[0];
  if (const Expr *E = Base->Outside)
    return nameOf(E->K == Op::AddressOf ? E->operand(0) : E);
  return T.first().Place ? nameOf(T.first().Place) : "...";
}

bool Summary::namesMayMeet(ArrayRef<Naming> Ours,
                           ArrayRef<Naming> Theirs) const {
  for (const Naming &A : Ours)
    for (const Naming &Other : Theirs)
      if (!ByTypes ||
          (A.Record && Other.Record ? A == Other
                                    : typesMayAlias(A.Ty, Other.Ty)))
        return true;
  return false;
}

ArrayRef<Touch> Summary::ownersOf(const Term *Base) {
  return Owners[Base->Owner];
}

static Naming namingOf(const Visit &V) {
  const Term *Pointer = V.Pointer;
  if (Pointer->K != Op::AddressOf || Pointer->Operands.size() != 1 ||
      V.Ty->isAggregate() || V.Ty->isVoid())
    return {V.Ty};
  const Type *Record = Pointer->Operands[0]->Ty->Element;
  // A part of a complex number may be used as an element of an array.
  if (Record->Complex)
    return {V.Ty};
  for (; Pointer->K == Op::AddressOf && !Pointer->Operands.empty();
       Pointer = Pointer->Operands[0])
    if (const Type *Whole = Pointer->Operands[0]->Ty->Element; Whole->Union)
      return {Whole};
  return {V.Ty, Record, V.Pointer->Member};
}

/// Drops the facts that cannot bear on a value.
static void keepRelevant(Symbols &Sums, const Touch &T,
                         ArrayRef<unsigned> Axes) {
  std::vector<Symbolic> Rest = std::exchange(Sums.Facts, {});
  llvm::erase_if(Rest,
                 [&](const Symbolic &Fact) { return !Sums.innermost(Fact); });
  for (size_t Count = -1; Count != Sums.Facts.size();) {
    Count = Sums.Facts.size();
    llvm::erase_if(Rest, [&](const Symbolic &Fact) {
      unsigned Index = *Sums.innermost(Fact);
      if (!T.Offset.holds(Index) && !T.End.holds(Index) &&
          !T.Amount.holds(Index) && !is_contained(Axes, Index) &&
          !Sums.isDigit(Index) &&
          none_of(Sums.Facts,
                  [&](const Symbolic &Kept) { return Kept.holds(Index); }))
        return false;
      Sums.Facts.push_back(Fact);
      return true;
    });
  }
}

static void keepCommon(Conditions &When, const Conditions &Other) {
  llvm::erase_if(When, [&](auto Each) { return !is_contained(Other, Each); });
}

static Colour colourOf(Numbering &Numbers) {
  for (auto [Test, Holds] : to_vector(Numbers.Decided)) {
    if (Test->K != Op::Ne && Test->K != Op::Cast)
      continue;
    const Term *Rest = Test->Operands.front(), *Other = Test->Operands.back();
    if (Rest->Outside)
      std::swap(Rest, Other);
    Rest = unwidened(Rest);
    if ((Rest->K != Op::Rem && Rest->K != Op::And) || !Rest->Varies ||
        Rest->Operands[1]->Number.value_or(0) < 1)
      continue;
    uint64_t Count = *Rest->Operands[1]->Number + uint64_t{Rest->K == Op::And};
    bool IsZero = Test->K == Op::Cast || Other->IsZero;
    if (isUInt<16>(Count) && (Rest->K == Op::Rem || isPowerOf2_64(Count)) &&
        (Holds ? IsZero && Count == 2 : IsZero || Other->Outside))
      return {{Test, Holds},
              Numbers.of(Rest->Operands[0]),
              static_cast<int64_t>(Count)};
  }
  return {};
}

/// Over all iterations. The only index may have a stride of either sign.
static ByteRange hullOf(Symbols &Sums, const Touch &T) {
  std::optional<unsigned> Index = Sums.innermost(T.Offset);
  auto [Stride, Rest] = T.Offset.linearIn(Index.value_or(0));
  if (!Index || !mayHaveEitherSign(Sums, Stride) || Sums.innermost(Rest) ||
      Sums.innermost(T.End - T.Offset))
    return {Sums.bound(false, T.Offset),
            Sums.bound(true, T.End.provided(T.Offset))};
  Symbolic First = Stride * Sums.bound(false, Symbolic::symbol(*Index)),
           Last = Stride * Sums.bound(true, Symbolic::symbol(*Index));
  return {Rest + Sums.extreme(false, First, Last),
          Rest + Sums.extreme(true, First, Last) + T.End - T.Offset};
}

void Summary::add(Touch New) {
  Symbols &Sums = Numbers.Sums;
  // Cells are followed by their own base, so two of those must not meet.
  const Cell *To = New.Does == Touch::Copied ? New.first().To : nullptr;
  auto &Alike = ByBase[{New.Base, New.Does, To ? To->Base : New.Home}];
  for (Touch &Old : make_pointee_range(reverse(Alike))) {
    // All is the same to an access that may be anywhere.
    bool IsSame = !Old.Offset == !New.Offset &&
                  Old.Offset.Terms == New.Offset.Terms &&
                  Old.End.Terms == New.End.Terms;
    if (Old.Ticket || New.Ticket || Old.Facts < New.Facts ||
        New.Facts < Old.Facts || Old.Hue.Test != New.Hue.Test ||
        !(IsSame ||
          (!New.Hue.Count && Old.When == New.When &&
           Old.Guessed == New.Guessed && isAtMost(Old.Offset, New.Offset) &&
           isAtMost(New.Offset, Old.End) && (Old.End - New.End).constant())))
      continue;
    keepCommon(Old.When, New.When);
    Old.Guessed |= New.Guessed;
    Old.Offset = Old.Offset.provided(New.Offset);
    if (!isAtMost(New.End, Old.End))
      Old.End = New.End;
    Old.Bytes = hullOf(Sums, Old);
    if (Old.Visits.back() != New.Visits[0])
      Old.Visits.push_back(New.Visits[0]);
    if (!is_contained(Old.Names, New.Names[0]))
      Old.Names.push_back(New.Names[0]);
    return;
  }
  Alike.push_back(&Touches.emplace_back(std::move(New)));
}

/// Takes a touch to be anywhere in an array or a range, or behind a root.
void Summary::inHome(Touch New, const Term *Home, Sink Take) {
  bool IsRange = Home->K == Op::Aggregate && Home->Ty->isPointer();
  const Term *First = IsRange ? Home->Operands[0] : Home;
  New.Base = Numbers.baseOf(First);
  New.Offset = New.End = {};
  New.Ticket.reset();
  New.Guessed = true;
  if (!is_contained(New.Base->Roots, New.Base) && !New.Base->Outside) {
    for (const Term *Root : Home->Roots)
      inHome(New, Root, Take);
    return;
  }
  if (!is_contained(Home->Roots, Home)) {
    New.Offset = Numbers.of(First) - Numbers.of(New.Base);
    New.End = IsRange ? Numbers.of(Home->Operands[1]) - Numbers.of(New.Base)
                      : New.Offset + sizeAt(Home);
  }
  New.Home = Home;
  New.FromData = Numbers.isFromData(New.Offset) || !New.Base->Outside ||
                 (Home == New.first().Within && !New.first().Roams);
  if (mayBeOuter(New.Base))
    Take(std::move(New));
}

void Summary::split(const Visit &V, Touch::Role Does, Sink Take) {
  Symbols &Sums = Numbers.Sums;
  auto Finish = [&](Touch Done) {
    SaveAndRestore All(Sums.Facts);
    keepRelevant(Sums, Done, Numbers.Axes);
    Done.Facts = Sums.Facts;
    Done.Bytes = hullOf(Sums, Done);
    Take(std::move(Done));
  };
  Touch New{.Does = Does, .Visits = {&V}, .Names = {namingOf(V)}};
  auto Prepare = [&] {
    New.Base = Numbers.baseOf(V.Pointer);
    New.Offset = V.Ty->isVoid() ? Symbolic()
                                : Numbers.of(V.Pointer) - Numbers.of(New.Base);
    New.Ticket.reset();
    for (const auto &[Symbol, Ticket] : Numbers.Tickets)
      // An increment that may not take place hands out nothing.
      if (New.Offset.holds(Symbol) &&
          (!Ticket.Taken || Ticket.Taken->Does == Visit::Atomic ||
           startsWith(V.Guards, Ticket.Taken->Guards))) {
        New.Ticket = Symbol;
        New.Amount = Numbers.of(Ticket.Amount) -
                     (Ticket.Taken ? 0 : Symbolic::symbol(Symbol));
      }
  };
  // No condition on the indices says anything about a cell.
  bool IsCell = V.To && !V.To->Loose;
  auto Guards = filter_to_vector(
      V.Guards, [&](const Term *Guard) { return !IsCell || Guard->Outside; });
  Numbers.forEachCase(Guards, Prepare, [&] {
    Symbolic Beyond = New.Offset;
    for (unsigned Index : Numbers.Axes)
      Beyond = Beyond.linearIn(Index).second;
    if (!Beyond || Sums.innermost(Beyond))
      New.Offset = New.Offset + Numbers.Valid;
    New.End = New.Offset + static_cast<int64_t>(V.Ty->Size);
    // It takes no more than there is.
    if (V.TentativeAt)
      New.Amount = 1;
    else if (New.Ticket && !Numbers.Tickets.at(*New.Ticket).Taken)
      Sums.Facts.push_back(Sums.bound(true, Symbolic::symbol(*New.Ticket)) -
                           Symbolic::symbol(*New.Ticket) - New.Amount);
    New.Guessed = Numbers.Guesses || Guards.size() != V.Guards.size();
    New.Hue = colourOf(Numbers);
    New.When.clear();
    for (auto [Test, Holds] : Numbers.Decided)
      if (Test->Outside)
        New.When.emplace_back(Test, Holds);
    New.FromData = Numbers.isFromData(New.Offset) || !New.Base->Outside;
    Terms::List Homes = Numbers.settled(V.Pointer)->Homes;
    if (V.Within && (V.Roams || Homes == Terms::List(V.Pointer->Roots)))
      Homes = V.Within;
    bool IsLost =
        !New.Base->Outside && !is_contained(New.Base->Roots, New.Base);
    bool IsConfined =
        !New.Ticket && Homes != Terms::List(V.Pointer->Roots) &&
        !(Sums.bound(false, New.Offset) && Sums.bound(true, New.End));
    if (IsLost || IsConfined || V.Roams)
      for (const Term *Home : Homes)
        inHome(New, Home, Finish);
    else if (mayBeOuter(New.Base))
      Finish(New);
  });
}

/// Takes the read of a vector's pointer for one of the whole vector.
void Summary::addOwner(const Visit &Read) {
  Visit Whole = Read;
  Whole.Pointer = Read.Pointer->Operands[0];
  Whole.Ty = Whole.Pointer->Ty->Element;
  split(Whole, Touch::Read, [&](Touch T) {
    T.Visits = {&Read};
    Owners[Read.Pointer].push_back(std::move(T));
  });
}

static Touch::Role roleOf(const Visit &V, const Trace &Run,
                          const DenseSet<const Expr *> &Repeated) {
  if (V.Does == Visit::Atomic)
    return Touch::Atomic;
  if (V.Updates || (V.To && V.To->Writer) ||
      any_of(V.Pointer->Roots,
             [&](const Term *Root) { return Run.Copied.contains(Root); }))
    return Touch::Copied;
  if (V.Does == Visit::Write)
    return Touch::Write;
  return (V.To && !V.To->Loose) || Repeated.contains(V.Place) ? Touch::Constant
                                                              : Touch::Read;
}

/// Whether an offset may lie before the first element or beyond the last, as
/// that of a neighbour does.
static bool isShifted(const Symbols &Sums, const Symbolic &Offset) {
  int64_t Shift = 0, Stride = 0;
  for (const auto &[Product, Coefficient] : Offset.Terms)
    if (holdsIndex(Sums, Product))
      Stride = std::max(Stride, Coefficient);
    else
      Shift = Product.empty() && Shift >= 0 ? Coefficient : -1;
  return Stride != 0 && (Shift < 0 || Shift >= Stride);
}

static bool isPartOf(const Span &Part, const Span &Whole) {
  return Whole.Bytes.contains(Part.Bytes) &&
         all_of(Part.Names,
                [&](auto &Name) { return is_contained(Whole.Names, Name); }) &&
         all_of(Part.Touches, [&](const Touch *T) {
           return any_of(Whole.Touches, [&](const Touch *Other) {
             return isAtMost(Other->Offset, T->Offset) &&
                    isAtMost(T->End, Other->End) &&
                    !(T->Facts < Other->Facts || Other->Facts < T->Facts);
           });
         });
}

Summary::Summary(Builder &B, const Trace &Run, bool ByTypes,
                 const DenseSet<const Expr *> &Repeated)
    : Numbers(B, Run), ByTypes(ByTypes) {
  SmallVector<Naming> Stored;
  DenseSet<const Term *> StoredRoots;
  for (const Visit &V : Run.Visits)
    if (V.Does != Visit::Read) {
      StoredRoots.insert_range(V.Pointer->Roots);
      if (!is_contained(Stored, namingOf(V)))
        Stored.push_back(namingOf(V));
    }
  // The touches of a visit stand for later ones under more conditions.
  std::map<std::pair<const Term *, Touch::Role>, const Visit *> Earlier;
  DenseMap<const Term *, const Visit *> Asked;
  DenseMap<const Visit *, SmallVector<const Visit *>> Followers;
  for (const Visit &V : Run.Visits) {
    if (V.Does == Visit::Read && V.Value->Owner == V.Pointer)
      if (const Visit *&Same = Asked[V.Pointer];
          !Same || !startsWith(V.Guards, Same->Guards))
        addOwner(*(Same = &V));
    if (V.Does == Visit::Read && !namesMayMeet(Stored, namingOf(V)) &&
        none_of(V.Pointer->Roots,
                [&](const Term *Root) { return StoredRoots.contains(Root); }))
      continue;
    Touch::Role Does = roleOf(V, Run, Repeated);
    const Visit *&Same = Earlier[{V.Pointer, Does}];
    if (Same && Same->Ty == V.Ty && Same->TentativeAt == V.TentativeAt &&
        startsWith(V.Guards, Same->Guards))
      Followers[Same].push_back(&V);
    else
      split(*(Same = &V), Does, [&](Touch T) { add(std::move(T)); });
  }
  for (Touch &T : Touches)
    for (const Visit *V : to_vector(T.Visits))
      append_range(T.Visits, Followers.lookup(V));

  Symbols &Sums = Numbers.Sums;
  std::map<std::tuple<const Term *, Touch::Role, bool>, Span *> Known;
  for (Touch &T : Touches) {
    if (auto Size = static_cast<int64_t>(wholeSize(T.Base)); Size > 1)
      T.Bytes = {T.Bytes.Begin ? T.Bytes.Begin : 0,
                 T.Bytes.End ? T.Bytes.End : Size};
    bool IsLoose =
        T.Does != Touch::Copied && (T.FromData || !T.Bytes.isKnown());
    Span *&S = Known[{T.Base, T.Does, IsLoose}];
    if (!S)
      S = &Spans.emplace_back(Span{.When = T.When, .Bytes = T.Bytes});
    S->Touches.push_back(&T);
    keepCommon(S->When, T.When);
    for (const Naming &Name : T.Names)
      if (!is_contained(S->Names, Name))
        S->Names.push_back(Name);
    S->Bytes = {Sums.extreme(false, S->Bytes.Begin, T.Bytes.Begin),
                Sums.extreme(true, S->Bytes.End, T.Bytes.End)};
    S->FromData |= T.FromData;
    S->Overhangs |= T.Guessed && isShifted(Sums, T.Offset);
  }
  for (Span &Read : Spans)
    if (auto Stored = Known.find({Read.base(), Touch::Write, false});
        Read.first().Does == Touch::Read && Stored != Known.end() &&
        isPartOf(Read, *Stored->second)) {
      Read.IsPartOfStore = true;
      keepCommon(Stored->second->When, Read.When);
    }
}

} // namespace offloadcc
