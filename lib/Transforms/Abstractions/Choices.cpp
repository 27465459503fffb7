#include "Choices.h"
#include "Abstractions.h"

using namespace llvm;

namespace offloadcc {

/// Each access is spelled out for each arm.
constexpr unsigned MaxChoiceArms = 16;

static unsigned armsOf(const Expr *Choice) {
  return Choice->K == Op::Select
             ? armsOf(Choice->operand(1)) + armsOf(Choice->operand(2))
             : 1;
}

bool mayChoose(const Expr *Then, const Expr *Else) {
  return Then->Ty->isPointer() && !Then->isLiteral() && !Else->isLiteral() &&
         armsOf(Then) + armsOf(Else) <= MaxChoiceArms;
}

bool picksVariable(const Expr *Choice) {
  return Choice->K == Op::Select
             ? any_of(drop_begin(Choice->Operands), picksVariable)
             : targetOf(Choice).Base != nullptr;
}

/// `Whole` with each arm of a choice in place of `Pointer`, to which its first
/// operands lead.
static const Expr *distribute(Builder &B, const Expr *Whole,
                              const Expr *Pointer, const Expr *Choice) {
  if (Choice->K == Op::Select)
    return B.select(Choice->operand(0),
                    distribute(B, Whole, Pointer, Choice->operand(1)),
                    distribute(B, Whole, Pointer, Choice->operand(2)));
  auto Replace = [&](auto &Self, const Expr *E) -> const Expr * {
    if (E == Pointer)
      return Choice;
    SmallVector<const Expr *> Operands(E->Operands.begin(), E->Operands.end());
    Operands[0] = Self(Self, Operands[0]);
    return fold(B, B.remake(E, E->Ty, Operands));
  };
  return Replace(Replace, Whole);
}

const Expr *asChoice(Builder &B, const Expr *Pointer,
                     function_ref<const Expr *(Variable *)> ValueOf) {
  if (!Pointer->Ty->isPointer())
    return nullptr;
  if (Pointer->Var) {
    const Expr *Value = ValueOf(Pointer->Var);
    return Value && Value->K == Op::Select ? Value : nullptr;
  }
  if (Pointer->K == Op::Select) {
    auto Arm = [&](unsigned I) {
      const Expr *Inner = asChoice(B, Pointer->operand(I), ValueOf);
      return Inner ? Inner : Pointer->operand(I);
    };
    const Expr *Then = Arm(1), *Else = Arm(2);
    return mayChoose(Then, Else) ? B.select(Pointer->operand(0), Then, Else)
                                 : nullptr;
  }
  const Expr *From =
      Pointer->K == Op::AddressOf ? Pointer->operand(0)->root() : Pointer;
  if (From->K != (From == Pointer ? Op::Offset : Op::Deref) &&
      Pointer->K != Op::Cast)
    return nullptr;
  const Expr *Choice = asChoice(B, From->operand(0), ValueOf);
  // A choice between two arrays in memory is best made once.
  if (!Choice || (From->K == Op::Offset && !picksVariable(Choice)))
    return nullptr;
  return distribute(B, Pointer, From->operand(0), Choice);
}

} // namespace offloadcc
