// The one verdict on each map. All that follows only reads it.

#include "Iterations.h"
#include "Nests.h"
#include "Verdicts.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// The index of the first map, if the host would find nothing changed when it
/// starts.
const Variable *openingMap(const Function &F) {
  const Block *Body = &F.Body;
  for (size_t I = 0; I < Body->size();) {
    const Stmt &S = (*Body)[I++];
    if (S.K == Stmt::Map)
      return S.Var;
    if (S.K == Stmt::Scope && contains(S, Stmt::Map))
      std::tie(Body, I) = std::pair(&S.Bodies[0], 0);
    else if (contains(S, Stmt::Label) ||
             effectsWithCallees(S).any(Effects::Lasting))
      break;
  }
  return nullptr;
}

/// Judges the maps of one function.
class Judge {
public:
  Judge(Builder &B, Function &F, const MapRules &Rules, bool IsRecursive)
      : B(B), F(F), Rules(Rules), IsRecursive(IsRecursive) {
    chooseForms();
    if (Rules.Reshapes && !IsRecursive)
      fuseMaps(B, F, Rules, Found);
    if (F.Optional)
      Opening = openingMap(F);
    replaceMaps(B, F, [&](Stmt Map) { judge(std::move(Map)); });
  }

  Diagnostics Found;

private:
  /// Of two forms of one loop, keeps the first if it is parallel.
  void chooseForms() {
    updateEachStmt(F.Body, [&](Stmt &S) {
      if (S.K != Stmt::If || !std::exchange(S.Either, false))
        return;
      Stmt &First = S.Bodies[0].front();
      bool KeepsFirst = First.K != Stmt::Map || isSingle(First);
      if (!KeepsFirst) {
        SmallVector<Stmt *> Levels = nestOf(First);
        KeepsFirst = join(Levels, First.operand(0)).isParallel();
      }
      S.K = Stmt::Scope;
      S.Operands.clear();
      S.Bodies.erase(S.Bodies.begin() + KeepsFirst);
    });
  }

