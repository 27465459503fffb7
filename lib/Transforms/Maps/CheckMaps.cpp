#include "../Sharing/PlaceNames.h"
#include "../Sharing/Sharing.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

static StringRef spelling(Combiner By) {
  static constexpr StringLiteral Names[] = {"",    "'+'", "'*'",  "'&'",
                                            "'|'", "'^'", "'&&'", "'||'",
                                            "min", "max", "'*'",  "'*'"};
  return Names[static_cast<unsigned>(By)];
}

namespace {

struct MapChecker {
  Sharing sharingOf(const Stmt &Map) {
    Block Body = Map.Bodies[0];
    serialise(B, Body);
    B.Loc = Map.Loc;
    return findSharing(B, Shapes, F, Body, Map.Var);
  }

  /// An inner map joins the nest if its iterations share just what the outer
  /// ones do. `sum[row] += a[row][column]` keeps it a loop.
  bool mayJoin(const Stmt &Inner, const Sharing &Outer) {
    Sharing Own = sharingOf(Inner);
    return Own.isParallel() && Own.Scalars.size() == Outer.Scalars.size() &&
           all_of(Own.Scalars, [&](const SharedScalar &S) {
             return any_of(Outer.Scalars, [&](const SharedScalar &Other) {
               return sameExpr(S.Place, Other.Place);
             });
           });
  }

  /// Returns whether the map may run in parallel.
  bool check(Stmt &Map) {
    if (isSingle(Map)) {
      serialise(B, Map.Bodies[0]);
      return true;
    }
    Sharing Shared = sharingOf(Map);
    for (Diagnostic &D : Shared.Errors)
      Found.push_back(D.note(Diag::MapHere, Map.Loc));
    if (Shared.Errors.empty() && !Shared.Obstacle.empty())
      Found.emplace_back(Diag::MapInOrder, Map.Loc, Shared.Obstacle);
    for (const SharedScalar &S : Shared.Scalars) {
      Location Loc = S.Loc.File == Map.Loc.File ? S.Loc : Map.Loc;
      Found.push_back(S.isReduced()
                          ? Diagnostic(Diag::Reduction, Loc, nameOf(S.Place),
                                       spelling(S.Is.By))
                          : Diagnostic(Diag::LastValue, Loc, nameOf(S.Place)));
    }

    SmallVector<Stmt *> Levels = nestOf(Map);
    size_t Depth = 1;
    while (Depth < Levels.size() && Shared.isParallel() &&
           mayJoin(*Levels[Depth], Shared))
      ++Depth;
    serialise(B, Levels[Depth - 1]->Bodies[0]);
    if (Depth > 1)
      Found.emplace_back(Diag::Collapsed, Map.Loc, Depth);
    return Shared.isParallel();
  }

  Builder &B;
  ShapeAnalysis &Shapes;
  const Function &F;
  Diagnostics &Found;
};

} // namespace

void checkMaps(Module &M, Report &Out) {
  Builder B(M);
  ShapeAnalysis Shapes(M);
  Findings Found;
  FunctionSet Mapping = functionsReaching(M.Roots, Stmt::Map);
  for (Function *F : reachableFunctions(M.Roots)) {
    splitChosenStores(B, F->Body);
    privatise(B, *F);
    if (Mapping.contains(F) ||
        anyStmt(F->Body, [](const Stmt &S) { return S.Simd; }))
      dropCopiedRestricts(*F);
  }
  for (Function *F : reachableFunctions(M.Roots))
    replaceMaps(B, *F, [&](Stmt Map) {
      if (MapChecker{B, Shapes, *F, Found[F]}.check(Map))
        B.emit(std::move(Map));
      else
        emitAsLoop(B, std::move(Map));
    });
  Out.file(M, Found);
}

} // namespace offloadcc
