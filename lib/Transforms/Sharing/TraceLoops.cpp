// Loops. After its first pass, all passes of one are run at once, on values
// that allow for any of them.

#include "Trace.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

/// Past these, a loop is summed up like one of unknown length.
constexpr int MaxUnrolledSteps = 20000;
constexpr unsigned MaxUnrolledIterations = 1024;

/// Runs a loop's body once. Returns whether its condition was known.
bool Trace::iteration(const Stmt &S, Passes *Run) {
  B.Loc = S.Loc;
  size_t Depth = Now->Guards.size();
  const Term *Condition = value(S.operand(0));
  if (Run)
    Run->Test = Condition;
  if (Path Done = split(Condition))
    Breaks->push_back(std::move(*Done));
  Exits Continued;
  SaveAndRestore To(Continues, &Continued);
  block(S.Bodies[0]);
  mergeAll(Continued);
  block(S.Bodies[1]);
  if (!Now)
    return true;
  for (const Variable *V : declaredVariables(S))
    Now->Memory.forget(local(V));
  for (const Term *Guard :
       drop_begin(Now->Guards, std::min(Depth, Now->Guards.size())))
    if (!Guard->Is.isFree())
      Misused.try_emplace(Guard->Is.Of, S.Loc);
  return Condition->Number && (!S.operand(0)->isLiteral() || Breaks->empty());
}

/// Makes `Head` allow for what a pass has left. Returns whether it had to.
bool Trace::generalise(State &Head, const State &Back,
                       DenseSet<const Term *> &General, bool First,
                       size_t Since) {
  size_t Count = Head.Memory.all().size();
  Head.Memory = Head.Memory.joined(
      Back.Memory, [](CellKey, const Term *Before, const Term *After) {
        return After ? Before : nullptr;
      });
  bool Changed = Head.Memory.all().size() != Count;
  for (auto [Key, Value] : Back.Memory.all()) {
    const Term *Before = held(Head, Key, Value->Ty);
    if (Before == Value ||
        (General.contains(Before) && Terms::covers(Before, Value)))
      continue;
    // Only addresses must allow for the first pass too.
    bool Keeps =
        Before && (!First || Before->Ty->HasPointers || !Before->Roots.empty());
    const Term *Either = T.either(Keeps ? Before : Value, Value, Since);
    Head.Memory.set(Key, Either);
    General.insert(Either);
    Changed = true;
  }
  return (Changed || First) && !gaveUp();
}

void Trace::loop(const Stmt &S) {
  Exits Left;
  SaveAndRestore To(Breaks, &Left);
  State Head;
  size_t Visited = 0, Peeled = 0, Since = T.size();
  for (unsigned Unrolled = 1;; ++Unrolled) {
    Head = *Now;
    Visited = Visits.size();
    Peeled = Loops.size();
    if (!iteration(S) || !Now)
      break;
    CouldUnroll = true;
    if (!Unroll || Steps >= MaxUnrolledSteps ||
        Unrolled == MaxUnrolledIterations)
      break;
  }
  if (!Now)
    return mergeAll(Left);

  // The visits of the later passes stand for those of the first too, so they
  // must not count on what it has tested.
  State Entry = Head;
  llvm::erase_if(Unchanged, [&](const Cell *C) { return C->Old->Id > Since; });
  const Term *Goes = T.unknown(B.Types.boolType(), {}, /*Varies=*/true);
  Passes &Run = Loops.emplace_back(Entry.Guards);
  Run.FirstTerm = Goes->Id;
  Run.FirstVisit = Visited;
  size_t Outer = Loops.size();
  Head.Guards.push_back(Goes);
  DenseSet<const Term *> General;
  size_t Earlier = Left.size(), Returned = Returns->size();
  // What a pass stores also matters to the reads of the next.
  bool Stores = false;
  for (bool First = true;
       Now &&
       (generalise(Head, *Now, General, First, Since) || (Stores && !gaveUp()));
       First = false) {
    auto Before = std::pair(HasStored, Unchanged);
    Left.resize(Earlier);
    Returns->resize(Returned);
    Visits.resize(Visited);
    // Their visits are gone.
    for (Passes &Inner : drop_begin(Loops, Peeled))
      Inner.Visits = 0;
    Now = Head;
    ++Epoch;
    iteration(S, &Run);
    Stores =
        HasStored != Before.first || any_of(Before.second, [&](const Cell *C) {
          return C->Old->Id < Goes->Id && !is_contained(Unchanged, C);
        });
    // What one pass has read, the next does not hold.
    llvm::erase_if(Unchanged,
                   [&](const Cell *C) { return C->Old->Id > Since; });
  }
  for (Visit &V : drop_begin(Visits, Visited))
    llvm::erase(V.Guards, Goes);
  for (Passes &Inner : drop_begin(Loops, Outer))
    llvm::erase(Inner.Entered, Goes);

  Run.Visits = Visits.size();
  if (Now && Now->Guards.size() >= Head.Guards.size())
    append_range(Run.Continues, drop_begin(Now->Guards, Head.Guards.size()));
  Run.HasOneExit = Left.size() == Earlier + 1 && Run.Continues.size() == 1 &&
                   Returns->size() == Returned && !contains(S, Stmt::Goto);
  for (auto [Key, Carried] : Head.Memory.all())
    if (General.contains(Carried)) {
      Run.Carried.push_back(Carried);
      Carried->Loop = &Run;
      Carried->Start = held(Entry, Key, Carried->Ty);
      Carried->Next = Now ? held(*Now, Key, Carried->Ty) : nullptr;
    }
  if (!gaveUp())
    Now.reset();
  mergeAll(Left);
}

unsigned Trace::depthOf(const Visit &V) const {
  size_t Position = &V - Visits.data();
  return count_if(Loops, [&](const Passes &Loop) {
    return Position >= Loop.FirstVisit && Position < Loop.Visits;
  });
}

bool Trace::anyInLoop(function_ref<bool(const Visit &)> Is) const {
  return any_of(Loops, [&](const Passes &Loop) {
    return Loop.Visits > Loop.FirstVisit &&
           any_of(ArrayRef(Visits)
                      .take_front(Loop.Visits)
                      .drop_front(Loop.FirstVisit),
                  Is);
  });
}

/// Runs a block again from its labels, for as long as new states jump to them.
void Trace::jumpBack(Statements Body, Terms::List Guards) {
  std::map<StringRef, State> Heads;
  DenseSet<const Term *> General;
  Exits Ended;
  for (bool More = true; std::exchange(More, false);) {
    for (const Stmt &S : Body) {
      if (S.K != Stmt::Label)
        continue;
      for (const State &Back : std::exchange((*Gotos)[S.Text], {})) {
        observe(Back.Guards);
        append_range(JumpsBack, Back.Guards);
        auto [Head, IsNew] = Heads.try_emplace(S.Text, Back);
        if (!IsNew && !generalise(Head->second, Back, General, /*First=*/false,
                                  /*Since=*/0))
          continue;
        Head->second.Guards.assign(Guards.begin(), Guards.end());
        Head->second.Guards.push_back(
            T.unknown(B.Types.boolType(), {}, /*Varies=*/true));
        (*Gotos)[S.Text] = {Head->second};
        More = true;
      }
    }
    if (Now)
      Ended.push_back(*std::exchange(Now, std::nullopt));
    if (More) {
      assumeStores();
      statements(Body);
    }
  }
  mergeAll(Ended);
}

} // namespace offloadcc
