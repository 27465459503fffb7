// Moving declarations out of the block that holds them.

#ifndef OFFLOADCC_IR_DECLARATIONS_H
#define OFFLOADCC_IR_DECLARATIONS_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

/// Emits the declarations of Body's own variables that `Moves` accepts. Their
/// initial values stay in Body, as assignments.
inline void hoistDeclarations(Builder &B, Block &Body,
                              llvm::function_ref<bool(Variable *)> Moves) {
  Block Declarations;
  Body = B.collect([&] {
    for (Stmt &S : Body) {
      if (S.K != Stmt::Declare || !Moves(S.Var)) {
        B.emit(std::move(S));
        continue;
      }
      if (!S.Operands.empty())
        B.assign(B.use(S.Var), S.Operands.pop_back_val());
      Declarations.push_back(std::move(S));
    }
  });
  B.emit(std::move(Declarations));
}

} // namespace offloadcc

#endif
