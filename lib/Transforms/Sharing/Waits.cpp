// Atomics by which one iteration waits for another, or keeps it out. Lanes, and
// the threads of one group on a GPU, run in step. One that waits for another of
// them never goes on, and a lock that is only tried turns the others away.

#include "Trace.h"

using namespace llvm;

namespace offloadcc {
namespace {

const Term *sameBits(const Term *Value) {
  while (
      Value->K == Op::Bitcast ||
      (Value->K == Op::Cast && Value->Ty->Size == Value->Operands[0]->Ty->Size))
    Value = Value->Operands[0];
  return Value;
}

Combiner operatorOfAtomic(const Visit &V) {
  return V.Does == Visit::Atomic && V.Place && V.Place->K == Op::AtomicAdd
             ? V.Place->Combines.By
             : Combiner::None;
}

bool dependsOnAnswer(Terms::List Values, const Visit &V) {
  return any_of(Values, [&](const Term *Each) {
    return is_contained(Each->Answers, V.Place);
  });
}

/// What is known of a loop on its way from one pass to the next.
class Repetition {
public:
  Repetition(const Trace &Run, const Passes &Loop)
      : Loop(Loop), Visits(ArrayRef(Run.Visits)
                               .take_front(Loop.Visits)
                               .drop_front(Loop.FirstVisit)) {
    for (const Term *Guard : Loop.Continues)
      note(Guard, true);
    // As in `while (!done)`, the next pass tests what this one has left.
    for (const Term *Carried : Loop.Carried)
      if (auto Found = Known.find(Carried);
          Found != Known.end() && Carried->Next)
        note(Carried->Next, Found->second);
  }

  /// An atomic that it may repeat until another iteration acts.
  const Visit *poll() const {
    if (any_of(Visits, [&](const Visit &V) { return isRetried(V); }))
      return nullptr;
    for (const Visit &V : Visits) {
      Combiner By = operatorOfAtomic(V);
      if (By != Combiner::None && dependsOnAnswer(Loop.Continues, V) &&
          !(By == Combiner::Add && advances(V)) &&
          !(By == Combiner::Load && isCounted()) && !moves(V.Pointer))
        return &V;
    }
    return nullptr;
  }

private:
  void note(const Term *Test, bool Holds) {
    if (Test->K == Op::Not)
      return note(Test->Operands[0], !Holds);
    if (!Known.try_emplace(Test, Holds).second || Test->K != Op::Select)
      return;
    // An arm of `&&` or `||` is a constant, or else the first operand again.
    const Term *First = Test->Operands[0];
    for (bool InThen : {true, false}) {
      const Term *Other = Test->Operands[InThen ? 2 : 1];
      bool Negates = Other->K == Op::Not && Other->Operands[0] == First;
      if (Other == First || Negates ? (InThen == Negates) != Holds
                                    : Other->Number == !Holds) {
        note(First, InThen);
        note(Test->Operands[InThen ? 1 : 2], Holds);
      }
    }
  }

  /// What a value comes to, and for a `bool` the byte that it is read from.
  const Term *decided(const Term *Value) const {
    Value = sameBits(Value);
    if (Value->K == Op::Select && Known.contains(Value->Operands[0]))
      return decided(Value->Operands[Known.lookup(Value->Operands[0]) ? 1 : 2]);
    return Value->K == Op::Ne && Value->Operands[1]->IsZero &&
                   Value->Operands[0]->Ty->Size == 1
               ? decided(Value->Operands[0])
               : Value;
  }

  /// Whether an atomic has given it in this pass, or in the one before.
  bool isFresh(const Term *Value, bool LooksBack = true) const {
    Value = decided(Value);
    if (Value->Loop == &Loop)
      return LooksBack && Value->Next && isFresh(Value->Next, false);
    if (Value->K == Op::Aggregate || Value->K == Op::Field)
      return all_of(Value->Operands,
                    [&](const Term *Part) { return isFresh(Part, LooksBack); });
    return any_of(Visits, [&](const Visit &V) {
      return V.Does == Visit::Atomic && V.Value == Value;
    });
  }

