#include "Iterations.h"
#include "offloadcc/Analysis/Liveness.h"
#include "offloadcc/Analysis/WrittenFirst.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// Visits the statements of Body down to its parallel ones, but not into them.
static void forEachOutside(const Block &Body,
                           function_ref<void(const Stmt &)> F) {
  for (const Stmt &S : Body) {
    F(S);
    if (!isParallel(S))
      for (const Block &Inner : S.Bodies)
        forEachOutside(Inner, F);
  }
}

/// Adds the variables of Body that only its parallel statements use, each of
/// which writes them first. Then does the same inside those.
static void findScratch(const Block &Body, VariableSet &Scratch) {
  VariableSet Declared, Spoilt;
  forEachOutside(Body, [&](const Stmt &S) {
    Declared.insert(S.Var);
    for (const Expr *Operand : S.Operands)
      forEachExpr(Operand, [&](const Expr *E) { Spoilt.insert(E->Var); });
    if (!isParallel(S))
      return;
    VariableSet Changed = changedVariables(S.Bodies[0]);
    for (Variable *V : freeVariables(S))
      if (!Changed.contains(V) || !isWrittenFirst(S.Bodies[0], V))
        Spoilt.insert(V);
    findScratch(S.Bodies[0], Scratch);
  });
  Declared.set_subtract(Spoilt);
  Scratch.set_union(Declared);
}

/// Declares in the entry those of the host's variables that are only scratch.
static void adoptScratch(Builder &B, Function &F) {
  for (Variable *P : F.Parameters) {
    if (!P->Unobserved)
      continue;
    B.Loc = P->Loc;
    Variable *Own = B.variable(P->Name, P->Ty->Element);
    Block Trial = B.collect([&] {
      B.declare(Own);
      B.emit(F.Body);
    });
    substitute(B, Trial, Substitution{{P, B.addressOf(B.use(Own))}});
    VariableSet Scratch;
    findScratch(Trial, Scratch);
    if (Scratch.contains(Own))
      F.Body = std::move(Trial);
  }
}

/// `Copied` says that E's value may be kept somewhere.
static void dropRestrict(const Expr *E, bool Copied) {
  if (E->Var && Copied)
    E->Var->Restrict = false;
  for (const Expr *Operand : E->Operands)
    if (E->K == Op::AddressOf && Copied)
      forEachExpr(Operand, [](const Expr *Node) {
        if (Node->Var)
          Node->Var->Restrict = false;
      });
    else
      dropRestrict(Operand,
                   !E->isComparison() && E->K != Op::Deref &&
                       (Copied || (E->K != Op::Offset && E->K != Op::Cast)));
}

void dropCopiedRestricts(Function &F) {
  auto Drop = [](const Stmt &S) {
    for (const Expr *Operand : S.Operands)
      dropRestrict(Operand, /*Copied=*/true);
  };
  forEachOutside(F.Body, Drop);
  // A copy may also outlive the iteration that makes it.
  forEachStmt(F.Body, [&](const Stmt &Map) {
    if (!isParallel(Map))
      return;
    VariableSet Own = declaredVariables(Map);
    if (anyStmt(Map, [&](const Stmt &S) {
          return S.K == Stmt::Assign && S.operand(0)->Ty->HasPointers &&
                 !Own.contains(holderOf(S.operand(0)));
        }))
      forEachStmt(Map, Drop);
  });
}

static void privatise(Builder &B, Function &F) {
  if (!anyStmt(F.Body, isParallel))
    return;
  adoptScratch(B, F);
  Liveness Live(F);
  VariableSet Addressed = addressedVariables(F.Body), Scratch;
  findScratch(F.Body, Scratch);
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

void privatise(Module &M) {
  Builder B(M);
  FunctionSet Mapping = functionsReaching(M.Roots, Stmt::Map);
  for (Function *F : reachableFunctions(M.Roots)) {
    splitChosenStores(B, F->Body);
    privatise(B, *F);
    if (Mapping.contains(F) || anyStmt(F->Body, isParallel))
      dropCopiedRestricts(*F);
  }
}

} // namespace offloadcc
