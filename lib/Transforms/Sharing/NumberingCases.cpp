// What conditions say about symbols, and the cases into which choices split a
// value.

#include "Numbering.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// What a comparison shows not to be negative. One that keeps a `Loop` going
/// has held in all its earlier passes too.
Symbolic Numbering::excess(const Term *Test, bool Holds, const Passes *Loop) {
  const Term *Left = Test->Operands[0], *Right = Test->Operands[1];
  if (Test->K != Op::Ne) {
    if ((Test->K == Op::Gt || Test->K == Op::Ge) == Holds)
      std::swap(Left, Right);
    Symbolic Larger = of(Right);
    Symbolic Excess =
        Larger - of(Left) - ((Test->K == Op::Lt || Test->K == Op::Gt) == Holds);
    // A large unsigned number is a negative polynomial.
    if (Left->Ty->isInt() && !Left->Ty->Signed && Left->Ty->Bits == 64) {
      Symbolic Natural = Sums.notNegative(Larger);
      Sums.Facts.push_back(of(Left) + Natural);
      return Excess + Natural;
    }
    return Excess;
  }
  Symbolic Gap = of(Right) - of(Left);
  std::optional<unsigned> Index = Sums.innermost(Gap);
  if (!Holds) {
    Sums.Facts.push_back(Gap * -1);
    return Gap;
  }
  if (!Index)
    return Gap.constant() == 0 ? Gap - 1 : 0;
  int64_t Unit = Left->Ty->isPointer() ? sizeAt(Left) : 1;
  for (const Symbolic &Side : {Gap, Gap * -1}) {
    auto [Factor, AtFirst] = Side.linearIn(*Index);
    if (Loop && Factor.constant() == -Unit && Fixed.at(Loop).holds(*Index) &&
        (isSameInEachPass(Left, *Loop) || isSameInEachPass(Right, *Loop)))
      return Side - Unit + Sums.notNegative(AtFirst);
    if (Symbolic Least = Sums.bound(false, Side); Least.constant() == 0)
      return Side - 1 + Least;
  }
  return {};
}

void Numbering::assume(const Term *Condition, bool Holds) {
  const Passes *Loop = Continuing.lookup(Condition);
  forEachConjunct(Condition, Holds, [&](const Term *Test, bool IsTrue) {
    auto [Old, IsNew] = Decided.try_emplace(Test, IsTrue);
    IsImpossible |= Old->second != IsTrue;
    if (!IsNew || Test->Outside)
      return;
    if (!hasTrait(Test->K, NodeInfo::Compares) ||
        Test->Operands[0]->Ty->isFloat()) {
      Guesses |= !isConjunction(Test, IsTrue);
      return;
    }
    const Term *Earlier = std::exchange(Fork, nullptr);
    size_t First = Sums.Facts.size();
    Symbolic Fact = excess(Test, IsTrue, Loop);
    IsImpossible |= Fact.constant().value_or(0) < 0 && Fact.Guards.empty();
    Guesses |= isFromData(Fact);
    Sums.Facts.push_back(Fact);
    // A choice matters only where it bounds another symbol.
    std::optional<unsigned> Index = Sums.innermost(Fact);
    if (Index && Sums.counts(*Index) && !(Loop && Fixed.at(Loop).holds(*Index)))
      append_range(Passing, seq(First, Sums.Facts.size()));
    if (!Fork || !Index || !Sums.innermost(Fact.linearIn(*Index).second))
      Fork = Earlier;
  });
}

/// After a loop, and before its test, only the pass before has met the test.
void Numbering::boundByEarlierPass(const Passes &Loop) {
  Symbolic Pass = Fixed.at(&Loop);
  if (any_of(Loop.Continues,
             [&](const Term *Guard) {
               return Decided.contains(Guard->K == Op::Not ? Guard->Operands[0]
                                                           : Guard);
             }) &&
      any_of(Sums.Facts, [&](const Symbolic &Fact) {
        return Sums.innermost(Fact) == Sums.innermost(Pass) &&
               Fact.linearIn(*Sums.innermost(Pass)).first.falls();
      }))
    return;
  Symbolic Last;
  {
    SaveAndRestore Conditions(Decided, {});
    SaveAndRestore Choices(Chosen, {});
    SaveAndRestore Facts(Sums.Facts);
    SaveAndRestore Values(Known, decltype(Known)());
    SaveAndRestore Undecided(Fork);
    SaveAndRestore Guess(Guesses);
    SaveAndRestore Possible(IsImpossible);
    SaveAndRestore Numbered(Passing);
    // What this pass has found out says nothing of the one before.
    llvm::erase_if(Sums.Facts, [&](const Symbolic &Fact) {
      return isFromData(Fact) || !isOutside(Fact, Loop);
    });
    for (const Term *Guard : Loop.Continues)
      assume(Guard, true);
    Last = Sums.bound(true, Pass);
  }
  Sums.Facts.push_back(Sums.extreme(true, Last + 1, 0) - Pass);
}

void Numbering::tryCase(Terms::List Guards, function_ref<void()> Prepare,
                        function_ref<void()> Done) {
  constexpr size_t MaxChoices = 5, MaxForks = 2000;
  Sums.Facts.clear();
  Known.clear();
  Counted.clear();
  Narrow.clear();
  Passing.clear();
  Decided.clear();
  Fork = nullptr;
  Guesses = IsImpossible = false;
  for (const Term *Guard : Guards)
    assume(Guard, true);
  for (auto [Condition, Holds] : Chosen)
    assume(Condition, Holds);
  const Term *InGuards = std::exchange(Fork, nullptr);
  Prepare();
  if (IsImpossible)
    return;
  if (const Term *Open = Fork ? Fork : InGuards;
      Open && Chosen.size() < MaxChoices && ++Forks < MaxForks) {
    for (bool Holds : {true, false}) {
      Chosen.emplace_back(Open, Holds);
      tryCase(Guards, Prepare, Done);
      Chosen.pop_back();
    }
    return;
  }
  for (size_t I = 0; I < Counted.size(); ++I)
    boundByEarlierPass(*Counted[I]);
  Valid = 0;
  std::vector<Symbolic> All = Sums.Facts;
  for (size_t I : Passing)
    Sums.Facts[I] = {};
  for (const auto &[Value, Reached] : Narrow) {
    Symbolic Fits = Sums.fitted(Reached, Value->Ty);
    if (!Fits && Wrapping.insert(Value).second)
      return tryCase(Guards, Prepare, Done);
    Valid = Valid.provided(Fits);
  }
  Sums.Facts = std::move(All);
  llvm::erase_if(Sums.Facts,
                 [&](const Symbolic &Fact) { return !Sums.innermost(Fact); });
  Done();
}

void Numbering::forEachCase(Terms::List Guards, function_ref<void()> Prepare,
                            function_ref<void()> Done) {
  Wrapping.clear();
  tryCase(Guards, Prepare, Done);
}

} // namespace offloadcc
