#include "Terms.h"

using namespace llvm;

namespace offloadcc {

bool fits(const Type *From, const Type *To) {
  if (From->isPointer() || To->isPointer() || To->isBool())
    return From == To;
  if (From->isBool())
    return true;
  if (From->isFloat())
    return To->isFloat() && To->Bits >= From->Bits;
  unsigned Digits = To->isFloat() ? APFloat::semanticsPrecision(semanticsOf(To))
                                  : To->Bits - To->Signed;
  return From->Bits - From->Signed <= Digits &&
         (!From->Signed || To->Signed || To->isFloat());
}

const Term *unwidened(const Term *T) {
  while (T->K == Op::Cast && fits(T->Operands[0]->Ty, T->Ty))
    T = T->Operands[0];
  return T;
}

static bool isZeroOrOne(const Term *T) {
  return unwidened(T)->Ty->isBool() || T->Number == 0 || T->Number == 1;
}

static Form combined(Form F, Combiner By) {
  if (F.K != Form::Running || (F.By != Combiner::None && F.By != By))
    return F.spoilt();
  F.By = By;
  return F;
}

Form eitherForm(const Form &A, const Form &B) {
  if (A.isFree() || B.isFree()) {
    const Form &Other = A.isFree() ? B : A;
    return Other.isOld() || Other.K == Form::Partial
               ? Form{{}, Form::Partial, Other.Of, Other.Ty}
               : Other.spoilt();
  }
  if (A.Of != B.Of)
    return A.spoilt();
  if (A.isOld() != B.isOld())
    return A.isOld() ? B : A;
  if (A.K != B.K || A.By != B.By)
    return A.spoilt();
  Form F = A;
  F.KeepsNaN |= B.KeepsNaN;
  F.TakesNaN |= B.TakesNaN;
  F.SkipsNaN |= B.SkipsNaN;
  F.Reordered |= B.Reordered;
  F.Ordered |= B.Ordered;
  return F;
}

static Form castForm(const Term *Value, const Type *To) {
  Form F = Value->Is;
  const Type *From = Value->Ty;
  if (F.K != Form::Running || F.Ty->isPointer() || To->isPointer() ||
      (From->isBool() && !F.Ty->isBool() && F.By == Combiner::None))
    return F.spoilt();
  if (F.By == Combiner::All || F.By == Combiner::Any)
    return F;
  if (F.Ty->isFloat() ? !To->isFloat() : To->isInt() && To->Bits < F.Ty->Bits)
    return F.spoilt();
  F.Reordered = !fits(F.Ty, To);
  F.Ordered |= F.Reordered && To->isFloat();
  return F;
}

static Form extremeForm(Form F, bool Larger, const Term *Candidate) {
  if (F.Ty->isPointer())
    return F.spoilt();
  // Rounding keeps the order of values, but wrapping around does not.
  const Term *Narrow = unwidened(Candidate);
  bool Wraps = !F.Ty->isFloat() && (F.Ty->isBool() || !Narrow->Ty->isFloat()) &&
               !fits(Narrow->Ty, F.Ty) &&
               !(Narrow->IsIndex && F.Ty->Bits >= 32) &&
               !(Narrow->Number && F.Ty->Bits <= 64 &&
                 (F.Ty->Signed ? isIntN(F.Ty->Bits, *Narrow->Number)
                               : isUIntN(F.Ty->Bits, *Narrow->Number)));
  F.Ordered |= F.Reordered || Wraps;
  if (F.Ty->isBool())
    return combined(F, Larger ? Combiner::Any : Combiner::All);
  return combined(F, Larger ? Combiner::Max : Combiner::Min);
}

static Form arithmeticForm(Form F, Combiner By, const Type *In,
                           const Term *Other) {
  F.Ordered |= In->isFloat() != F.Ty->isFloat();
  if (!F.Ty->isBool())
    return combined(F, By);
  if (By == Combiner::Add || By == Combiner::Xor)
    F.Ordered |= !isZeroOrOne(Other);
  return combined(F, By == Combiner::Xor ? By
                     : By == Combiner::Add || By == Combiner::Or
                         ? Combiner::Any
                         : Combiner::All);
}

Form operatorForm(const Expr &E, ArrayRef<const Term *> Operands) {
  auto IsBound = [](const Term *T) { return !T->Is.isFree(); };
  const auto *Bound = find_if(Operands, IsBound);
  if (Bound == Operands.end())
    return {};
  Form F = (*Bound)->Is;
  if (F.K != Form::Running || count_if(Operands, IsBound) != 1)
    return F.spoilt();
  bool First = Bound == Operands.begin();
  const Term *Other = First ? Operands.back() : Operands.front();
  switch (E.K) {
  case Op::Cast:
    return castForm(*Bound, E.Ty);
  case Op::Add:
    return arithmeticForm(F, Combiner::Add, E.Ty, Other);
  case Op::Sub:
    F.Ordered |= F.Ty->isBool();
    return First ? arithmeticForm(F, Combiner::Add, E.Ty, Other) : F.spoilt();
  case Op::Mul:
    return arithmeticForm(F, Combiner::Mul, E.Ty, Other);
  case Op::Div:
    return First && E.Ty->isFloat() && F.Ty->isFloat()
               ? arithmeticForm(F, Combiner::Mul, E.Ty, Other)
               : F.spoilt();
  case Op::And:
    return arithmeticForm(F, Combiner::And, E.Ty, Other);
  case Op::Or:
    return arithmeticForm(F, Combiner::Or, E.Ty, Other);
  case Op::Xor:
    return arithmeticForm(F, Combiner::Xor, E.Ty, Other);
  case Op::Not:
    return F.Ty->isBool() ? combined(F, Combiner::Xor) : F.spoilt();
  case Op::Ne:
    if (Other->IsZero && (F.Ty->isBool() || F.By == Combiner::None ||
                          F.By == Combiner::All || F.By == Combiner::Any))
      return F;
    return F.Ty->isBool() && isZeroOrOne(Other) ? combined(F, Combiner::Xor)
                                                : F.spoilt();
  case Op::MulAdd:
  case Op::Math:
    if ((E.K == Op::MulAdd || E.Math == MathFunction::fma) &&
        Bound == &Operands.back())
      return arithmeticForm(F, Combiner::Add, E.Ty, Other);
    if (E.Math != MathFunction::fmax && E.Math != MathFunction::fmin)
      return F.spoilt();
    F.SkipsNaN = true;
    return extremeForm(F, E.Math == MathFunction::fmax, Other);
  default:
    return F.spoilt();
  }
}

static bool standsForLiteral(const APFloat &Chosen, APFloat Compared) {
  bool Inexact = false;
  Compared.convert(Chosen.getSemantics(), APFloat::rmNearestTiesToEven,
                   &Inexact);
  return Chosen == Compared;
}

/// Whether `Chosen` is what was compared, or that converted to the result.
static bool standsFor(const Term *Chosen, const Term *Compared) {
  const Term *A = unwidened(Chosen), *Other = unwidened(Compared);
  if (A->K == Op::Float && Other->K == Op::Float)
    return standsForLiteral(A->Outside->asFloat(), Other->Outside->asFloat());
  return A == Other || (A->Number && A->Number == Other->Number) ||
         (Chosen->K == Op::Cast && unwidened(Chosen->Operands[0]) == Other);
}

static Form comparedChoiceForm(const Term *Test, const Term *Then,
                               const Term *Else) {
  bool OldIsLeft = Test->Operands[1]->Is.isFree(),
       OldIsThen = Else->Is.isFree();
  const Term *Old = Test->Operands[!OldIsLeft],
             *New = Test->Operands[OldIsLeft];
  const Term *Kept = OldIsThen ? Then : Else, *Taken = OldIsThen ? Else : Then;
  if (Old->Is.K != Form::Running || Kept->Is.K != Form::Running ||
      !New->Is.isFree() || !standsFor(Kept, Old) || !standsFor(Taken, New))
    return Test->Is.spoilt();
  bool LeftIsLarger = Test->K == Op::Gt || Test->K == Op::Ge;
  Form F = Old->Is;
  F.KeepsNaN |= !OldIsThen;
  F.TakesNaN |= OldIsThen;
  return extremeForm(F, (LeftIsLarger == OldIsLeft) == OldIsThen, New);
}

Form choiceForm(const Term *Condition, const Term *Then, const Term *Else) {
  const Form &F = Condition->Is;
  if (F.isFree())
    return eitherForm(Then->Is, Else->Is);
  if (hasTrait(Condition->K, NodeInfo::Orders))
    return comparedChoiceForm(Condition, Then, Else);
  if (Then->Ty->isBool()) {
    if (Then->Is.isFree() && (Else == Condition || Else->Number == 0))
      return combined(F, Combiner::All);
    if (Else->Is.isFree() && (Then == Condition || Then->Number == 1))
      return combined(F, Combiner::Any);
  }
  return F.spoilt();
}

} // namespace offloadcc
