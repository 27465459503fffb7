#include "Iterations.h"
#include "RowLoops.h"
#include "offloadcc/Analysis/CallGraph.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The rows that are updated together, and so share what they load.
constexpr int64_t JammedRows = 4;

/// The C compiler vectorises only simple innermost loops.
bool isBeyondCompilers(const Stmt &Loop) {
  std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  if (!Counted)
    return false;
  const Block &Body = Loop.Bodies[0];
  return RowStores(Loop, Counted->Index).Bends || contains(Body, Stmt::Loop) ||
         contains(Body, Stmt::Switch) || anyExpr(Body, [](const Expr *E) {
           return E->Callee ||
                  (E->K == Op::Math && (flagsOf(E->Math) & InLibmvec));
         });
}

class LoopOfferer {
public:
  LoopOfferer(Module &M, bool ByTypes) : B(M), ByTypes(ByTypes) {}

  void offerInMap(Stmt &Map, bool IsOutermost, const VariableSet &Addressed) {
    Block &Body = Map.Bodies[0];
    if (anyStmt(Body, [](const Stmt &S) { return S.Offered; }))
      return;
    openScopes(Body, Addressed);
    auto IsNest = [&](const Stmt &S) {
      return updatesRows(S, Addressed, ByTypes);
    };
    if (Block *Jammed =
            jamIterations(B, Map, JammedRows, IsOutermost, Addressed, IsNest))
      return offerIn(*Jammed, Addressed);
    offerIn(Body, Addressed);
  }

  /// In C, each `for` has a scope around it.
  void openScopes(Block &Body, const VariableSet &Addressed) {
    if (!contains(Body, Stmt::Loop) || contains(Body, Stmt::Label) ||
        contains(Body, Stmt::DeclareArray) || contains(Body, Stmt::Map))
      return;
    Block Open = Body;
    expand(B, Open, Stmt::Scope,
           [&](Stmt S) { B.emit(std::move(S.Bodies[0])); });
    if (anyStmt(Open, [&](const Stmt &S) {
          return updatesRows(S, Addressed, ByTypes);
        }))
      Body = std::move(Open);
  }

  void offerIn(Block &Body, const VariableSet &Addressed) {
    for (Stmt &S : Body) {
      B.Loc = S.Loc;
      if (isBeyondCompilers(S) && asRowLoop(S))
        S.Simd = S.Offered = true;
      else if (updatesRows(S, Addressed, ByTypes))
        S = interchanged(B, S);
      else if (!S.Simd && !S.Offered && S.K != Stmt::Directive &&
               S.K != Stmt::Map)
        for (Block &Inner : S.Bodies)
          offerIn(Inner, Addressed);
    }
  }

private:
  Builder B;
  bool ByTypes;
};

} // namespace

void offerInnerLoops(Module &M, bool ByTypes) {
  LoopOfferer Offerer(M, ByTypes);
  SetVector<Function *> Callees;
  for (Function *F : reachableFunctions(M.Roots)) {
    VariableSet Addressed = addressedVariables(F->Body);
    // By their indices: the inner maps, and those whose lanes the author chose.
    VariableSet Inner, Scheduled;
    updateEachStmt(F->Body, [&](Stmt &S) {
      if (S.K != Stmt::Map || S.Helps)
        return;
      Inner.set_union(declaredVariables(S.Bodies[0]));
      if (scheduled(S, "lanes") != 0)
        Scheduled.set_union(declaredVariables(S));
      if (Scheduled.contains(S.Var))
        return;
      Offerer.offerInMap(S, !Inner.contains(S.Var), Addressed);
      Callees.insert_range(reachableFrom(S));
    });
  }
  for (Function *F : Callees) {
    VariableSet Addressed = addressedVariables(F->Body);
    Offerer.openScopes(F->Body, Addressed);
    Offerer.offerIn(F->Body, Addressed);
  }
}

} // namespace offloadcc
