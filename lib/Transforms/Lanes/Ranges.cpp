#include "Ranges.h"

using namespace llvm;

namespace offloadcc {

/// A variable that still grows after so many rounds is taken to be a counter.
constexpr unsigned MaxGrowingRounds = 2, MaxRangeRounds = 8;

static ConstantRange allValues(unsigned Bits, bool Signed) {
  ConstantRange All = ConstantRange::getFull(Bits);
  return Bits == 64 ? All : Signed ? All.signExtend(64) : All.zeroExtend(64);
}

static bool isNarrow(const Type *T) { return T->isInt() && T->Bits <= 32; }

static ConstantRange allValues(const Type *T) {
  return T->isBool()   ? allValues(1, false)
         : isNarrow(T) ? allValues(T->Bits, T->Signed)
                       : allValues(64, true);
}

Ranges::Ranges(const Function &F) {
  if (!anyExpr(F.Body, [](const Expr *E) {
        return E->Ty->isInt() && E->Ty->Bits < 32;
      }))
    return;
  VariableSet Addressed = addressedVariables(F.Body);
  for (Variable *V : declaredVariables(F.Body))
    if (isNarrow(V->Ty) && !Addressed.contains(V))
      Variables.try_emplace(V, ConstantRange::getEmpty(64));
  bool Grew = true;
  for (unsigned Round = 0; Grew && Round < MaxRangeRounds; ++Round) {
    Grew = false;
    forEachStmt(F.Body, [&](const Stmt &S) {
      auto It = Variables.find(writtenVariable(S));
      if (It == Variables.end() || S.Operands.empty())
        return;
      Known.shrink_and_clear();
      ConstantRange Value = of(S.Operands.back());
      if (It->second.contains(Value))
        return;
      It->second = Round < MaxGrowingRounds
                       ? It->second.unionWith(Value, ConstantRange::Signed)
                       : allValues(It->first->Ty);
      Grew = true;
    });
  }
  Known.clear();
  if (Grew)
    Variables.clear();
}

ConstantRange Ranges::computed(const Expr *E) const {
  if (std::optional<int64_t> Value = E->asInt())
    return APInt(64, *Value, /*isSigned=*/true);
  if (auto It = Variables.find(E->Var); It != Variables.end())
    return It->second;
  auto Binary = [&](ConstantRange (ConstantRange::*F)(const ConstantRange &)
                        const) {
    return (of(E->operand(0)).*F)(of(E->operand(1)));
  };
  switch (E->K) {
  case Op::Cast:
  case Op::Convert:
    return of(E->operand(0));
  case Op::Negate:
    return ConstantRange(APInt(64, 0)).sub(of(E->operand(0)));
  case Op::Select:
    return of(E->operand(1))
        .unionWith(of(E->operand(2)), ConstantRange::Signed);
  case Op::Add:
    return Binary(&ConstantRange::add);
  case Op::Sub:
    return Binary(&ConstantRange::sub);
  case Op::Mul:
    return Binary(&ConstantRange::multiply);
  case Op::Div:
    return Binary(&ConstantRange::sdiv);
  case Op::Rem:
    return Binary(&ConstantRange::srem);
  case Op::Shl:
    return Binary(&ConstantRange::shl);
  case Op::Shr:
    return Binary(&ConstantRange::ashr);
  case Op::And:
    return Binary(&ConstantRange::binaryAnd);
  case Op::Or:
    return Binary(&ConstantRange::binaryOr);
  case Op::Xor:
    return Binary(&ConstantRange::binaryXor);
  default:
    return allValues(E->Ty);
  }
}

ConstantRange Ranges::of(const Expr *E) const {
  ConstantRange All = allValues(E->Ty);
  if (!isNarrow(E->Ty))
    return All;
  if (auto It = Known.find(E); It != Known.end())
    return It->second;
  ConstantRange Exact = computed(E);
  return Known.try_emplace(E, All.contains(Exact) ? Exact : All).first->second;
}

bool Ranges::fits16Bits(const Expr *E, bool Signed) const {
  return allValues(16, Signed).contains(of(E));
}

} // namespace offloadcc
