#include "Recompute.h"

using namespace llvm;

namespace offloadcc {

Recomputer::Recomputer(Builder &B, const Trace &Run) : B(B) {
  for (auto [Index, Along] : zip(Run.Root.Code->Parameters, Run.Axes))
    define(Along.Index, B.use(Index));
  for (const Passes &Loop : Run.Loops)
    Continuing.insert_range(Loop.Continues);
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
    return B.offset(Operands[0], Operands[1]);
  case Op::AddressOf:
    return B.addressOf(Operands.size() == 1
                           ? B.field(B.deref(Operands[0]), Value->Member)
                           : B.index(B.deref(Operands[0]), Operands[1]));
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
  if (Load && !Load->Pointer->Steady &&
      any_of(Load->Guards, [&](const Term *Guard) {
        return !Continuing.contains(Guard) && !(*this)(Guard);
      }))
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

void Recomputer::addLateReads(const Term *Value,
                              DenseSet<const Expr *> &Into) const {
  SetVector<const Term *> Reached(from_range, Terms::List(Value));
  for (size_t I = 0; I < Reached.size(); ++I) {
    const Term *Each = Reached[I];
    const Visit *Load = Loads.lookup(Each);
    if (Load && !Load->Early && Known.lookup(Each).first)
      Into.insert(Load->Place);
    if (Each->Loop && Each->Start && Each->Next) {
      Reached.insert_range(std::array{Each->Start, Each->Next});
      Reached.insert_range(Each->Loop->Continues);
    }
    if (!Each->Outside)
      Reached.insert_range(Each->Operands);
  }
}

} // namespace offloadcc
