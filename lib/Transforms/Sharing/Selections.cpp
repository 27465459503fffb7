// What an iteration leaves is taken apart from its end. The last offer of a
// candidate is tried with each outcome of its comparisons. All members must
// then be the candidate's, or all as they were before, which is taken apart
// next.

#include "Selections.h"
#include "Trace.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// In terms that are read. Each free condition doubles the cases.
constexpr int MaxSelectionSteps = 2000000;

/// A value for each member.
using Tuple = SmallVector<const Term *>;
/// A value that is kept so far, and a candidate's.
using Rivals = std::pair<const Term *, const Term *>;
/// How the candidate compares.
enum class Outcome : uint8_t { Less, Equal, Greater, Unordered };

/// A value, as far as the assumptions decide it.
struct Reading {
  const Term *Value;
  /// The first test that is not decided, and what it compares.
  const Term *Open = nullptr;
  Rivals Compared;

  bool awaitsFreeTest() const {
    return Open && Open->Is.isFree() && !Value->Is.isFree();
  }
};

/// Whether a value may be what a cell holds, and is not only chosen by that.
bool mayBeKept(const Term *V) {
  if (V->Is.isFree())
    return false;
  if (V->K == Op::Select)
    return any_of(drop_begin(V->Operands), mayBeKept);
  return V->K == Op::Cast
             ? mayBeKept(V->Operands[0])
             : is_contained({Op::Variable, Op::Math, Op::Deref}, V->K);
}

/// What a member of a constant holds, such as `strong_ordering::equivalent`.
const Expr *initialiserOf(const Expr *Place) {
  if (Place->K != Op::Field)
    return Place->Object && Place->Object->Constant ? Place->Object->Init
                                                    : nullptr;
  const Expr *Whole = initialiserOf(Place->operand(0));
  return Whole && !Whole->Ty->Union && Place->Member < Whole->Operands.size()
             ? Whole->operand(Place->Member)
             : nullptr;
}

bool allFree(const Tuple &Values) {
  return all_of(Values, [](const Term *V) { return V->Is.isFree(); });
}

bool satisfies(Outcome O, Op Test, bool CandidateIsLeft) {
  if (Test == Op::Ne || O == Outcome::Unordered)
    return Test == Op::Ne && O != Outcome::Equal;
  if (O == Outcome::Equal)
    return Test == Op::Le || Test == Op::Ge;
  return (O == Outcome::Less) ==
         ((Test == Op::Lt || Test == Op::Le) == CandidateIsLeft);
}

class SelectionProver {
public:
  SelectionProver(Builder &B, Terms &T, Selection &Result)
      : B(B), T(T), Result(Result) {}

  bool prove() {
    return selects(
               map_to_vector(Result.Cells, [](Cell *C) { return C->Final; })) &&
           Steps < MaxSelectionSteps && !Result.Rank.Keys.empty();
  }

private:
  /// Leaves out conversions that change no value.
  Reading read(const Term *V) {
    if (V->Number || ++Steps > MaxSelectionSteps)
      return {V};
    if (V->K == Op::Select) {
      Reading Test = test(V->Operands[0]);
      return Test.Value->Number ? read(V->Operands[*Test.Value->Number ? 1 : 2])
                                : Reading{V, Test.Open, Test.Compared};
    }
    if (V->K == Op::Cast) {
      Reading R = read(V->Operands[0]);
      if (R.Value->Number || !(V->IsIndex || fits(R.Value->Ty, V->Ty)))
        R.Value = T.apply(V->Node, R.Value);
      return R;
    }
    if (const Expr *Init = V->Outside ? initialiserOf(V->Outside) : nullptr;
        Init && Init->K == Op::Int)
      return {T.apply(Init, {})};
    if (V->Is.isFree() || !V->Node || V->K == Op::Deref)
      return {V};
    if (V->Ty->isBool())
      return test(V);
    return V->K == Op::Math ? extreme(V) : folded(V);
  }

