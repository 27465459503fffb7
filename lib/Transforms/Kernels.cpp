#include "Kernels.h"
#include "offloadcc/IR/PrintFormat.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

const Expr *arena(Builder &B) {
  return B.named(Op::NativeValue, ArenaName,
                 B.Types.pointer(B.Types.byte(), Space::Outer));
}

const Expr *arenaCall(Builder &B, StringRef Name, const Type *Result,
                      Builder::Exprs Arguments) {
  SmallVector<const Expr *> All = {arena(B)};
  append_range(All, Arguments);
  return B.named(Op::Native, "offloadcc_" + Name, Result, All);
}

bool isThreadWord(const Expr *E) {
  return E->K == Op::NativeValue ||
         (E->K == Op::Native && !E->Name.starts_with("atomic") &&
          !E->Name.contains("fence"));
}

static const Expr *thread(Builder &B) {
  return B.named(Op::Native, "offloadcc_thread", B.Types.i64());
}

void emitStridedLoop(Builder &B, const Stmt &Map, const Expr *Count) {
  Variable *Index = B.variable(Map.Var->Name, B.Types.i64());
  Block Body =
      copyBlock(B, Map.Bodies[0],
                Substitution{{Map.Var, B.cast(B.use(Index), Map.Var->Ty)}});
  B.emitCountedLoop(
      Index, thread(B), Count,
      B.named(Op::NativeValue, "offloadcc_threads()", B.Types.i64()),
      std::move(Body));
}

Function *makeKernel(Builder &B, const Function &Entry, const Block &Body,
                     ArrayRef<Variable *> Given, bool Exported) {
  Function *Kernel = B.function(Entry.Name, B.Types.voidType());
  Kernel->Role = Function::Kernel;
  Kernel->Description = Entry.Description;
  Kernel->Exported = Exported;
  Kernel->Body = B.collect([&] {
    Substitution With;
    for (Variable *V : Given) {
      Variable *Own = B.M.addVariable(*V), *P = Own;
      With[V] = B.use(Own);
      if (V->Ty->isBool()) {
        P = B.variable(V->Name + "_byte", B.Types.byte());
        B.declare(Own, B.cast(B.use(P), V->Ty));
      } else if (V->Ty->isPointer() && !Exported) {
        P = B.variable(V->Name + "_offset", B.Types.u64());
        Own->ReadOnly = false;
        B.declare(Own,
                  B.cast(arenaCall(B, "at", B.Types.pointer(B.Types.byte()),
                                   B.use(P)),
                         V->Ty));
      }
      Kernel->Parameters.push_back(P);
    }
    // OpenCL wants a group's memory declared at the kernel's outermost level.
    Block Rest = copyBlock(B, Body, std::move(With)), Shared;
    expand(B, Rest, [&](Stmt S) {
      if (S.Var && S.Var->Shared)
        Shared.push_back(std::move(S));
      else
        B.emit(std::move(S));
    });
    B.emit(std::move(Shared));
    B.emit(std::move(Rest));
  });
  return Kernel;
}

/// Whether every thread may run these statements, while others are in the map.
static bool isRepeatable(Statements Body) {
  auto Touches = [](const Expr *E) {
    if (E->K != Op::Deref)
      return E->K == Op::AtomicAdd || E->K == Op::Native;
    // Nothing writes what a restrict pointer to const points to.
    while (E->K == Op::Deref || E->K == Op::Offset || E->K == Op::Cast)
      E = E->operand(0);
    return !(E->Var && E->Var->Restrict && E->Var->ReadOnly);
  };
  auto Acts = [&](Statements Code) {
    return anyExpr(Code, Touches) || anyStmt(Code, [](const Stmt &S) {
             return S.K == Stmt::Print || S.K == Stmt::Map || S.K == Stmt::Goto;
           });
  };
  std::vector<Function *> Callees;
  forEachCall(Body,
              [&](Function *Callee, Location) { Callees.push_back(Callee); });
  return !Acts(Body) &&
         none_of(reachableFunctions(Callees),
                 [&](const Function *F) { return Acts(F->Body); });
}

/// Emits Body if it is one map, after statements that any thread may repeat.
static bool emitAsOneLaunch(Builder &B, Statements Body) {
  while (!Body.empty() && Body.back().K == Stmt::Return)
    Body = Body.drop_back();
  if (Body.empty() || !isRepeatable(Body.drop_back()))
    return false;
  B.emit(Body.drop_back().vec());
  const Stmt &Last = Body.back();
  if (Last.K != Stmt::Map && Last.K != Stmt::Scope && Last.K != Stmt::If)
    return false;
  if (!isRepeatable(B.collect([&] { B.emit(Stmt::Evaluate, Last.Operands); })))
    return false;
  if (Last.K == Stmt::Map) {
    emitStridedLoop(B, Last, B.share("count", Last.operand(0)));
    return true;
  }
  bool Done = Last.K == Stmt::Scope || Last.Bodies[1].empty();
  Stmt Around = Last;
  Around.Bodies[0] =
      B.collect([&] { Done = Done && emitAsOneLaunch(B, Last.Bodies[0]); });
  B.emit(std::move(Around));
  return Done;
}

Function *exportedKernel(Builder &B, Function &Entry, bool IndexesThreads) {
  std::vector<Function *> Functions = reachableFunctions(&Entry);
  auto PrintsOddly = [](const Stmt &S) {
    return S.K == Stmt::Print && !printsPortably(S.Text);
  };
  if (any_of(
          Functions,
          [&](const Function *F) { return anyStmt(F->Body, PrintsOddly); }) ||
      any_of(Entry.Parameters, [](const Variable *P) {
        return P->Ty->isRecord() && P->Ty->HasPointers;
      }))
    return nullptr;
  bool Done = true;
  Block Body = B.collect([&] {
    if (IndexesThreads)
      B.emit(Entry.Body);
    else if (!contains(Entry.Body, Stmt::Map))
      B.emitIf(B.binary(Op::Eq, thread(B), B.i64(0)), Entry.Body);
    else
      Done = emitAsOneLaunch(B, Entry.Body);
  });
  return Done ? makeKernel(B, Entry, Body, Entry.Parameters, /*Exported=*/true)
              : nullptr;
}

void passArena(Module &M) {
  Builder B(M);
  auto IsArena = [](const Expr *E) { return E->Name == ArenaName; };
  FunctionSet Users = functionsReaching(
      M.Roots, [&](const Function &F) { return anyExpr(F.Body, IsArena); });
  const Type *Ty = arena(B)->Ty;
  for (Function *F : reachableFunctions(M.Roots)) {
    if (F->Role == Function::Host ||
        (F->Role == Function::Helper && !Users.contains(F)))
      continue;
    const Expr *Own = B.zero(Ty);
    if (!F->Exported) {
      Own = B.use(B.variable("arena", Ty));
      F->Parameters.insert(F->Parameters.begin(), Own->Var);
    }
    rewrite(B, F->Body, [&](const Expr *E) {
      if (!Users.contains(E->Callee))
        return IsArena(E) ? Own : E;
      SmallVector<const Expr *> Arguments = {Own};
      append_range(Arguments, E->Operands);
      return B.remake(E, E->Ty, Arguments);
    });
  }
}

} // namespace offloadcc
