#include "Recompute.h"
#include "Reads.h"

using namespace llvm;

namespace offloadcc {

Recomputer::Recomputer(Builder &B, const Trace &Run) : B(B) {
  for (auto [Index, Along] : zip(Run.Root.Code->Parameters, Run.Axes))
    define(Along.Index, B.use(Index));
  for (const Passes &Loop : Run.Loops)
    Loops[Loop.Test] = &Loop;
  for (const Visit &V : Run.Visits)
    if (V.Does == Visit::Read && V.Value->K == Op::Deref &&
        V.Value->Operands.size() == 1 &&
        none_of(V.Pointer->Roots,
                [&](const Term *Root) { return Run.Copied.contains(Root); }))
      Loads.try_emplace(V.Value, &V);
}

const Expr *Recomputer::build(const Term *Value, Builder::Exprs Operands) {
  switch (Value->K) {
  case Op::Deref:
    return Loads.contains(Value) ? B.deref(Operands[0]) : nullptr;
  case Op::Select:
    return B.select(Operands[0], Operands[1], Operands[2]);
  case Op::Offset:
  case Op::AddressOf:
    return stepped(B, Value, Operands);
  case Op::Field:
    return Operands[0]->Ty->isRecord() ? B.member(Operands[0], Value->Member)
                                       : nullptr;
  case Op::Aggregate:
    return Value->Ty->isRecord() ? B.aggregate(Value->Ty, Operands) : nullptr;
  default:
    return Value->Node ? B.remake(Value->Node, Value->Ty, Operands) : nullptr;
  }
}

const Expr *Recomputer::operator()(const Term *Value) {
  constexpr size_t MaxNodes = 400;
  if (Value->Outside)
    return Value->Outside;
  if (auto Found = Known.find(Value); Found != Known.end())
    return Found->second.first;
  const Visit *Load = Loads.lookup(Value);
  // A condition that cannot be repeated may be what makes an index good.
  bool IsSafe = true;
  if (Load)
    leading(Load->Guards, IsSafe);
  if (!IsSafe)
    return (Known[Value] = {}).first;
  SmallVector<const Expr *> Operands;
  size_t Nodes = 1;
  for (const Term *Operand :
       Load ? Terms::List(Load->Pointer) : Terms::List(Value->Operands)) {
    Operands.push_back((*this)(Operand));
    Nodes += Known.lookup(Operand).second;
    if (!Operands.back() || Nodes > MaxNodes)
      return (Known[Value] = {}).first;
  }
  return (Known[Value] = {build(Value, Operands), Nodes}).first;
}

const Expr *Recomputer::inFirstPass(const Term *Value, const Passes &Loop,
                                    unsigned Depth) {
  constexpr unsigned MaxDepth = 6;
  bool IsCarried = Value->Loop == &Loop && Value->Start;
  if (const Expr *Same = (*this)(IsCarried ? Value->Start : Value))
    return Same->Ty == Value->Ty ? Same : nullptr;
  if (Value->K == Op::Deref || Depth == MaxDepth)
    return nullptr;
  SmallVector<const Expr *> Operands;
  for (const Term *Operand : Value->Operands)
    if (!Operands.emplace_back(inFirstPass(Operand, Loop, Depth + 1)))
      return nullptr;
  return build(Value, Operands);
}

const Expr *Recomputer::leading(Terms::List Guards, bool &IsWhole) {
  const Expr *All = nullptr;
  bool GoesOn = true;
  for (const Term *Guard : Guards)
    forEachConjunct(Guard, true, [&](const Term *Test, bool Holds) {
      if (!GoesOn || isConjunction(Test, Holds))
        return;
      const Passes *Loop = Loops.lookup(Guard);
      const Expr *E = Loop ? inFirstPass(Test, *Loop) : (*this)(Test);
      if ((GoesOn = E))
        All = both(B, All, Holds ? E : B.negation(E));
    });
  IsWhole &= GoesOn;
  return All ? All : B.boolean(true);
}

SmallVector<const Visit *> Recomputer::readsOf(Terms::List Values) const {
  SmallVector<const Visit *> Found;
  SetVector<const Term *> Reached(from_range, Values);
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Term *Each = Reached[I];
    if (Loads.contains(Each) && Known.lookup(Each).first)
      Found.push_back(Loads.at(Each));
    if (Each->Loop && Each->Start && Each->Next) {
      Reached.insert_range(std::array{Each->Start, Each->Next});
      Reached.insert_range(Each->Loop->Continues);
    }
    if (!Each->Outside)
      Reached.insert_range(Each->Operands);
  }
  return Found;
}

void Recomputer::addLateReads(Terms::List Values,
                              DenseSet<const Expr *> &Into) const {
  for (const Visit *Load : readsOf(Values))
    if (!Load->Early)
      Into.insert(Load->Place);
}

} // namespace offloadcc
