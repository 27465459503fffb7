// The one verdict on each map. All that follows only reads it.

#include "../Sharing/Sharing.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Judges the maps of one function.
class Judge {
public:
  Judge(Builder &B, Function &F, const MapRules &Rules, bool IsRecursive)
      : B(B), F(F), Rules(Rules), IsRecursive(IsRecursive) {
    replaceMaps(B, F, [&](Stmt Map) { judge(std::move(Map)); });
  }

  Diagnostics Found;

private:
  /// Of the innermost level, whose own inner maps count as loops.
  Sharing sharingOf(ArrayRef<Stmt *> Levels, const Expr *Count, bool Settles) {
    Block Body = Levels.back()->Bodies[0];
    serialise(B, Body);
    B.Loc = Levels.front()->Loc;
    Iteration Of{
        F, Body, {}, Levels.front()->Vouched, Rules.Launches, Rules.ByTypes};
    Of.Settles = Settles;
    for (const Stmt *L : Levels)
      Of.Levels.push_back({L->Var, B.zero(L->Var->Ty), L->operand(0),
                           Of.Levels.empty() ? Count : nullptr});
    // Another launcher can start only a kernel that is one launch.
    if (Rules.IsOneLaunch) {
      Iteration Alone = Of;
      Alone.Asks = Alone.Inspects = false;
      if (Sharing Shared = findSharing(B, Alone); Shared.isParallel())
        return Shared;
    }
    return findSharing(B, Of);
  }

  /// Leaves the levels that run as one map. `sum[row] += a[row][column]` keeps
  /// the inner map a loop.
  Sharing join(SmallVectorImpl<Stmt *> &Levels, const Expr *Count) {
    auto Outer = [&](size_t Depth, bool Settles) {
      return sharingOf(ArrayRef(Levels).take_front(Depth), Count, Settles);
    };
    for (size_t Depth = Levels.size(); Depth > 1; --Depth)
      if (Sharing Shared = Outer(Depth, /*Settles=*/false);
          Shared.isParallel()) {
        Levels.truncate(Depth);
        return Shared;
      }
    Sharing Shared = Outer(1, /*Settles=*/true);
    // An inspection of single iterations tells more than one of rows.
    if (Levels.size() > 1 && (Shared.IsInspected || Shared.MayVouch))
      if (Sharing Finer = Outer(Levels.size(), /*Settles=*/true);
          Finer.isParallel())
        return Finer;
    Levels.truncate(1);
    return Shared;
  }

  /// Tells the user why the map must run in order, if it must.
  StringRef obstacle(const Stmt &Map, Sharing &Shared) {
    for (Diagnostic D : Shared.Errors)
      Found.push_back(
          D.note(Diag::MapHere, Map.Loc).note(Diag::WayOut, Map.Loc));
    if (!Shared.Errors.empty())
      return "it has a dependence";
    if (!Shared.Obstacle.empty()) {
      Found.emplace_back(Diag::MapInOrder, Map.Loc, Shared.Obstacle);
      if (Shared.MayVouch)
        Found.back().note(Diag::MayVouch, Map.Loc);
      return B.M.save(Shared.Obstacle);
    }
    if (!Map.Helps)
      append_range(Found, Shared.Remarks);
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

  /// Emits code whose own maps have no verdict yet.
  void emitJudged(Block Code) {
    Function Holder{.Body = std::move(Code)};
    replaceMaps(B, Holder, [&](Stmt Map) { judge(std::move(Map)); });
    B.emit(std::move(Holder.Body));
  }

  /// `if (test) map else loop`, where `Written` is the map as it was.
  void emitTested(Stmt Map, Stmt Written, Sharing &Shared, const Expr *Count) {
    if (Count->Var)
      B.declare(Count->Var, Map.operand(0));
    Map.Operands[0] = Written.Operands[0] = Count;
    if (Shared.Part) {
      Map.Var = Shared.Part;
      Map.Operands[0] = Shared.Parts;
      Map.Helps = true;
    }
    emitJudged(std::move(Shared.Before));
    Block Parallel = B.collect([&] {
      B.emit(std::move(Map));
      emitJudged(std::move(Shared.After));
    });
    Block Loop = B.collect([&] { emitInOrder(B, std::move(Written)); });
    if (Shared.IsWanted)
      Loop.front() =
          B.collect([&] { B.emitIf(Shared.IsWanted, {Loop.front()}); }).front();
    B.emitIf(Shared.Holds, std::move(Parallel), std::move(Loop));
    B.emit(std::move(Shared.Finally));
  }

  void judge(Stmt Map) {
    if (Map.Runs != Verdict::None)
      return (void)B.emit(std::move(Map));
    const Expr *Count = Map.operand(0);
    if (!Count->isLiteral())
      Count = B.use(B.variable("count", Count->Ty));
    SmallVector<Stmt *> Levels = {&Map};
    Sharing Shared;
    if (!isSingle(Map))
      Shared = join(Levels = nestOf(Map), Count);
    if (Levels.size() > 1 && !Map.Helps)
      Found.emplace_back(Diag::Collapsed, Map.Loc, Levels.size());
    Map.Why = obstacle(Map, Shared);
    bool IsParallel = !Rules.InOrder && Map.Why.empty();
    Block Written;
    if (IsParallel && Shared.Holds)
      Written = copyBlock(B, Map, Substitution());

    if (!Map.Why.empty())
      Levels.truncate(1);
    for (Stmt *Level : Levels)
      Level->Runs = IsParallel ? Verdict::Parallel : Verdict::InOrder;
    Block &Body = Levels.back()->Bodies[0];
    if (IsParallel && !Shared.Isolated.empty())
      Body = std::move(Shared.Isolated);
    else
      serialise(B, Body);
    B.Loc = Map.Loc;
    if (Written.empty())
      B.emit(std::move(Map));
    else
      B.emitScope(B.collect([&] {
        emitTested(std::move(Map), std::move(Written.front()), Shared, Count);
      }));
  }

  Builder &B;
  Function &F;
  const MapRules &Rules;
  bool IsRecursive;
};

} // namespace

void checkMaps(Module &M, const MapRules &Rules, Report &Out) {
  Builder B(M);
  FunctionSet Recursive(from_range,
                        reachableFunctions(recursiveFunctions(M.Roots)));
  Findings Found;
  for (Function *F : reachableFunctions(M.Roots))
    if (contains(F->Body, Stmt::Map))
      Found[F] = Judge(B, *F, Rules, Recursive.contains(F)).Found;
  Out.file(M, Found);
}

} // namespace offloadcc
