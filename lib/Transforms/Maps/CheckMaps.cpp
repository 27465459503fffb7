// The one verdict on each map. All that follows only reads it.

#include "../Abstractions/AbstractionRemover.h"
#include "../Sharing/Sharing.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/Analysis/Reals.h"
#include "offloadcc/Transforms/Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {
namespace {

Diagnostic remarkOn(const Stmt &Clause, Location Map) {
  Location Loc = Clause.Loc.File == Map.File ? Clause.Loc : Map;
  if (!Clause.Text.empty())
    return {Diag::Selection, Loc, nameOf(Clause.target()), Clause.Text};
#define COMBINER(Id, Word, Spelling)                                           \
  if (Clause.Reduces.By == Combiner::Id)                                       \
    return {Diag::Reduction, Loc, nameOf(Clause.target()), Spelling};
#include "offloadcc/IR/Combiners.def"
  return {Diag::LastValue, Loc, nameOf(Clause.target())};
}

/// Judges the maps of one function.
class Judge {
public:
  Judge(Builder &B, ShapeAnalysis &Shapes, Function &F, const MapRules &Rules,
        bool IsRecursive, bool IsSimplified)
      : B(B), Shapes(Shapes), F(F), Rules(Rules), IsRecursive(IsRecursive),
        IsSimplified(IsSimplified) {
    replaceMaps(B, F, [&](Stmt Map) {
      if (Map.Runs == Verdict::None)
        judge(Map);
      B.emit(std::move(Map));
    });
  }

  Diagnostics Found;
  /// The maps that run in order for want of a proof.
  unsigned Obstructed = 0;
  /// The reductions and last values of all maps.
  size_t Clauses = 0;
  bool LosesPointers = false;

private:
  /// Of the innermost level, whose own inner maps count as loops.
  Sharing sharingOf(ArrayRef<Stmt *> Levels) {
    Block Body = Levels.back()->Bodies[0];
    serialise(B, Body);
    B.Loc = Levels.back()->Loc;
    return findSharing(
        B, Shapes, F, Body, Levels.back()->Var,
        map_to_vector(Levels.drop_back(), [](Stmt *S) { return S->Var; }));
  }

  /// Leaves the levels that run as one map, and the sharing of the innermost.
  /// An inner map joins them if its iterations share just what the outer ones
  /// do. `sum[row] += a[row][column]` keeps it a loop.
  void join(SmallVectorImpl<Stmt *> &Levels, Sharing &Shared) {
    size_t Depth = 1;
    for (; Depth < Levels.size() && Shared.isParallel(); ++Depth) {
      Sharing Inner = sharingOf(ArrayRef(Levels).take_front(Depth + 1));
      if (!Inner.isParallel() || !std::ranges::is_permutation(
                                     Inner.places(), Shared.places(), sameExpr))
        break;
      Shared = std::move(Inner);
    }
    Levels.truncate(Depth);
    if (Depth > 1)
      Found.emplace_back(Diag::Collapsed, Levels.front()->Loc, Depth);
  }

  /// Tells the user why the map must run in order, if it must.
  StringRef obstacle(const Stmt &Map, Sharing &Shared) {
    // Only the author's own code is refused.
    if (IsSimplified && !Shared.Errors.empty())
      Shared.Obstacle = std::exchange(Shared.Errors, {}).front().Text;
    for (Diagnostic D : Shared.Errors)
      Found.push_back(D.note(Diag::MapHere, Map.Loc));
    if (!Shared.Errors.empty())
      return "it has a dependence";
    if (!Shared.Obstacle.empty()) {
      ++Obstructed;
      Found.emplace_back(Diag::MapInOrder, Map.Loc, Shared.Obstacle);
      return B.M.save(Shared.Obstacle);
    }
    // It cannot be inlined into the host's control flow.
    if (IsRecursive && Rules.Launches) {
      Found.emplace_back(Diag::SerialMap, Map.Loc);
      return "its function is recursive";
    }
    if (!Rules.KeepsRounding || !Shared.reducesReals())
      return "";
    Found.emplace_back(Diag::NotVectorised, Map.Loc, "map", ExactReductions);
    return ExactReductions;
  }

