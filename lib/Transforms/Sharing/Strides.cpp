// Whether two accesses from one base keep to their own iterations. An address
// is taken as a number whose digits are indices: two are equal only if each
// digit is, provided that what lies below a digit is narrower than its stride.

#include "Independence.h"
#include "Inequalities.h"
#include "llvm/Support/SaveAndRestore.h"
#include <numeric>

using namespace llvm;

namespace offloadcc {
namespace {

struct Digit {
  unsigned Symbol;
  /// Zero if the address does not follow it.
  Symbolic Stride;
  /// If known, the stride of an inner loop that steps over all iterations.
  Symbolic Period;
  /// How far from its own iteration's an access is taken to be.
  int64_t Shift = 0;
};

/// How one access tells its iteration.
struct Layout {
  /// The coarsest first.
  SmallVector<Digit, 0> Digits;
  /// What stands for an index that is split into digits.
  SmallVector<std::pair<unsigned, Symbolic>> Splits;
  /// The counter whose tickets are the only digit.
  const Term *Counter = nullptr;
};

/// Bytes that must not be wider than `Room`, together with the other access's.
struct Window {
  ByteRange Bytes;
  Symbolic Room;
  /// It counts bytes, and not iterations.
  bool Moves = true;
  /// If the digits so far are equal, these are all the bytes that are left.
  bool IsPlain = false;
};

Symbolic magnitude(const Symbolic &Value) {
  return Value.falls() ? Value * -1 : Value;
}

Symbolic digitsOf(const Symbols &Sums, const Layout &L, Symbolic Offset) {
  Offset = Sums.recombined(Offset);
  for (const auto &[Index, Split] : L.Splits) {
    auto [Factor, Rest] = Offset.linearIn(Index);
    Offset = Rest + (Factor * Split);
  }
  return Offset;
}

/// Indices are split as in the address, and in `Also`.
Layout layoutOf(Numbering &Numbers, const Touch &T, const Symbolic &Also = 0) {
  const Symbols &Sums = Numbers.Sums;
  Layout L;
  std::vector<unsigned> Symbols;
  if (T.Ticket) {
    L.Counter = Numbers.Tickets.at(*T.Ticket).Counter;
    Symbols = {*T.Ticket};
  } else {
    for (unsigned Index : Numbers.Axes)
      L.Splits.emplace_back(
          Index,
          Sums.inDigits(Sums.recombined(T.Offset) + Also, Index, Symbols));
  }
  Symbolic Offset = digitsOf(Sums, L, T.Offset);
  std::set<unsigned> Others = indicesIn(Sums, Offset);
  for (unsigned Symbol : Symbols)
    Others.erase(Symbol);
  for (unsigned Symbol : Symbols) {
    Digit D{Symbol, Offset.linearIn(Symbol).first};
    for (unsigned Number : Others) {
      Symbolic Stride = magnitude(Offset.linearIn(Number).first);
      if (D.Stride.isFinerThan(Stride) && !Sums.innermost(Stride) &&
          (!D.Period || Stride.isFinerThan(D.Period)))
        D.Period = Stride;
    }
    L.Digits.push_back(D);
  }
  sort(L.Digits, [](const Digit &A, const Digit &Other) {
    return Other.Stride.isFinerThan(A.Stride) ||
           (!A.Stride.isFinerThan(Other.Stride) && A.Symbol < Other.Symbol);
  });
  return L;
}

/// Empty if the touch does not fit the layout.
SmallVector<Window, 0> windowsOf(Numbering &Numbers, const Layout &L,
                                 const Touch &T) {
  Symbols &Sums = Numbers.Sums;
  if (L.Counter &&
      !(T.Ticket && Numbers.Tickets.at(*T.Ticket).Counter == L.Counter))
    return {};
  Sums.Facts = T.Facts;
  auto Range = [&](const Symbolic &Begin, const Symbolic &Size) {
    return ByteRange{Sums.bound(false, Begin), Sums.bound(true, Begin + Size)};
  };
  SmallVector<Window, 0> All;
  Symbolic Rest = digitsOf(Sums, L, T.Offset);
  for (const Digit &D : L.Digits) {
    Symbolic Index =
        Symbolic::symbol(L.Counter ? *T.Ticket : D.Symbol) + D.Shift;
    if (!D.Stride || Sums.innermost(D.Stride))
      return {};
    if (D.Stride.Terms.empty()) {
      All.push_back({Range(Index, 1), 1, /*Moves=*/false});
      continue;
    }
    Rest = Rest - (D.Stride * Index);
    Symbolic Below = D.Period ? Rest.dividedBy(D.Period).second : Rest;
    Symbolic Room = magnitude(D.Stride);
    Symbolic Further = L.Counter ? Room * (T.Amount - 1) : 0;
    if (L.Digits.size() == 1 && !D.Period && !L.Counter &&
        !Sums.innermost(Below) && mayHaveEitherSign(Sums, Room))
      Room = Sums.extreme(true, Room, Room * -1);
    All.push_back({Range(D.Stride.falls() ? Below + Further : Below,
                         T.End - T.Offset - Further),
                   Room});
    All.back().IsPlain = !D.Period && !L.Counter;
    if (D.Period)
      All.push_back(
          {Range(Below + (D.Stride * Index), T.End - T.Offset), D.Period});
  }
  return All;
}

/// Whether they lie at different places of each stretch of some length, as two
/// members of an array's elements do.
bool interleave(const Symbols &Sums, const Touch &A, const Touch &Other) {
  Symbolic Gap = A.Offset - Other.Offset;
  if (!Gap)
    return false;
  int64_t Period = 0, Phase = 0;
  for (const Symbolic *Each : {&A.Offset, &Other.Offset})
    for (const auto &[Product, Coefficient] : Each->Terms)
      if (holdsIndex(Sums, Product))
        Period = std::gcd(Period, Coefficient);
  for (const auto &[Product, Coefficient] : Gap.Terms)
    if (Product.empty())
      Phase = Coefficient;
    else
      Period = std::gcd(Period, Coefficient);
  if (Period == 0)
    return false;
  Phase = mod(Phase, Period);
  return isAtMost(Other.End, Other.Offset + Phase) &&
         isAtMost(A.End, A.Offset + Period - Phase);
}

/// Zero, with the guards under which two accesses meet only at equal digits.
Symbolic whenAligned(Symbols &Sums, ArrayRef<Window> Ours,
                     ArrayRef<Window> Theirs) {
  Symbolic Way = Ours.empty() || Theirs.empty() ? Symbolic() : 0;
  for (const auto &[One, Two] : zip(Ours, Theirs))
    Way = Way + Sums.notNegative(One.Room - One.Bytes.End + Two.Bytes.Begin) +
          Sums.notNegative(One.Room - Two.Bytes.End + One.Bytes.Begin);
  return Way;
}

/// The same for the other reaching only into a neighbour of another colour.
Symbolic whenOfOtherColour(Numbering &Numbers, const Touch &A,
                           const Touch &Other) {
  Symbols &Sums = Numbers.Sums;
  if (!A.Hue.Count || A.Hue.Test != Other.Hue.Test || A.Ticket ||
      A.Hue.Of.Terms != Other.Hue.Of.Terms)
    return {};
  Layout L = layoutOf(Numbers, A, A.Hue.Of), Shifted = L;
  Symbolic Gap = digitsOf(Sums, L, Other.Offset) - digitsOf(Sums, L, A.Offset),
           Hue = digitsOf(Sums, L, A.Hue.Of.provided(Other.Hue.Of)), Change = 0;
  for (Digit &D : Shifted.Digits) {
    auto [Steps, Left] = Gap.dividedBy(D.Stride);
    auto [Factor, Rest] = Hue.linearIn(D.Symbol);
    D.Shift = Steps.constant().value_or(0);
    Change = Change + (Factor * D.Shift);
    std::tie(Gap, Hue) = std::pair(Left, Rest);
  }
  if (Sums.innermost(Hue) || Change.constant().value_or(0) % A.Hue.Count == 0)
    return {};
  return whenAligned(Sums, windowsOf(Numbers, L, A),
                     windowsOf(Numbers, Shifted, Other))
      .provided(Hue);
}

/// What might be the length of a row, if the array is a matrix.
std::set<Symbolic> pitchesOf(const Symbols &Sums, const Touch &T) {
  Symbolic Coarsest = 0, Leading = 0;
  for (unsigned Number : indicesIn(Sums, T.Offset))
    if (Symbolic Stride = magnitude(T.Offset.linearIn(Number).first);
        Stride && !Sums.innermost(Stride) && Coarsest.isFinerThan(Stride))
      Coarsest = Stride;
  // A diagonal's stride is a row and an element.
  Leading.Terms = Coarsest.Terms;
  Leading.Terms.erase(std::vector<unsigned>());
  std::set<Symbolic> All;
  for (Symbolic Each : {Coarsest, Leading}) {
    Each.Guards.clear();
    if (!Each.Terms.empty())
      All.insert(Each);
  }
  return All;
}

/// Zero, with the guards under which two iterations cannot agree on both the
/// row and the column, as with `a[i][j]` and `a[j][i]` for `j <= i`.
Symbolic whenNoSolution(Numbering &Numbers, const Touch &A, const Touch &Other,
                        const Symbolic &Pitch) {
  Symbols &Sums = Numbers.Sums;
  Inequalities System(Sums);
  SmallVector<Window, 2> Columns;
  SmallVector<Symbolic, 2> Row, Begin, End;
  for (auto [Side, T] : enumerate(std::array{&A, &Other})) {
    auto [Above, Column] = T->Offset.dividedBy(Pitch);
    Row.push_back(Above);
    Begin.push_back(Column);
    End.push_back(Column + T->End - T->Offset);
    Sums.Facts = T->Facts;
    Columns.push_back(
        {{Sums.bound(false, Column), Sums.bound(true, End.back())}, Pitch});
    System.addPlace(Side, *T, Numbers.Axes);
  }
  Symbolic Way = whenAligned(Sums, Columns[0], Columns[1]);
  if (!Way || !Row[0] || !Row[1])
    return {};
  System.add(Row[0], Row[1] * -1);
  System.add(Row[0] * -1, Row[1]);
  System.add(End[0] - 1, Begin[1] * -1);
  System.add(Begin[0] * -1, End[1] - 1);
  for (unsigned Axis : Numbers.Axes)
    for (int64_t Sign : {1, -1}) {
      Inequalities Differ = System;
      Symbolic Index = Symbolic::symbol(Axis) * Sign;
      Differ.add(Index - 1, Index * -1);
      if (Differ.mayHold())
        return {};
    }
  return Way.provided(System.Valid);
}

} // namespace

bool holdsDigit(const Symbols &Sums, const Symbolic &Value) {
  return any_of(make_first_range(Value.Terms), [&](const auto &Product) {
    return any_of(Product,
                  [&](unsigned Number) { return Sums.isDigit(Number); });
  });
}

SmallVector<Symbolic> waysApart(Numbering &Numbers, const Touch &A,
                                const Touch &Other, bool InStep) {
  Symbols &Sums = Numbers.Sums;
  SmallVector<Symbolic> Ways;
  auto Add = [&](const Symbolic &Way) {
    if (Way && none_of(Ways, [&](const Symbolic &Old) {
          return std::ranges::includes(Way.Guards, Old.Guards);
        }))
      Ways.push_back(Way);
    return Way && Way.Guards.empty();
  };
  if (interleave(Sums, A, Other) &&
      Add(Symbolic(0).provided(A.Offset).provided(Other.Offset)))
    return {0};
  if (Add(whenOfOtherColour(Numbers, A, Other)))
    return {0};
  for (const Touch *Model : {&A, &Other}) {
    if (!InStep)
      break;
    Layout L = layoutOf(Numbers, *Model);
    SmallVector<Window, 0> Ours = windowsOf(Numbers, L, A),
                           Theirs = windowsOf(Numbers, L, Other);
    Symbolic Way = whenAligned(Sums, Ours, Theirs);
    // It would hold only while the map has a single iteration that stores.
    if (&A == &Other && any_of(Ours, [&](const Window &W) {
          return !W.Moves && !isAtMost(W.Bytes.End, W.Bytes.Begin + 1);
        }))
      return Ways;
    if (Add(Way))
      return {0};
    // As the two halves of a butterfly do, they may part below a digit.
    for (size_t K = 0; K + 1 < std::min(Ours.size(), Theirs.size()); ++K)
      if (const ByteRange &One = Ours[K].Bytes, &Two = Theirs[K].Bytes;
          Ours[K].IsPlain &&
          (isAtMost(One.End, Two.Begin) || isAtMost(Two.End, One.Begin)) &&
          Add(whenAligned(Sums, ArrayRef(Ours).take_front(K + 1), Theirs)))
        return {0};
  }
  // Digits tell all about two neighbours that follow rows and columns.
  if (std::set<Symbolic> Pitches = pitchesOf(Sums, A);
      InStep && !A.FromData && !Other.FromData &&
      (Pitches.size() > 1 || holdsDigit(Sums, A.Offset) ||
       Sums.innermost(A.Offset - Other.Offset)))
    for (const Symbolic &Pitch : Pitches)
      if (Add(whenNoSolution(Numbers, A, Other, Pitch)))
        return {0};
  if (&A != &Other && (Add(Sums.notNegative(A.Bytes.Begin - Other.Bytes.End)) ||
                       Add(Sums.notNegative(Other.Bytes.Begin - A.Bytes.End))))
    return {0};
  return Ways;
}

ByteRange harmlessDistances(Numbering &Numbers, const Span &Writer,
                            const Span &Other) {
  Symbols &Sums = Numbers.Sums;
  Layout L = layoutOf(Numbers, Writer.first());
  auto Hull = [&](const Span &S) {
    SmallVector<Window, 0> All = windowsOf(Numbers, L, S.first());
    for (const Touch *T : drop_begin(S.Touches)) {
      SmallVector<Window, 0> More = windowsOf(Numbers, L, *T);
      All.truncate(std::min(All.size(), More.size()));
      for (auto [W, Next] : zip(All, More))
        W.Bytes = {Sums.extreme(false, W.Bytes.Begin, Next.Bytes.Begin),
                   Sums.extreme(true, W.Bytes.End, Next.Bytes.End)};
    }
    return All;
  };
  std::optional<ByteRange> Distances;
  for (const auto &[One, Two] : zip(Hull(Writer), Hull(Other))) {
    ByteRange Own{Two.Bytes.End - One.Bytes.Begin - One.Room,
                  One.Room - One.Bytes.End + Two.Bytes.Begin};
    // An access that does not move with the writer has room only in a map of
    // one iteration.
    if (!One.Moves ||
        !isPlausible(Numbers, Sums.notNegative(Own.End - Own.Begin)))
      return {};
    Distances = Distances
                    ? ByteRange{Sums.extreme(true, Distances->Begin, Own.Begin),
                                Sums.extreme(false, Distances->End, Own.End)}
                    : Own;
  }
  return Distances.value_or(ByteRange());
}

bool isPlausible(Numbering &Numbers, const Symbolic &Way) {
  Symbols &Sums = Numbers.Sums;
  SaveAndRestore Given(Sums.Given);
  for (const Symbolic &Last : Given.get())
    if (!Last.constant())
      Sums.Given.push_back(Last - 1);
  return Way && none_of(Way.Guards, [&](const Polynomial &Guard) {
           Symbolic Value = 0;
           Value.Terms = Guard;
           return Sums.isEvident((Value * -1) - 1);
         });
}

bool suitsLongLevels(const Numbering &Numbers, const Symbolic &Way) {
  constexpr int64_t LongLevel = 8;
  constexpr size_t MaxSampled = 5;
  // With less, an inner loop would pass by being empty.
  static constexpr double Samples[] = {1000, 100000, 12, 2};
  std::vector<Polynomial> Guards(Way.Guards.begin(), Way.Guards.end());
  for (const Symbolic &Last : Numbers.Sums.Given)
    if (Last && !Last.constant())
      Guards.push_back((Last - (LongLevel - 1)).Terms);
  MapVector<unsigned, double> Values;
  for (const Polynomial &Guard : Guards)
    for (const auto &[Product, Factor] : Guard)
      for (unsigned Symbol : Product)
        Values[Symbol] = 0;
  auto Holds = [&](const Polynomial &Guard) {
    double Sum = 0;
    for (const auto &[Product, Factor] : Guard) {
      auto Value = static_cast<double>(Factor);
      for (unsigned Symbol : Product)
        Value *= Values[Symbol];
      Sum += Value;
    }
    return Sum >= 0;
  };
  auto Search = [&](auto &Self, auto Next) -> bool {
    if (Next == Values.end())
      return all_of(Guards, Holds);
    return any_of(Samples, [&](double Sample) {
      Next->second = Sample;
      return Self(Self, std::next(Next));
    });
  };
  return Way.Guards.empty() || Values.size() > MaxSampled ||
         Search(Search, Values.begin());
}

} // namespace offloadcc
