#include "Summary.h"

using namespace llvm;

namespace offloadcc {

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

/// The outermost array of known length that an access cannot leave, as its
/// address. A pointer to the first element of a row often runs over all rows.
static const Term *arrayAround(const Term *Pointer) {
  const Term *Found = nullptr;
  for (; Pointer->K == Op::AddressOf || Pointer->K == Op::Offset;
       Pointer = Pointer->Operands[0])
    if (const Term *Whole = Pointer->Operands[0];
        Whole->Ty->Element->isArray() && Whole->Ty->Element->Count > 1 &&
        Whole->K == Op::AddressOf && Whole->Operands.size() == 1 && !Found)
      Found = Whole;
  return Found;
}

void Summary::add(Touch New) {
  Symbols &Sums = Numbers.Sums;
  for (Touch &Old : reverse(Touches)) {
    if (Old.Base != New.Base || Old.Does != New.Does || Old.When != New.When ||
        Old.Ticket || New.Ticket || Old.Guessed != New.Guessed)
      continue;
    std::optional<int64_t> Gap = (New.Offset - Old.Offset).constant();
    if (!Gap || *Gap < 0 || *Gap > Old.Size || Old.Facts < New.Facts ||
        New.Facts < Old.Facts)
      continue;
    Old.Size = std::max(Old.Size, *Gap + New.Size);
    Old.Offset = Old.Offset.provided(New.Offset);
    Old.Bytes.End = Sums.bound(true, Old.Offset + Old.Size);
    if (!is_contained(Old.Visits, New.Visits[0]))
      Old.Visits.push_back(New.Visits[0]);
    if (!is_contained(Old.Names, New.Names[0]))
      Old.Names.push_back(New.Names[0]);
    return;
  }
  New.Bytes = {Sums.bound(false, New.Offset),
               Sums.bound(true, New.Offset + New.Size)};
  Touches.push_back(std::move(New));
}

/// Drops the facts that cannot bear on a value.
static void keepRelevant(Symbols &Sums, const Symbolic &Value,
                         const Symbolic &Amount, ArrayRef<unsigned> Axes) {
  std::vector<Symbolic> Rest = std::exchange(Sums.Facts, {});
  for (size_t Count = -1; Count != Sums.Facts.size();) {
    Count = Sums.Facts.size();
    llvm::erase_if(Rest, [&](const Symbolic &Fact) {
      unsigned Index = *Sums.innermost(Fact);
      if (!Value.holds(Index) && !Amount.holds(Index) &&
          !is_contained(Axes, Index) && !Sums.isDigit(Index) &&
          none_of(Sums.Facts,
                  [&](const Symbolic &Kept) { return Kept.holds(Index); }))
        return false;
      Sums.Facts.push_back(Fact);
      return true;
    });
  }
}

void Summary::add(const Visit &V, Touch::Role Does) {
  Symbols &Sums = Numbers.Sums;
  Touch New{.Does = Does,
            .Size = static_cast<int64_t>(V.Ty->Size),
            .Visits = {&V},
            .Names = {namingOf(V)}};
  auto Prepare = [&] {
    New.Base = Numbers.baseOf(V.Pointer);
    Symbolic At = Numbers.of(V.Pointer);
    New.Offset = V.Ty->isVoid() ? Symbolic() : At - Numbers.of(New.Base);
    if (const Term *Array = arrayAround(V.Pointer);
        Array && Numbers.isFromData(At - Numbers.of(Array)))
      append_values(Sums.Facts, At - Numbers.of(Array),
                    Numbers.of(Array) + sizeAt(Array) - New.Size - At);
    New.Ticket.reset();
    for (const auto &[Symbol, Ticket] : Numbers.Tickets)
      if (New.Offset.holds(Symbol)) {
        New.Ticket = Symbol;
        New.Amount = Numbers.of(Ticket.Amount) -
                     (Ticket.IsNext ? Symbolic::symbol(Symbol) : 0);
      }
  };
  Numbers.forEachCase(V.Guards, Prepare, [&] {
    New.Offset = New.Offset + Numbers.Valid;
    // It takes no more than there is.
    if (New.Ticket && Numbers.Tickets.at(*New.Ticket).IsNext)
      Sums.Facts.push_back(Sums.bound(true, Symbolic::symbol(*New.Ticket)) -
                           Symbolic::symbol(*New.Ticket) - New.Amount);
    keepRelevant(Sums, New.Offset, New.Amount, Numbers.Axes);
    New.Facts = Sums.Facts;
    New.Guessed = Numbers.Guesses;
    New.When.clear();
    for (auto [Test, Holds] : Numbers.Decided)
      if (Test->Outside)
        New.When.emplace_back(Test, Holds);
    New.FromData = Numbers.isFromData(New.Offset) || !New.Base->Outside;
    const Term *Base = New.Base;
    if (Base->Outside || is_contained(Base->Roots, Base)) {
      if (mayBeOuter(Base))
        add(New);
      return;
    }
    // The trace has lost the way, but knows where it has started.
    New.Offset = {};
    for (const Term *Root : Base->Roots)
      if (!(New.Base = Root)->IsLocal)
        add(New);
  });
}

static Touch::Role roleOf(const Visit &V, const Trace &Run,
                          const DenseSet<const Term *> &Repeated) {
  if (V.Does == Visit::Atomic)
    return Touch::Atomic;
  if ((V.To && V.To->Writer) || any_of(V.Pointer->Roots, [&](const Term *Root) {
        return Run.Updated.contains(Root) || Run.Copied.contains(Root);
      }))
    return Touch::Copied;
  if (V.Does == Visit::Write)
    return Touch::Write;
  return (V.To && !V.To->Loose) || Repeated.contains(V.Pointer)
             ? Touch::Constant
             : Touch::Read;
}

Summary::Summary(Builder &B, const Trace &Run,
                 const DenseSet<const Term *> &Repeated)
    : Numbers(B, Run) {
  for (const Visit &V : Run.Visits)
    add(V, roleOf(V, Run, Repeated));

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
    llvm::erase_if(S->When,
                   [&](auto Each) { return !is_contained(T.When, Each); });
    for (const Naming &Name : T.Names)
      if (!is_contained(S->Names, Name))
        S->Names.push_back(Name);
    S->Bytes = {Sums.extreme(false, S->Bytes.Begin, T.Bytes.Begin),
                Sums.extreme(true, S->Bytes.End, T.Bytes.End)};
    S->FromData |= T.FromData;
  }
}

} // namespace offloadcc