  /// As for the integers in which `<=>` returns its result.
  Reading folded(const Term *V) {
    Tuple Numbers;
    for (const Term *Operand : V->Operands) {
      Reading R = read(Operand);
      if (!R.Value->Number)
        return {V, R.Open, R.Compared};
      Numbers.push_back(R.Value);
    }
    return {T.apply(V->Node, Numbers)};
  }

  /// Gives V its result, if its two operands are rivals and their outcome is
  /// assumed.
  Reading compare(const Term *V,
                  function_ref<const Term *(Rivals, Outcome, bool)> Decide) {
    Reading Old = read(V->Operands[0]), New = read(V->Operands[1]);
    bool CandidateIsLeft = mayBeKept(New.Value);
    if (CandidateIsLeft)
      std::swap(Old, New);
    Rivals Both = {Old.Value, New.Value};
    // In `where = v == best ? i : where`, the candidate may have won already.
    if (Old.Value == New.Value && !New.Value->Number && New.Value->Is.isFree())
      return {
          Decide(Both,
                 is_contained(make_second_range(Outcomes), Outcome::Unordered)
                     ? Outcome::Unordered
                     : Outcome::Equal,
                 CandidateIsLeft)};
    if (!mayBeKept(Old.Value) || !New.Value->Is.isFree())
      return folded(V);
    if (auto Known = Outcomes.find(Both); Known != Outcomes.end())
      return {Decide(Both, Known->second, CandidateIsLeft)};
    if (V->Ty->isBool() && !New.Value->Ty->isFloat() &&
        (New.Value->IsZero || New.Value->Number))
      Vacancies[V] = Both;
    return {V, V, Both};
  }

  Reading extreme(const Term *V) {
    bool Larger = V->Node->Math == MathFunction::fmax;
    if (!Larger && V->Node->Math != MathFunction::fmin)
      return {V};
    return compare(V, [&](Rivals Both, Outcome O, bool) {
      return O == Outcome::Unordered                            ? V
             : O == (Larger ? Outcome::Greater : Outcome::Less) ? Both.second
                                                                : Both.first;
    });
  }

  Reading test(const Term *V) {
    if (auto Known = Truths.find(V); Known != Truths.end())
      return {T.truth(Known->second)};
    if (V->Number || ++Steps > MaxSelectionSteps)
      return {V};
    if (V->K == Op::Not || V->K == Op::Select) {
      Reading R = test(V->Operands[0]);
      if (!R.Value->Number)
        return {V, R.Open, R.Compared};
      return V->K == Op::Not ? Reading{T.truth(!*R.Value->Number)}
                             : test(V->Operands[*R.Value->Number ? 1 : 2]);
    }
    if (V->Is.isFree())
      return {V, V};
    if (V->Node && V->Node->isComparison())
      return compare(V, [&](Rivals, Outcome O, bool CandidateIsLeft) {
        return T.truth(satisfies(O, V->K, CandidateIsLeft));
      });
    Vacancies[V] = {V, T.truth(false)};
    return {V};
  }

  /// Notes a free test that has to be decided first, and what else is compared.
  Tuple readAll(const Tuple &Values, SmallVectorImpl<Rivals> *Open = nullptr) {
    return map_to_vector(Values, [&](const Term *V) {
      Reading R = read(V);
      if (R.awaitsFreeTest() && !Awaited)
        Awaited = R.Open;
      if (Open && R.Compared.first && !is_contained(*Open, R.Compared))
        Open->push_back(R.Compared);
      return R.Value;
    });
  }

  /// The last offer of a candidate.
  struct Offer {
    Tuple Kept, Taken;
    Ranking Rank;
    const Expr *Lookup = nullptr;
    bool Fragile = false;

    /// Where a key is equal, it does not matter whose is chosen.
    bool gives(const Tuple &Values, const Tuple &Expected) const {
      return all_of(seq(Values.size()), [&](size_t M) {
        return Values[M] == Expected[M] ||
               (!Lookup && is_contained(make_first_range(Rank.Keys), M) &&
                (Values[M] == Kept[M] || Values[M] == Taken[M]));
      });
    }
  };

