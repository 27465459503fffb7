#include "Iterations.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

void emitAsLoop(Builder &B, Stmt Map) {
  B.emitScope(B.collect([&] {
    const Type *Ty = Map.Var->Ty;
    const Expr *Count = Map.operand(0);
    if (!Count->isLiteral())
      Count = B.hold("count", Count);
    B.declare(Map.Var, B.zero(Ty));
    const Expr *Index = B.use(Map.Var);
    B.emitLoop(B.binary(Op::Lt, B.cast(Index, Count->Ty), Count),
               std::move(Map.Bodies[0]), B.collect([&] {
                 B.assign(Index, B.binary(Op::Add, Index, B.integer(Ty, 1)));
               }));
  }));
}

static void serialise(Builder &B, Block &Body) {
  expand(B, Body, [&](Stmt S) {
    if (S.K == Stmt::Map)
      emitAsLoop(B, std::move(S));
    else
      B.emit(std::move(S));
  });
}

void serialiseMaps(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    serialise(B, F->Body);
}

void serialiseInnerMaps(Module &M) {
  Builder B(M);
  FunctionSet Mapping = functionsReaching(M.Roots, Stmt::Map);
  DenseMap<Function *, Function *> Serial;
  auto Inside = [&](auto &Self, Block &Body) -> void {
    serialise(B, Body);
    rewrite(B, Body, [&](const Expr *E) {
      if (!Mapping.contains(E->Callee))
        return E;
      if (!Serial.contains(E->Callee)) {
        Function *Copy = copyFunction(B, *E->Callee);
        Serial[E->Callee] = Copy;
        Self(Self, Copy->Body);
      }
      B.Loc = E->Loc;
      return B.call(Serial[E->Callee], E->Operands);
    });
  };
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K == Stmt::Map)
        Inside(Inside, S.Bodies[0]);
    });
}

} // namespace offloadcc
