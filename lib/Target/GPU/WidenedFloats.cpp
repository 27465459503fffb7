#include "../TargetPasses.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {

static bool isDouble(const Expr *E) {
  return E->Ty->isFloat() && E->Ty->Bits == 64;
}

static bool takesBitsOfDouble(const Expr *E) {
  return E->K == Op::Bitcast && E->Ty->isInt() && isDouble(E->operand(0));
}

/// The bits of a double that is a literal or a widened float, or else null.
static const Expr *bitsWithoutDoubles(Builder &B, const Expr *E) {
  if (!isDouble(E))
    return nullptr;
  if (E->K == Op::Float)
    return B.integer(B.Types.u64(), E->Bits.getSExtValue());
  if (E->K != Op::Cast || !E->operand(0)->Ty->isFloat() ||
      E->operand(0)->Ty->Bits > 32)
    return nullptr;
  return B.intrinsic(Intrinsic::WideBits, B.Types.u64(),
                     B.cast(E->operand(0), B.Types.floatType(32)));
}

void widenFloatsWithoutDoubles(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots)) {
    if (F->Role == Function::Host || !anyExpr(F->Body, takesBitsOfDouble))
      continue;
    DenseMap<const Variable *, int> OtherUses;
    forEachExpr(F->Body, [&](const Expr *E) {
      ++OtherUses[E->Var];
      if (takesBitsOfDouble(E))
        --OtherUses[E->operand(0)->Var];
    });
    DenseMap<const Variable *, Variable *> AsBits;
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K != Stmt::Declare || S.Operands.empty() || OtherUses[S.Var] != 0)
        return;
      if (const Expr *Bits = bitsWithoutDoubles(B, S.operand(0))) {
        Variable *Integer = B.variable(S.Var->Name, Bits->Ty);
        AsBits[std::exchange(S.Var, Integer)] = Integer;
        S.Operands = {Bits};
      }
    });
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!takesBitsOfDouble(E))
        return E;
      Variable *Held = AsBits.lookup(E->operand(0)->Var);
      const Expr *Bits =
          Held ? B.use(Held) : bitsWithoutDoubles(B, E->operand(0));
      return Bits ? B.cast(Bits, E->Ty) : E;
    });
  }
}

} // namespace offloadcc