  /// What gives `Old` for the kept value of member M and `New` for the taken
  /// one, in terms of its cell. Null if nothing does.
  const Expr *lookup(const Term *Old, const Term *New, const Offer &Of,
                     size_t M) {
    if (Old->Is.isFree())
      return unwidened(Old) == unwidened(New) ||
                     (Old->Number && Old->Number == New->Number)
                 ? Old->Outside
                 : nullptr;
    if (read(Old).Value == Of.Kept[M] && read(New).Value == Of.Taken[M])
      return B.cast(Result.Cells[M]->Place, Old->Ty);
    const Type *Ty = Old->Ty;
    Old = unwidened(Old), New = unwidened(New);
    // The index is wider than most places, but signed integers do not wrap.
    bool AreSigned = Old->Ty->isInt() && New->Ty->isInt() && Old->Ty->Signed &&
                     New->Ty->Signed;
    if (Old->K != New->K || (Old->Ty != New->Ty && !AreSigned) ||
        Old->Member != New->Member ||
        Old->Operands.size() != New->Operands.size() ||
        (Old->Node && (Old->Node->Callee != New->Node->Callee ||
                       Old->Node->Math != New->Node->Math)))
      return nullptr;
    if (Old->K == Op::Deref) {
      const Expr *Pointer = Old->Operands.size() == 1
                                ? lookup(Old->Operands[0]->Operands[0],
                                         New->Operands[0]->Operands[0], Of, M)
                                : nullptr;
      return Pointer ? B.cast(B.deref(Pointer), Ty) : nullptr;
    }
    SmallVector<const Expr *> Parts;
    for (auto [Ours, Theirs] : zip(Old->Operands, New->Operands))
      if (!Parts.emplace_back(lookup(Ours, Theirs, Of, M)))
        return nullptr;
    if (Old->K == Op::Offset || Old->K == Op::AddressOf)
      return stepped(B, Old, Parts);
    return Old->Node ? B.cast(B.remake(Old->Node, Old->Ty, Parts), Ty)
                     : nullptr;
  }

  /// Completes an offer whose keys so far are equal, if these rivals are its
  /// next key.
  std::optional<Offer> rankBy(Rivals Key, const Tuple &Values, Offer Found) {
    SaveAndRestore Restored(Outcomes);
    SmallVector<Rivals> Open;
    auto If = [&](Outcome O) {
      Outcomes[Key] = O;
      Open.clear();
      return readAll(Values, &Open);
    };
    Tuple Wins = If(Outcome::Greater), Loses = If(Outcome::Less);
    bool Larger = allFree(Wins), IsFirst = Found.Rank.Keys.empty();
    if (!Larger)
      std::swap(Wins, Loses);
    if (IsFirst)
      std::tie(Found.Taken, Found.Kept) = std::tie(Wins, Loses);
    size_t M = 0;
    while (M < Values.size() && Key != Rivals(Found.Kept[M], Found.Taken[M]))
      ++M;
    if (M == Values.size() && IsFirst &&
        (Key.first->K == Op::Deref || Key.first->K == Op::Math))
      for (M = 0; M < Values.size(); ++M)
        if ((Found.Lookup = lookup(Key.first, Key.second, Found, M)))
          break;
    if (M == Values.size() || (Found.Lookup && !IsFirst) ||
        !allFree(Found.Taken) || !Found.gives(Wins, Found.Taken) ||
        !Found.gives(Loses, Found.Kept))
      return std::nullopt;
    // A NaN is harmless if it never wins, and never loses its place.
    Found.Fragile |= Key.first->Ty->isFloat() &&
                     (!IsFirst || If(Outcome::Unordered) != Found.Kept);
    Found.Rank.Keys.emplace_back(M, Larger);
    Tuple Ties = If(Outcome::Equal);
    Found.Rank.LastWins = !Found.gives(Ties, Found.Kept);
    if (!Found.Rank.LastWins || Found.gives(Ties, Found.Taken))
      return Found;
    return rankByAny(Open, Values, Found);
  }

