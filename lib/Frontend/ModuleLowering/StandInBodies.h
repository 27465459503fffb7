// Bodies for functions that have no source of their own in this file.

#ifndef OFFLOADCC_LIB_FRONTEND_MODULELOWERING_STANDINBODIES_H
#define OFFLOADCC_LIB_FRONTEND_MODULELOWERING_STANDINBODIES_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

/// Emits statements after which any pointer that `F` returns or may store
/// counts as one of either space. Behind a cast, it does.
inline void emitUnknownEffects(Builder &B, const Function &F) {
  const Type *Bytes = B.Types.pointer(B.Types.byte());
  for (Variable *P : F.Parameters)
    if (P->Ty->isPointer() && P->Ty->Element->HasPointers && !P->ReadOnly)
      B.hold("bytes", B.cast(B.use(P), Bytes));
  if (F.Result->isVoid())
    return;
  const Expr *Result = B.hold("result", B.zero(F.Result));
  B.hold("bytes", B.cast(B.addressOf(Result), Bytes));
  B.emit(Stmt::Return, Result);
}

} // namespace offloadcc

#endif
