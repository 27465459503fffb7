#include "ExactComplex.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

/// Our library's functions are the only ones with no location.
static StringRef complexFunctionOf(const Function &F) {
  StringRef Name = F.Name;
  if (F.Loc || !Name.consume_front("device_") || !F.Result->isRecord())
    return "";
  StringRef Stem = F.Result->member(0)->Bits == 64 ? Name : Name.drop_back();
  return is_contained({"cdiv", "cexp", "clog", "cpow", "csqrt", "csin", "ccos",
                       "ctan", "csinh", "ccosh", "ctanh"},
                      Stem)
             ? Name
             : "";
}

void useHostsComplexMath(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    StringRef Name = complexFunctionOf(*F);
    if (Name.empty())
      continue;
    SmallVector<const Expr *> Parts;
    for (Variable *P : F->Parameters)
      append_values(Parts, B.field(B.use(P), 0), B.field(B.use(P), 1));
    F->Body = B.collect([&] {
      Variable *Result = B.variable("result", F->Result);
      B.declare(Result);
      for (unsigned Part : {0, 1})
        Parts.push_back(B.addressOf(B.field(B.use(Result), Part)));
      B.evaluate(B.intrinsic(Intrinsic::HostsComplexMath, B.Types.voidType(),
                             Parts, Name));
      B.emit(Stmt::Return, B.use(Result));
    });
  }
}

} // namespace offloadcc
