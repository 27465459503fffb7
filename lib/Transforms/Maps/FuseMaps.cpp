// Two maps over one range become one, if the iterations of that are
// independent. It saves a launch, and the second finds in registers what the
// first has used.

#include "Iterations.h"
#include "Nests.h"
#include "Verdicts.h"
#include "offloadcc/IR/Reachable.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr size_t MaxFused = 4;
/// In expression nodes. A launch is little beside a larger iteration, which
/// would only need more registers.
constexpr size_t MaxFusedSize = 400;

/// Whether nothing shows in which order its iterations and another map's run,
/// apart from what they access.
bool mayFuse(Stmt &Map) {
  if (Map.K != Stmt::Map || Map.Runs != Verdict::None || Map.Helps ||
      isSingle(Map))
    return false;
  const Block &Body = nestOf(Map).back()->Bodies[0];
  size_t Size = sizeOf(Body);
  for (const Function *F : reachableFrom(Body))
    Size += sizeOf(F->Body);
  return Size <= MaxFusedSize && !anyExit(Body) &&
         !contains(Body, Stmt::Label) &&
         !effectsWithCallees(Body).any((Effects::Lasting & ~Effects::Writes) |
                                       Effects::OfThread);
}

/// As in `double sum = 0`, which may as well stand before the first map.
bool declaresConstant(const Stmt &S) {
  return S.K == Stmt::Declare &&
         all_of(S.Operands, [](const Expr *E) { return E->isLiteral(); });
}

class Fuser {
public:
  Fuser(Builder &B, const Function &F, const MapRules &Rules,
        Diagnostics &Found)
      : B(B), F(F), Rules(Rules), Found(Found),
        Addressed(addressedVariables(F.Body)) {}

  Block block(Block Body) {
    return B.collect([&] {
      for (MutableArrayRef Rest(Body); !Rest.empty();)
        if (size_t Taken = emitFused(Rest)) {
          Rest = Rest.drop_front(Taken);
        } else {
          Stmt &S = Rest.consume_front();
          if (S.K != Stmt::Map)
            for (Block &Inner : S.Bodies)
              Inner = block(std::move(Inner));
          B.emit(std::move(S));
        }
    });
  }

private:
  /// Null unless both have the same range, whatever `First` does.
  std::optional<Stmt> joined(Stmt First, Stmt &Next) const {
    SmallVector<Stmt *> Levels = nestOf(First), Others = nestOf(Next);
    if (Levels.size() != Others.size() || First.Text != Next.Text)
      return std::nullopt;
    VariableSet Changed = changedVariables(First);
    Substitution Indices;
    for (auto [Level, Other] : zip(Levels, Others)) {
      const Expr *Count = Level->operand(0);
      if (!sameExpr(Count, Other->operand(0)) ||
          effectsOf(Count).any(~Effects::MayFault) ||
          anyExpr(Count, [&](const Expr *E) {
            return Changed.contains(E->Var) || Addressed.contains(E->Var);
          }))
        return std::nullopt;
      Indices[Other->Var] = B.cast(B.use(Level->Var), Other->Var->Ty);
    }
    append_range(Levels.back()->Bodies[0],
                 copyBlock(B, Others.back()->Bodies[0], std::move(Indices)));
    return First;
  }

  /// A last value or a selection would depend on which of the maps wrote later.
  std::optional<Sharing> verdictOn(Stmt &Map) const {
    SmallVector<Stmt *> Levels = nestOf(Map);
    Iteration Of = iterationOf(B, F, Levels, Levels.back()->Bodies[0],
                               Map.operand(0), Rules);
    Of.allowOnlySimpleTests();
    Sharing Shared = findSharing(B, Of);
    if (!Shared.isParallel() || any_of(Shared.clauses(), [](const Stmt &S) {
          return S.K != Stmt::Reduce || S.Reduces.selects() ||
                 S.Reduces.TakesNaN;
        }))
      return std::nullopt;
    return Shared;
  }

  /// Returns how many of these statements it has replaced.
  size_t emitFused(MutableArrayRef<Stmt> All) {
    if (!mayFuse(All[0]))
      return 0;
    B.Loc = All[0].Loc;
    Stmt Fused = std::move(copyBlock(B, All[0], Substitution()).front());
    std::optional<Sharing> Shared;
    size_t Taken = 0, Maps = 1;
    for (size_t I = 1; I < All.size() && Maps < MaxFused; ++I) {
      if (declaresConstant(All[I]))
        continue;
      std::optional<Stmt> More =
          mayFuse(All[I]) ? joined(Fused, All[I]) : std::nullopt;
      std::optional<Sharing> Verdict = More ? verdictOn(*More) : std::nullopt;
      if (!More || !Verdict)
        break;
      Fused = std::move(*More);
      Shared = std::move(Verdict);
      Taken = I + 1;
      ++Maps;
    }
    if (!Shared)
      return 0;
    Block Written;
    for (Stmt &S : All.take_front(Taken))
      if (S.K == Stmt::Map)
        Written.push_back(std::move(S));
      else
        B.emit(std::move(S));
    for (const Stmt &Later : drop_begin(Written))
      Found.emplace_back(Diag::Fused, Later.Loc);
    size_t Depth = nestOf(Fused).size();
    Fused = withVerdict(B, std::move(Fused), Depth, Verdict::Parallel,
                        std::move(Shared->Isolated));
    if (!Shared->Holds) {
      append_range(Found, Shared->Remarks);
      B.emit(std::move(Fused));
      return Taken;
    }
    B.emitScope(B.collect([&] {
      B.emit(std::move(Shared->Before));
      B.emitIf(Shared->Holds, {Fused}, std::move(Written));
    }));
    return Taken;
  }

  Builder &B;
  const Function &F;
  const MapRules &Rules;
  Diagnostics &Found;
  VariableSet Addressed;
};

} // namespace

void fuseMaps(Builder &B, Function &F, const MapRules &Rules,
              Diagnostics &Found) {
  F.Body = Fuser(B, F, Rules, Found).block(F.Body);
}

} // namespace offloadcc
