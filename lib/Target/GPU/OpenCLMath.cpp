#include "../Printer/Contents.h"
#include "../TargetPasses.h"

using namespace llvm;

namespace offloadcc {

static bool mayBeInexact(const Expr *E) {
  if (!E->Ty->isFloat() || E->Ty->Bits != 32)
    return false;
  if (E->K != Op::Div)
    return E->Math == MathFunction::sqrt;
  const Expr *Divisor = E->operand(1);
  return Divisor->K != Op::Float ||
         !Divisor->asFloat().getExactInverse(nullptr);
}

void settleOpenCLMath(Module &M, const TargetOptions &Options,
                      TargetCode &Code) {
  Builder B(M);
  for (Function *F : kernelCode(M))
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!Options.Standalone && mayBeInexact(E)) {
        Code.Properties["divides"] = "1";
        return B.intrinsic(E->K == Op::Div ? Intrinsic::Divide
                                           : Intrinsic::Sqrt,
                           E->Ty, E->Operands);
      }
      bool IsHypot = E->Math == MathFunction::hypot;
      if (!IsHypot && E->Math != MathFunction::ilogb)
        return E;
      return B.intrinsic(IsHypot ? Intrinsic::Hypot : Intrinsic::Ilogb, E->Ty,
                         E->Operands, Twine(E->operand(0)->Ty->Bits));
    });
}

} // namespace offloadcc
