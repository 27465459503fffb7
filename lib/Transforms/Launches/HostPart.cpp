#include "HostPart.h"

using namespace llvm;

namespace offloadcc {

static StringMap<unsigned> countGotos(Statements Body) {
  StringMap<unsigned> Counts;
  forEachStmt(Body, [&](const Stmt &S) {
    if (S.K == Stmt::Goto)
      ++Counts[S.Text];
  });
  return Counts;
}

HostPart::HostPart(const Function &F)
    : Gotos(countGotos(F.Body)), Addressed(addressedVariables(F.Body)) {
  scan(F.Body);
  for (Variable *V : Variables)
    if (V->Ty->isAggregate() || V->Volatile || Addressed.contains(V))
      Frame.insert(V);
  for (bool Changed = true; Changed;) {
    Changed = false;
    for (const Stmt *Leaf : Leaves) {
      if (canRun(*Leaf))
        continue;
      VariableSet Written = assignedVariables(*Leaf);
      if (Leaf->Var)
        Written.insert(Leaf->Var);
      for (Variable *V : Written)
        Changed |= Variables.contains(V) && Frame.insert(V);
    }
  }
}

void HostPart::scan(const Block &Body) {
  for (const Stmt &S : Body) {
    if (S.K == Stmt::Declare)
      Variables.insert(S.Var);
    StringMap<unsigned> Own = countGotos(S);
    if (S.K != Stmt::Case && !anyStmt(S, [&](const Stmt &Inner) {
          return needsHost(Inner) ||
                 (Inner.K == Stmt::Label &&
                  Own.lookup(Inner.Text) != Gotos.lookup(Inner.Text));
        })) {
      Leaves.push_back(&S);
      continue;
    }
    Skeleton.insert(&S);
    if (S.K != Stmt::Map)
      for (const Block &Inner : S.Bodies)
        scan(Inner);
  }
}

bool HostPart::canLocate(const Expr *Place) const {
  switch (Place->K) {
  case Op::Variable:
    return Frame.contains(Place->Var);
  case Op::Global:
    return !Place->Object->Constant && !Place->Object->isFunction();
  case Op::Deref:
    return canCompute(Place->operand(0));
  case Op::Field:
  case Op::Index:
    return canLocate(Place->operand(0)) &&
           (Place->K == Op::Field || canCompute(Place->operand(1)));
  default:
    return false;
  }
}

bool HostPart::canCompute(const Expr *E) const {
  if (E->K == Op::Variable)
    return !Frame.contains(E->Var);
  if (E->K == Op::AddressOf)
    return canLocate(E->operand(0));
  if (E->K == Op::Global || E->K == Op::Deref || E->K == Op::Bitcast ||
      (hasTrait(E->K, NodeInfo::Invokes) && !E->has(IntrinsicInfo::OnHost)) ||
      (E->K == Op::Cast &&
       E->Ty->isPointer() != E->operand(0)->Ty->isPointer()))
    return false;
  return all_of(E->Operands,
                [&](const Expr *Operand) { return canCompute(Operand); });
}

bool HostPart::canRun(const Stmt &Leaf) const {
  return !anyStmt(Leaf, [&](const Stmt &S) {
    return S.K == Stmt::Print || S.K == Stmt::Fail ||
           (S.Var && Frame.contains(S.Var)) ||
           !all_of(S.Operands, [&](const Expr *E) { return canCompute(E); });
  });
}

} // namespace offloadcc
