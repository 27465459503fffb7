// What the conditions on the way to a store in a loop say about how many
// iterations of the map get there.

#include "Trace.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

static bool followsIndex(const Term *Value) {
  return Value->IsIndex ||
         (is_contained({Op::Cast, Op::Add, Op::Sub, Op::Mul}, Value->K) &&
          any_of(Value->Operands, followsIndex));
}

namespace {

/// The comparisons with the index that some conditions imply.
struct IndexTests {
  void add(const Term *Condition, bool Holds = true) {
    Terms::List Parts = Condition->Operands;
    if (Condition->K == Op::Not)
      return add(Parts[0], !Holds);
    if (Condition->K == Op::Select) {
      for (bool InThen : {true, false})
        if (Parts[InThen ? 2 : 1]->Number == !Holds) {
          add(Parts[0], InThen);
          add(Parts[InThen ? 1 : 2], Holds);
        }
    } else if (any_of(Parts, followsIndex)) {
      if (!Equal && Condition->K == Op::Ne && !Holds)
        Equal = Condition;
      Bounds += hasTrait(Condition->K, NodeInfo::Orders);
    }
  }

  const Term *Equal = nullptr;
  int Bounds = 0;
};

} // namespace

/// Those that the passes of the loops decide, besides whether to go on.
SmallVector<const Term *> Trace::guardsInLoop() const {
  return filter_to_vector(
      drop_begin(Now->Guards, std::min(*LoopGuards, Now->Guards.size())),
      [&](const Term *Guard) {
        return Guard->Varies && !LoopConditions.contains(Guard);
      });
}

bool Trace::isOneIterationPerPass() const {
  IndexTests Tests;
  for (const Term *Guard : guardsInLoop())
    Tests.add(Guard);
  return Tests.Equal || Tests.Bounds >= 2;
}

bool Trace::startsAlike(const Term *Pointer) const {
  return LoopGuards && Pointer->Outside && guardsInLoop().empty() &&
         !singleIterationGuard();
}

const Term *Trace::singleIterationGuard() const {
  IndexTests Tests;
  for (const Term *Guard : Now->Guards)
    Tests.add(Guard);
  return Tests.Equal;
}

bool Trace::isOnlyWriter(const Term *Pointer) {
  const Term *Test = singleIterationGuard();
  CellKey Key = {Pointer->At.Base->Id, *Pointer->At.Offset};
  return Test && OnlyWriters.try_emplace(Key, Test).first->second == Test;
}

} // namespace offloadcc
