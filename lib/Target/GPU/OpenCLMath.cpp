#include "OpenCLMath.h"
#include "../Printer/Contents.h"

using namespace llvm;

namespace offloadcc {

static bool mayBeInexact(const Expr *E) {
  if (!E->Ty->isFloat() || E->Ty->Bits != 32)
    return false;
  if (E->K != Op::Div)
    return E->K == Op::Math && E->Name == "sqrt";
  const Expr *Divisor = E->operand(1);
  return Divisor->K != Op::Float ||
         !Divisor->asFloat().getExactInverse(nullptr);
}

std::string settleOpenCLMath(Module &M, const TargetOptions &Options,
                             TargetCode &Code) {
  Builder B(M);
  bool Divides = false, TakesExponent = false;
  for (Function *F : kernelCode(M))
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!Options.Standalone && mayBeInexact(E)) {
        Divides = true;
        return B.named(Op::Macro,
                       E->K == Op::Div ? "offloadcc_divide" : "offloadcc_sqrt",
                       E->Ty, E->Operands);
      }
      if (E->K != Op::Math || E->Name != "ilogb")
        return E;
      TakesExponent = true;
      return B.named(Op::Macro,
                     "offloadcc_ilogb" + Twine(E->operand(0)->Ty->Bits), E->Ty,
                     E->Operands);
    });
  if (Divides)
    Code.Properties["divides"] = "1";
  return (Divides ? supportCode(Options, "device/float_division.cl") : "") +
         (TakesExponent ? supportCode(Options, "device/ilogb.cl") : "");
}

} // namespace offloadcc
