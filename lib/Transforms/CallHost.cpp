#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

void callHost(Module &M) {
  Builder B(M);
  const Type *Address = M.Types.pointer(M.Types.voidType());
  StringRef Family = infoOf(Intrinsic::HostCall).Spelling.rtrim('*');
  for (Function *F : allFunctions(M)) {
    if (!F->OnHost || F->External)
      continue;
    B.Loc = F->Loc;
    F->Lanewise = !F->OnHost.OfThread;
    F->Body = B.collect([&] {
      Variable *Result =
          F->Result->isVoid() ? nullptr : B.variable("result", F->Result);
      if (Result)
        B.declare(Result);
      SmallVector<const Expr *> Addresses = {
          Result ? B.cast(B.addressOf(B.use(Result)), Address)
                 : B.zero(Address)};
      for (Variable *P : F->Parameters)
        Addresses.push_back(B.cast(B.addressOf(B.use(P)), Address));
      // The thunk calls this before it reports an exception.
      Addresses.push_back(B.intrinsicValue(Intrinsic::AwaitEnd, Address));
      if (F->OnHost.Stops)
        B.evaluate(B.intrinsic(Intrinsic::AwaitEnd, M.Types.voidType(),
                               B.boolean(true)));
      B.evaluate(
          B.intrinsic(Intrinsic::HostCall, M.Types.voidType(), Addresses,
                      StringRef(F->OnHost.Symbol).drop_front(Family.size())));
      if (F->OnHost.Stops)
        B.emitText(Stmt::Fail, F->Loc.str() + ": unreachable code is reached");
      if (Result)
        B.emit(Stmt::Return, B.use(Result));
    });
  }
}

} // namespace offloadcc
