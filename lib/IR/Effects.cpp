#include "offloadcc/IR/Effects.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

Effects ownEffects(const Expr *E) {
  auto If = [](bool Holds, unsigned Bits) { return Holds ? Bits : 0; };
  switch (E->K) {
  case Op::Variable:
    return {If(E->Var->Volatile, Effects::Volatile)};
  case Op::Global:
  case Op::Deref:
    return {Effects::Accesses | Effects::MayFault |
            If(E->Volatile, Effects::Volatile)};
  case Op::Index:
    return {If(E->operand(1)->K != Op::Int, Effects::MayFault)};
  case Op::Div:
  case Op::Rem:
    return {If(!E->Ty->isFloat() && E->operand(1)->asInt().value_or(0) <= 0,
               Effects::MayFault)};
  case Op::Call:
  case Op::CallIndirect:
    return {Effects::Calls};
  case Op::AtomicAdd:
    return {Effects::Acts};
  default:
    return {
        If(E->K == Op::Native && E->has(IntrinsicInfo::Acts), Effects::Acts) |
        If(E->has(IntrinsicInfo::Loads),
           Effects::Accesses | Effects::MayFault) |
        If(E->has(IntrinsicInfo::OfHeap), Effects::UsesHeap) |
        If(E->Is == Intrinsic::HostCall, Effects::Writes) |
        If(E->has(IntrinsicInfo::OfThread), Effects::OfThread)};
  }
}

Effects effectsOf(const Expr *E) {
  Effects All = ownEffects(E);
  for (const Expr *Operand : E->Operands)
    All.Bits |= effectsOf(Operand).Bits;
  return All;
}

Effects effectsOf(Statements Body) {
  Effects All;
  forEachStmt(Body, [&](const Stmt &S) {
    for (const Expr *Operand : S.Operands)
      All.Bits |= effectsOf(Operand).Bits;
    if (S.target() && !holderOf(S.target()))
      All.Bits |= Effects::Writes;
    else if (S.K == Stmt::Print)
      All.Bits |= isLastWords(S.Text) ? Effects::Stops : Effects::Prints;
    else if (S.K == Stmt::Fail || S.K == Stmt::Refuse)
      All.Bits |= Effects::Stops;
    else if (S.K == Stmt::Map || S.K == Stmt::Directive ||
             S.has(NodeInfo::OnHost))
      All.Bits |= Effects::Acts;
  });
  return All;
}

Effects effectsWithCallees(Statements Body) {
  Effects All = effectsOf(Body);
  for (const Function *F : reachableFrom(Body))
    All.Bits |= effectsOf(F->Body).Bits;
  return {All.Bits & ~Effects::Calls};
}

} // namespace offloadcc