  /// Whether the loop goes on only if this swap has failed, which it does only
  /// if that of another iteration has not.
  bool isRetried(const Visit &V) const {
    return V.Expected && isFresh(V.Expected) && any_of(Known, [&](auto Each) {
             auto [Test, Holds] = Each;
             return Test->K == Op::Ne && Holds &&
                    std::ranges::is_permutation(
                        std::array{sameBits(Test->Operands[0]),
                                   sameBits(Test->Operands[1])},
                        std::array{V.Value, sameBits(V.Expected)});
           });
  }

  /// Whether an addition does something, and no other takes that back.
  bool advances(const Visit &V) const {
    return !(V.Amount && V.Amount->IsZero) &&
           none_of(Visits, [&](const Visit &Other) {
             return Other.Pointer == V.Pointer && V.Amount && Other.Amount &&
                    V.Amount->Number && Other.Amount->Number &&
                    SignExtend64(*V.Amount->Number + *Other.Amount->Number,
                                 V.Ty->Bits) == 0;
           });
  }

  bool isCounted() const {
    return any_of(Known, [&](auto Each) {
      return Each.first->Answers.empty() && moves(Each.first);
    });
  }

  /// Whether a value comes from a variable that changes in every pass.
  bool moves(const Term *Value) const {
    SetVector<const Term *> Parts(from_range, Terms::List(Value));
    for (size_t I = 0; I < Parts.size(); ++I) {
      const Term *Part = Parts[I];
      if (Part->Loop == &Loop && Part->Next && changes(Part))
        return true;
      if (Part->Id >= Loop.FirstTerm)
        Parts.insert_range(Part->Operands);
      if (Part->Loop && Part->Loop != &Loop && Part->Start)
        Parts.insert(Part->Start);
    }
    return false;
  }

  /// One that an inner loop takes along a chain of links counts as changing.
  bool changes(const Term *Carried) const {
    SetVector<const Term *> Outcomes;
    Outcomes.insert(decided(Carried->Next));
    for (size_t I = 0; I < Outcomes.size(); ++I)
      if (const Term *Choice = Outcomes[I]; Choice->K == Op::Select)
        for (const Term *Arm : drop_begin(Choice->Operands))
          Outcomes.insert(decided(Arm));
    return !Outcomes.contains(Carried) || any_of(Outcomes, [&](const Term *T) {
      return T->Loop && T->Loop->FirstTerm > Loop.FirstTerm;
    });
  }

  const Passes &Loop;
  ArrayRef<Visit> Visits;
  DenseMap<const Term *, bool> Known;
};

/// Whether `Later` undoes `V` where that has succeeded.
bool unlocks(const Visit &V, const Visit &Later) {
  using enum Combining::Operator;
  bool Lowers = Later.Amount && Later.Amount->Number &&
                SignExtend64(*Later.Amount->Number, Later.Ty->Bits) < 0;
  // A swap that tries again expects what V does, or what an atomic has found.
  bool SwapsBack =
      Later.Expected && Later.Expected->Answers.empty() &&
      (!V.Expected || sameBits(Later.Expected) != sameBits(V.Expected));
  return (Lowers || SwapsBack ||
          is_contained({Exchange, And, Xor}, operatorOfAtomic(Later))) &&
         Later.Pointer == V.Pointer && dependsOnAnswer(Later.Guards, V);
}

} // namespace

const Visit *findWait(const Trace &Run) {
  using enum Combining::Operator;
  auto Atomics = make_filter_range(
      Run.Visits, [](const Visit &V) { return operatorOfAtomic(V) != None; });
  if (Atomics.empty())
    return nullptr;
  for (const Passes &Loop : Run.Loops)
    if (Loop.Visits > Loop.FirstVisit)
      if (const Visit *Poll = Repetition(Run, Loop).poll())
        return Poll;
  for (const Visit &V : Atomics)
    if ((operatorOfAtomic(V) != Add && dependsOnAnswer(Run.JumpsBack, V)) ||
        (is_contained({Exchange, CompareExchange, Or}, operatorOfAtomic(V)) &&
         any_of(Atomics,
                [&](const Visit &Later) { return unlocks(V, Later); })))
      return &V;
  return nullptr;
}

} // namespace offloadcc