  /// Of the innermost level, whose own inner maps count as loops.
  Sharing sharingOf(ArrayRef<Stmt *> Levels, const Expr *Count, bool Settles,
                    bool Watches = true, bool HoldsScratch = true) {
    Block Body = Levels.back()->Bodies[0];
    serialise(B, Body);
    B.Loc = Levels.front()->Loc;
    Iteration Of = iterationOf(B, F, Levels, Body, Count, Rules);
    Of.Vouched = Levels.front()->Vouched;
    Of.Settles = Settles;
    Of.Watches = Watches;
    Of.MayStop = !Levels.front()->Offered;
    // The host's threads need no inspection, and lanes gain less than it costs.
    Of.Inspects = Rules.Launches || !F.Optional;
    Of.Groups = Rules.Groups;
    Of.HoldsScratch = HoldsScratch;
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
    if (Map.Offered && !Shared.isParallel()) {
      StringRef Why = B.M.save(
          Shared.Errors.empty() ? Shared.Obstacle : Shared.Errors.front().Text);
      Found.emplace_back(Diag::OfferFails, Map.Loc, Why)
          .note(Diag::LeftOutBecause, Map.Loc, Why);
      return Why;
    }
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

  /// A copy with variables and labels of its own.
  Stmt copyOf(const Stmt &Map) {
    Block Copy = copyBlock(B, Map, Substitution());
    renameLabels(Copy, "_" + Twine(++Copies));
    return std::move(Copy.front());
  }

  /// Emits what leaves the whole call to the host. Returns whether the plain
  /// loop is then never reached. A device does not come back from this, and its
  /// loop is there to show that all paths store the same.
  bool emitDeclining(const Sharing &Shared) {
    Block Declining = B.collect([&] {
      B.emit(copyBlock(B, Shared.Finally, Substitution()));
      B.evaluate(B.intrinsic(Intrinsic::Decline, B.Types.voidType()));
      if (!Rules.Launches)
        B.emit(Stmt::Return);
    });
    B.emitIf(Shared.IsWanted ? Shared.IsWanted : B.boolean(true),
             std::move(Declining));
    return !Shared.IsWanted && !Rules.Launches;
  }

  /// `if (test) map else ...` for each form, and at last a loop.
  void emitTested(const Stmt &Written, size_t Depth,
                  MutableArrayRef<Sharing> Forms) {
    Sharing &Shared = Forms.front();
    Stmt Map = withVerdict(B, Written, Depth, Verdict::Parallel,
                           std::move(Shared.Isolated));
    if (Shared.Part) {
      Map.Var = Shared.Part;
      Map.Operands[0] = Shared.Parts;
    }
    Map.Helps |= Shared.Part != nullptr;
    // Its last iteration stores the running results.
    if (Shared.GroupSize > 1) {
      Map.Operands.push_back(B.i64(Shared.GroupSize));
      Map.Helps = false;
      erase_if(Map.Bodies[0],
               [](const Stmt &S) { return S.has(NodeInfo::Clause); });
    }
    emitJudged(std::move(Shared.Before));
    Block Parallel = B.collect([&] {
      B.emit(copyOf(Map));
      emitJudged(std::move(Shared.After));
    });
    Block Rest = B.collect([&] {
      if (Forms.size() > 1)
        emitTested(Written, Depth, Forms.drop_front());
      else if (Written.Var != Opening || !emitDeclining(Shared))
        emitInOrder(B, copyOf(Written), Shared.IsWanted);
    });
    B.emitIf(Shared.Holds, std::move(Parallel), std::move(Rest));
    B.emit(std::move(Shared.Finally));
  }

  void judge(Stmt Map) {
    if (Map.Runs != Verdict::None)
      return (void)B.emit(std::move(Map));
    const Expr *Count = Map.operand(0);
    if (!Count->isLiteral())
      Count = B.use(B.variable("count", Count->Ty));
    SmallVector<Stmt *> Levels = {&Map};
    std::vector<Sharing> Forms(1);
    if (!isSingle(Map))
      Forms[0] = join(Levels = nestOf(Map), Count);
    size_t Depth = Levels.size();
    if (Depth > 1 && !Map.Helps)
      Found.emplace_back(Diag::Collapsed, Map.Loc, Depth);
    remarkOnInnerMaps(Levels.back()->Bodies[0], Found);
    Map.Why = obstacle(Map, Forms[0]);
    B.Loc = Map.Loc;
    if (Rules.InOrder || !Map.Why.empty()) {
      Depth = Map.Why.empty() ? Depth : 1;
      return (void)B.emit(
          withVerdict(B, std::move(Map), Depth, Verdict::InOrder));
    }
    if (!Forms[0].Holds)
      return (void)B.emit(withVerdict(B, std::move(Map), Depth,
                                      Verdict::Parallel,
                                      std::move(Forms[0].Isolated)));

    if (Forms[0].LimitsScratch)
      if (Sharing InParts = sharingOf(Levels, Count, /*Settles=*/true,
                                      /*Watches=*/true, /*HoldsScratch=*/false);
          InParts.isParallel())
        Forms.push_back(std::move(InParts));
    // A watch slows a CPU down, so it is left out where the runtime can tell.
    if (Forms[0].CouldAsk && !Forms[0].Part && !Rules.Launches)
      if (Sharing Unwatched =
              sharingOf(Levels, Count, /*Settles=*/true, /*Watches=*/false);
          Unwatched.isParallel() && !Unwatched.Part)
        Forms.insert(Forms.begin(), std::move(Unwatched));
    B.emitScope(B.collect([&] {
      if (Count->Var)
        B.declare(Count->Var, std::exchange(Map.Operands[0], Count));
      emitTested(Map, Depth, Forms);
    }));
  }

  Builder &B;
  Function &F;
  const MapRules &Rules;
  bool IsRecursive;
  /// The index of the map whose failed test declines the call.
  const Variable *Opening = nullptr;
  unsigned Copies = 0;
};

} // namespace

Iteration iterationOf(Builder &B, const Function &F, ArrayRef<Stmt *> Levels,
                      const Block &Body, const Expr *Count,
                      const MapRules &Rules) {
  Iteration Of{.In = F,
               .Body = &Body,
               .Launches = Rules.Launches,
               .ByTypes = Rules.ByTypes};
  for (const Stmt *L : Levels)
    Of.Levels.push_back({L->Var, B.zero(L->Var->Ty), L->operand(0),
                         Of.Levels.empty() ? Count : nullptr});
  return Of;
}

Stmt withVerdict(Builder &B, Stmt Map, size_t Depth, Verdict Runs,
                 Block Isolated) {
  SmallVector<Stmt *> Levels = nestOf(Map);
  Levels.truncate(Depth);
  for (Stmt *Level : Levels) {
    Level->Runs = Runs;
    Level->Offered = false;
  }
  Block &Body = Levels.back()->Bodies[0];
  if (Isolated.empty())
    serialise(B, Body);
  else
    Body = std::move(Isolated);
  return Map;
}

void checkMaps(Module &M, const MapRules &Rules, Report &Out) {
  if (Rules.MapsLoops)
    mapPlainLoops(M, Rules, Out.Others);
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