  std::optional<Offer> rankByAny(ArrayRef<Rivals> Keys, const Tuple &Values,
                                 const Offer &SoFar) {
    for (Rivals Key : Keys)
      if (std::optional<Offer> Found = rankBy(Key, Values, SoFar))
        return Found;
    return std::nullopt;
  }

  bool alwaysGives(const Tuple &Values, const Tuple &Expected) {
    SmallVector<Rivals> Open;
    return readAll(Values, &Open) == Expected ||
           (!Open.empty() &&
            all_of(std::array{Outcome::Less, Outcome::Greater, Outcome::Equal},
                   [&](Outcome O) {
                     SaveAndRestore Restored(Outcomes);
                     Outcomes[Open.front()] = O;
                     return alwaysGives(Values, Expected);
                   }));
  }

  std::optional<Offer> offerIfFilled(const Tuple &Values, const Term *Test,
                                     Rivals Tested, bool Holds) {
    SaveAndRestore Restored(Truths);
    Truths[Test] = !Holds;
    SmallVector<Rivals> Open;
    Tuple Filled = readAll(Values, &Open);
    std::optional<Offer> Found = rankByAny(Open, Values, {});
    Truths[Test] = Holds;
    // Where nothing is compared, the first candidate stays.
    if (Tuple Taken = Open.empty() ? readAll(Values) : Values; allFree(Taken))
      Found = Offer{Filled, Taken};
    if (!Found || !is_contained(Found->Kept, Tested.first) ||
        (Test != Tested.first && Test->Operands[0]->Is.isFree()) ||
        !alwaysGives(Values, Found->Taken))
      return std::nullopt;
    size_t M = find(Found->Kept, Tested.first) - Found->Kept.begin();
    Found->Rank.Vacant = {M, Test == Tested.first ? Op::Ne : Test->K,
                          Tested.second->Number.value_or(0), Holds};
    Found->Fragile = true;
    if (Found->Rank.Keys.empty()) {
      Found->Rank.Keys = {{M, false}};
      Found->Lookup = Found->Rank.Vacant->isMetBy(B, Result.Cells[M]->Place);
    }
    return Found;
  }

  std::optional<Offer> lastOffer(const Tuple &Values) {
    Vacancies.clear();
    SmallVector<Rivals> Open;
    readAll(Values, &Open);
    std::optional<Offer> Found = rankByAny(Open, Values, {});
    for (auto [Test, Tested] : Vacancies.takeVector())
      for (bool Holds : {true, false})
        if (!Found)
          Found = offerIfFilled(Values, Test, Tested, Holds);
    return Found;
  }

  bool selectsInLoop(const Tuple &Values) {
    if (Entered.contains(Values))
      return true;
    if (!selects(map_to_vector(Values, [](const Term *V) { return V->Start; })))
      return false;
    // What is assumed of one pass need not hold in another.
    SaveAndRestore Forgotten(Truths, decltype(Truths)());
    Entered.insert(Values);
    if (!selects(map_to_vector(Values, [](const Term *V) { return V->Next; })))
      Steps = MaxSelectionSteps;
    return Steps < MaxSelectionSteps;
  }

