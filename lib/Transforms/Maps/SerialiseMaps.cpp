#include "../Sharing/Partials.h"
#include "Iterations.h"
#include "Nests.h"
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
    Block Step = B.collect(
        [&] { B.assign(Index, B.binary(Op::Add, Index, B.integer(Ty, 1))); });
    Stmt &Loop =
        B.emit(Stmt::Loop, B.binary(Op::Lt, B.cast(Index, Count->Ty), Count));
    Loop.Bodies.push_back(std::move(Map.Bodies[0]));
    Loop.Bodies.push_back(std::move(Step));
    Loop.Mapped = Map.Runs == Verdict::None && !Map.Helps;
  }));
}

void serialise(Builder &B, Block &Body) {
  expand(B, Body, Stmt::Map, [&](Stmt Map) { emitAsLoop(B, std::move(Map)); });
}

void remarkOnInnerMaps(Statements Body, Diagnostics &Out) {
  forEachStmt(Body, [&](const Stmt &S) {
    if (S.K == Stmt::Map && !S.Helps)
      Out.emplace_back(Diag::InnerMap, S.Loc);
  });
}

void emitInOrder(Builder &B, Stmt Map, const Expr *IsMarked) {
  Block Mark = B.collect(
      [&] { B.evaluate(B.intrinsic(Intrinsic::InOrder, B.Types.voidType())); });
  IsMarked ? B.emitIf(IsMarked, std::move(Mark)) : B.emit(std::move(Mark));
  serialise(B, Map.Bodies[0]);
  emitAsLoop(B, std::move(Map));
}

void replaceMaps(Builder &B, Function &F, function_ref<void(Stmt)> Emit) {
  auto Replace = [&](auto &Self, Block Body) -> Block {
    return B.collect([&] {
      for (Stmt &S : Body) {
        B.Loc = S.Loc;
        if (S.K == Stmt::Map) {
          Emit(std::move(S));
          continue;
        }
        for (Block &Inner : S.Bodies)
          Inner = Self(Self, std::move(Inner));
        B.emit(std::move(S));
      }
    });
  };
  if (contains(F.Body, Stmt::Map))
    F.Body = Replace(Replace, F.Body);
}

void serialiseMaps(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    replaceMaps(B, *F, [&](Stmt Map) {
      Block Loops = {std::move(Map)};
      serialise(B, Loops);
      Partials Parts(B, Loops, /*LastIsKnown=*/false);
      if (Parts.empty())
        return B.emit(std::move(Loops));
      // With one partial result, positions need only say that it is assigned.
      Partials::Slots Total = Parts.declare(Parts.type(F->Name + "_partial"));
      Parts.lowerClauses(Loops, Total, B.i64(0), nullptr);
      B.emit(std::move(Loops));
      Parts.finish(Total);
    });
}

void serialiseInOrderMaps(Module &M, bool Marked) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    replaceMaps(B, *F, [&](Stmt Map) {
      if (Map.Why.empty())
        B.emit(std::move(Map));
      else if (Marked)
        B.emitScope(B.collect([&] { emitInOrder(B, std::move(Map)); }));
      else
        emitAsLoop(B, std::move(Map));
    });
}

void serialiseInnerMaps(Module &M, Report &Out) {
  Builder B(M);
  FunctionSet Mapping = functionsReaching(M.Roots, Stmt::Map);
  DenseMap<Function *, Function *> Serial;
  auto Inside = [&](auto &Self, Block &Body) -> void {
    remarkOnInnerMaps(Body, Out.Others);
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
  DenseSet<const Variable *> Seen;
  for (Function *F : reachableFunctions(M.Roots))
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K != Stmt::Map || !Seen.insert(S.Var).second)
        return;
      sinkIntoNest(B, S);
      SmallVector<Stmt *> Levels = nestOf(S);
      for (const Stmt *Level : Levels)
        Seen.insert(Level->Var);
      Inside(Inside, Levels.back()->Bodies[0]);
    });
}

} // namespace offloadcc
