// Working on the body of a map, or of an independent loop, as one iteration.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_ITERATIONS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_ITERATIONS_H

#include "offloadcc/IR/Diagnostics.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Whether S is a map or an independent loop.
inline bool isParallel(const Stmt &S) { return S.K == Stmt::Map || S.Simd; }

/// A map of one iteration is how Xsuite runs code once on a GPU.
inline bool isSingle(const Stmt &Map) {
  return Map.operand(0)->asInt().value_or(2) < 2;
}

inline bool hasClauses(Statements Body) {
  return anyStmt(Body, [](const Stmt &S) { return S.has(NodeInfo::Clause); });
}

inline bool marksInOrder(const Stmt &S) {
  return S.K == Stmt::Evaluate && S.operand(0)->Is == Intrinsic::InOrder;
}

/// Whether a group may collect such updates in its own memory first.
inline bool isCachedUpdate(const Expr *E) {
  return E->K == Op::AtomicAdd && E->Combines.Deferred && E->Ty->Size >= 4;
}

/// Whether S is `if (test) map else loop`, with emitInOrder's loop.
inline bool hasFallback(const Stmt &S) {
  return S.K == Stmt::If && !S.Bodies[1].empty() &&
         marksInOrder(S.Bodies[1].front());
}

/// Replaces each outermost map of F by what `Emit` emits. F stays whole
/// meanwhile.
void replaceMaps(Builder &B, Function &F, llvm::function_ref<void(Stmt)> Emit);

/// Turns `(c ? a : b) += x` into a branch, where each object shows by its name.
void splitChosenStores(Builder &B, Block &Body);

/// An iteration gets each pointer as a parameter of its own, so a copy made
/// before it would no longer count as based on a `restrict` one.
void dropCopiedRestricts(Function &F);

/// What is the same in all iterations of a map, and takes no load to compute.
struct Invariants {
  Invariants(const Function &In, const Stmt &Map)
      : Assigned(assignedVariables(Map)), Inner(declaredVariables(Map)),
        Addressed(addressedVariables(In.Body)) {}

  bool isInvariant(const Expr *E) const;
  bool hasInvariantAddress(const Expr *Place) const;

  VariableSet Assigned, Inner, Addressed;
};

/// Emits the loads that give the same in all iterations of a parallel nest, and
/// has its innermost Body use their values. `Runs` says that it is not empty.
void hoistInvariantLoads(Builder &B, const Function &In, const Stmt &Map,
                         Block &Body, const Expr *Runs, bool ByTypes);

/// A call of a new function that does what Body does. The index is its first
/// argument. The others are Body's variables, or their addresses. Body must not
/// be left by any jump but `continue`.
const Expr *outlineIteration(Builder &B, const Function &In, const Block &Body,
                             Variable *Index, const VariableSet &Addressed);

/// Emits a call of a new function that does what Body does. Vector code runs it
/// for each active lane in turn, and so leaves all else in lanes. No jump may
/// leave Body. `Addressed` are the variables that pointers may lead to.
void emitLanewise(Builder &B, const llvm::Twine &Name, Block Body,
                  const VariableSet &Addressed);

/// Emits a call of a new function that does what Body does. Only `return` may
/// leave Body. What a group shares is declared before the call.
void emitOutlined(Builder &B, const llvm::Twine &Name, Block Body,
                  const VariableSet &Addressed);

/// Emits a scope whose variables are new, even if `Code` declares them again
/// and again.
inline void emitWithOwnVariables(Builder &B, llvm::function_ref<void()> Code) {
  B.emitScope(copyBlock(B, B.collect(Code), Substitution()));
}

/// Takes out of Body the declarations of what a group of threads shares.
Block takeSharedDeclarations(Builder &B, Block &Body);

/// Makes the body of each map in F a call of its iteration, after the variables
/// of its group.
void outlineMaps(Builder &B, Function &F);

/// Emits a map as a loop.
void emitAsLoop(Builder &B, Stmt Map);
/// Emits the mark that the trace shows, under a condition if there is one, and
/// then a map and those in it as loops.
void emitInOrder(Builder &B, Stmt Map, const Expr *IsMarked = nullptr);
/// Turns all maps in Body into loops.
void serialise(Builder &B, Block &Body);
/// Tells the author of the maps in an iteration, which are about to be loops.
void remarkOnInnerMaps(Statements Body, Diagnostics &Out);

/// Has each iteration of an innermost map run `Count` of the former ones, with
/// one copy of the loops that `IsNest` accepts. An outermost map does so only
/// if all threads still have work. Returns the code for those, or null if they
/// do not loop alike in all iterations, or are not the deepest.
Block *jamIterations(Builder &B, Stmt &Map, int64_t Count, bool IsOutermost,
                     const VariableSet &Addressed,
                     llvm::function_ref<bool(const Stmt &)> IsNest);

} // namespace offloadcc

#endif
