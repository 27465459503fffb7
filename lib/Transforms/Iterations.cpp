#include "Iterations.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/Analysis/Liveness.h"
#include "offloadcc/Analysis/WrittenFirst.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

static bool isParallel(const Stmt &S) { return S.K == Stmt::Map || S.Simd; }

/// The variables that only maps use, each of which writes them first.
static VariableSet scratchVariables(const Function &F) {
  VariableSet Scratch = declaredVariables(F.Body), Spoilt;
  auto Scan = [&](auto &Self, const Block &Body) -> void {
    for (const Stmt &S : Body) {
      for (const Expr *Operand : S.Operands)
        forEachExpr(Operand, [&](const Expr *E) { Spoilt.insert(E->Var); });
      if (!isParallel(S)) {
        for (const Block &Inner : S.Bodies)
          Self(Self, Inner);
        continue;
      }
      VariableSet Changed = assignedVariables(S.Bodies[0]);
      Changed.set_union(addressedVariables(S.Bodies[0]));
      for (Variable *V : freeVariables(S))
        if (!Changed.contains(V) || !isWrittenFirst(S.Bodies[0], V))
          Spoilt.insert(V);
    }
  };
  Scan(Scan, F.Body);
  Scratch.set_subtract(Spoilt);
  return Scratch;
}

void privatise(Builder &B, Function &F) {
  if (!anyStmt(F.Body, isParallel))
    return;
  Liveness Live(F);
  VariableSet Addressed = addressedVariables(F.Body),
              Scratch = scratchVariables(F);
  std::vector<std::pair<Stmt *, SmallVector<Variable *>>> Privates;
  updateEachStmt(F.Body, [&](Stmt &S) {
    if (!isParallel(S))
      return;
    const Block &Body = S.Bodies[0];
    VariableSet Assigned = assignedVariables(Body);
    Privates.emplace_back(&S, SmallVector<Variable *>());
    for (Variable *V : freeVariables(Body))
      if ((Scratch.contains(V) && isWrittenFirst(Body, V)) ||
          (Assigned.contains(V) && !Addressed.contains(V) &&
           !Live.holds(Live.readFirstIn(Body), V) &&
           !Live.holds(Live.after(S), V) &&
           !(S.Simd && Live.holds(Live.before(S.Bodies[1]), V))))
        Privates.back().second.push_back(V);
  });
  // Inner statements first, since changing a body moves what it holds.
  for (auto &[S, Variables] : reverse(Privates)) {
    Substitution With;
    B.Loc = S->Loc;
    for (Variable *V : Variables) {
      Variable *Own = B.M.addVariable(*V);
      Own->ReadOnly = false;
      With[V] = B.use(Own);
      S->Bodies[0].insert(S->Bodies[0].begin(),
                          B.collect([&] { B.declare(Own); }).front());
    }
    substitute(B, S->Bodies[0], With);
  }
}

const Expr *outlineIteration(Builder &B, const Function &In, const Block &Body,
                             Variable *Index, const VariableSet &Addressed) {
  Function *F = B.function(In.Name + "_iteration", B.Types.voidType());
  F->AlwaysInline = true;
  VariableSet Used = freeVariables(Body), Assigned = assignedVariables(Body);
  Used.remove(Index);
  SmallVector<Variable *> Captured = {Index};
  append_range(Captured, Used);

  SmallVector<const Expr *> Arguments;
  Substitution With;
  for (Variable *V : Captured) {
    bool InMemory =
        V != Index && (V->Ty->isAggregate() || V->Volatile ||
                       Addressed.contains(V) || Assigned.contains(V));
    const Expr *Argument = B.use(V);
    if (V->Ty->isArray() && V->Ty->Count == 0)
      Argument = B.member(Argument, 0);
    Arguments.push_back(InMemory ? B.addressOf(Argument) : Argument);
    Variable *P = B.variable(V->Name, Arguments.back()->Ty);
    P->Loc = V->Loc;
    P->Restrict = V->Restrict && !InMemory;
    P->ReadOnly = V->ReadOnly && !InMemory;
    P->ByAddress = InMemory || V->ByAddress;
    F->Parameters.push_back(P);
    With[V] =
        InMemory ? B.deref(B.cast(B.use(P), B.Types.pointer(V->Ty))) : B.use(P);
  }
  F->Body = copyBlock(B, Body, std::move(With));
  // An array of variable length has no type to point to; its elements do.
  rewrite(B, F->Body, [&](const Expr *E) {
    const Expr *Array = E->K == Op::Index ? E->operand(0) : nullptr;
    if (!Array || Array->K != Op::Deref || Array->Ty->Count != 0)
      return E;
    return B.deref(B.offset(B.cast(Array->operand(0), B.Types.pointer(E->Ty)),
                            E->operand(1)));
  });
  expandExits(B, F->Body, [&](const Stmt &) { B.emit(Stmt::Return); });
  B.Loc = F->Loc;
  return B.call(F, Arguments);
}

void outlineMaps(Builder &B, Function &F) {
  VariableSet Addressed = addressedVariables(F.Body);
  updateEachStmt(F.Body, [&](Stmt &S) {
    if (S.K != Stmt::Map)
      return;
    B.Loc = S.Loc;
    const Expr *Call = outlineIteration(B, F, S.Bodies[0], S.Var, Addressed);
    S.Bodies[0] = B.collect([&] { B.evaluate(Call); });
  });
}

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