  void judge(Stmt &Map) {
    SmallVector<Stmt *> Levels = {&Map};
    Sharing Shared;
    if (!isSingle(Map)) {
      Shared = sharingOf(Levels);
      Clauses += Shared.places().size();
      LosesPointers |= Shared.LosesPointers;
      for (const Stmt &Clause : Shared.clauses())
        Found.push_back(remarkOn(Clause, Map.Loc));
      join(Levels = nestOf(Map), Shared);
    }
    Map.Why = obstacle(Map, Shared);
    if (!Map.Why.empty())
      Levels.truncate(1);
    for (Stmt *Level : Levels)
      Level->Runs = Rules.InOrder || !Map.Why.empty() ? Verdict::InOrder
                                                      : Verdict::Parallel;
    Block &Body = Levels.back()->Bodies[0];
    if (Map.Runs == Verdict::Parallel && !Shared.Isolated.empty())
      Body = std::move(Shared.Isolated);
    else
      serialise(B, Body);
  }

  Builder &B;
  ShapeAnalysis &Shapes;
  Function &F;
  const MapRules &Rules;
  bool IsRecursive, IsSimplified;
};

} // namespace

void checkMaps(Module &M, const MapRules &Rules, Report &Out) {
  Builder B(M);
  ShapeAnalysis Shapes(M);
  std::optional<AbstractionRemover> Remover;
  FunctionSet Recursive(from_range,
                        reachableFunctions(recursiveFunctions(M.Roots)));
  Findings Found;
  std::vector<std::pair<Function *, Function *>> Replaced;
  for (Function *F : reachableFunctions(M.Roots)) {
    if (!contains(F->Body, Stmt::Map))
      continue;
    Function Written = *F;
    Judge First(B, Shapes, *F, Rules, Recursive.contains(F),
                /*IsSimplified=*/false);
    Found[F] = std::move(First.Found);
    bool MayGain = First.Obstructed != 0 && !Rules.KeepsCalls;
    if ((!MayGain && !First.LosesPointers) ||
        any_of(Found[F], [](auto &D) { return D.Level == Severity::Error; }))
      continue;
    // The author's code is kept, unless its simplified form proves more maps
    // parallel, or shows shared objects that were missed.
    Function *Simpler = (Remover ? *Remover : Remover.emplace(M))
                            .simplifiedCopy(M.addFunction(std::move(Written)));
    if (!Simpler)
      continue;
    Judge Second(B, Shapes, *Simpler, Rules, Recursive.contains(F),
                 /*IsSimplified=*/true);
    // Inlining hides some reductions, such as a complex product. So a new
    // obstacle counts only if the author's code seemed to share nothing.
    bool FindsMore = Second.Obstructed > First.Obstructed
                         ? First.Clauses == 0
                         : Second.Clauses > First.Clauses;
    if ((MayGain && Second.Obstructed < First.Obstructed) ||
        (First.LosesPointers && FindsMore)) {
      // Each function may now hold code of any other that F calls.
      FloatRules Floats = floatRulesOf(F, /*Exact=*/false);
      for (Function *Each : reachableFunctions(Simpler))
        Each->Floats.narrow(Floats);
      std::swap(*F, *Simpler);
      Replaced.emplace_back(F, Simpler);
      Found[F] = std::move(Second.Found);
    }
  }
  // Messages are found by way of the calls that the author wrote.
  auto Swap = [](auto Both) { std::swap(*Both.first, *Both.second); };
  for_each(Replaced, Swap);
  Out.file(M, Found);
  for_each(Replaced, Swap);
}

} // namespace offloadcc