  bool selectsAsAssumed(const Tuple &Given) {
    Awaited = nullptr;
    Tuple Values = readAll(Given);
    if (Steps >= MaxSelectionSteps)
      return false;
    if (equal(Values, map_range(Result.Cells, [](Cell *C) { return C->Old; })))
      return true;
    if (all_of(Values, [&](const Term *V) {
          return V->Start && V->Next && V->Loop == Values[0]->Loop;
        }))
      return selectsInLoop(Values);
    std::optional<Offer> Last = Awaited ? std::nullopt : lastOffer(Values);
    if (const Term *Test = Awaited)
      return all_of(std::array{true, false}, [&](bool Holds) {
        SaveAndRestore Restored(Truths);
        Truths[Test] = Holds;
        // Some terms may have been simplified by the same test already.
        return selectsAsAssumed(map_to_vector(
            Values, [&](const Term *V) { return T.assuming(V, Test, Holds); }));
      });
    if (!Last ||
        (!Result.Rank.Keys.empty() &&
         (Result.Rank != Last->Rank || !Result.Lookup != !Last->Lookup ||
          (Last->Lookup && !sameExpr(Result.Lookup, Last->Lookup)))))
      return false;
    Result.Rank = Last->Rank;
    Result.Lookup = Last->Lookup;
    Result.Fragile |= Last->Fragile;
    return selects(Last->Kept);
  }

  /// Whether the values are the old ones, after offers by one ranking. Mostly
  /// that needs no assumption, and is then proved only once.
  bool selects(const Tuple &Values) {
    if (Entered.contains(Values))
      return true;
    auto [Known, New] = Proved.try_emplace(Values, false);
    if (New) {
      SaveAndRestore Forgotten(Truths, decltype(Truths)());
      Known->second = selectsAsAssumed(Values);
    }
    return Known->second || (!Truths.empty() && selectsAsAssumed(Values));
  }

  Builder &B;
  Terms &T;
  Selection &Result;
  DenseMap<const Term *, bool> Truths;
  DenseMap<Rivals, Outcome> Outcomes;
  const Term *Awaited = nullptr;
  /// The tests that compare a member with a constant.
  MapVector<const Term *, Rivals> Vacancies;
  std::map<Tuple, bool> Proved;
  std::set<Tuple> Entered;
  int Steps = 0;
};

/// C, and the cells on whose old values it depends.
SetVector<Cell *> inputsOf(Cell *C) {
  SetVector<Cell *> Found(from_range, ArrayRef(C));
  SetVector<const Term *> Reached(from_range, ArrayRef(C->Final));
  for (size_t I = 0; I < Reached.size(); ++I)
    if (const Term *V = Reached[I]; V && !V->Is.isFree()) {
      Found.insert(V->Is.Of);
      Reached.insert_range(V->Operands);
      Reached.insert_range(std::array{V->Start, V->Next});
    }
  return Found;
}

} // namespace

const Expr *Ranking::Vacancy::isMetBy(Builder &B, const Expr *Value) const {
  if (!Value->Ty->isPointer() && Value->Ty->Bits < 64)
    Value = B.cast(Value, B.Types.i64());
  const Expr *Is = B.binary(Test, Value, B.cast(B.i64(Constant), Value->Ty));
  return Holds ? Is : B.negation(Is);
}

std::vector<Selection> findSelections(Builder &B, Terms &T,
                                      ArrayRef<Cell *> Written) {
  std::vector<SetVector<Cell *>> Groups;
  for (Cell *C : Written) {
    if (C->Final->Is.K != Form::Spoilt)
      continue;
    SetVector<Cell *> Group = inputsOf(C);
    erase_if(Groups, [&](const SetVector<Cell *> &Other) {
      bool Meets = any_of(Other, [&](Cell *M) { return Group.contains(M); });
      if (Meets)
        Group.insert_range(Other);
      return Meets;
    });
    Groups.push_back(std::move(Group));
  }
  std::vector<Selection> Found;
  for (const SetVector<Cell *> &Group : Groups) {
    Selection S{
        filter_to_vector(Written, [&](Cell *C) { return Group.contains(C); })};
    if (!SelectionProver(B, T, S).prove())
      continue;
    for (auto [M, C] : enumerate(S.Cells))
      if (!C->StoresOld &&
          (S.Lookup || !is_contained(make_first_range(S.Rank.Keys), M)))
        S.Witness = C;
    Found.push_back(std::move(S));
  }
  return Found;
}

} // namespace offloadcc
