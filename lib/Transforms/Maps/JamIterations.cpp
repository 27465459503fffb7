// Iterations are independent, so several may take turns statement by statement.
// They then share their loops, and what those load.

#include "../Sharing/Reads.h"
#include "Iterations.h"
#include "Nests.h"

using namespace llvm;

namespace offloadcc {
namespace {

constexpr size_t MaxJammedSize = 400, MaxJammedVariableBytes = 1024;

class Jammer {
public:
  Jammer(Builder &B, const Stmt &Map, const VariableSet &Addressed,
         function_ref<bool(const Stmt &)> IsNest)
      : B(B), IsNest(IsNest), Declared(declaredVariables(Map.Bodies[0])),
        Own(from_range, ArrayRef(Map.Var)) {
    for (Variable *V : Declared)
      if (V->Ty->isAggregate() || Addressed.contains(V))
        Own.insert(V);
    for (size_t Before = 0; Before != Own.size();) {
      Before = Own.size();
      SharedDepth = CopiedDepth = 0;
      findOwn(Map.Bodies[0], /*InNest=*/false, 0);
    }
  }

  /// Whether the loops that iterations share are deeper than all others.
  bool pays() const { return SharedDepth > CopiedDepth; }

  /// `Copies` give the variables of each iteration.
  void zip(Statements Body, bool InNest, MutableArrayRef<Substitution> Copies) {
    for (const Stmt &S : Body) {
      B.Loc = S.Loc;
      if (isSharedLoop(S, InNest)) {
        Stmt Once{.K = S.K, .Loc = S.Loc, .Operands = S.Operands};
        for (const Block &Part : S.Bodies)
          Once.Bodies.push_back(
              B.collect([&] { zip(Part, InNest || IsNest(S), Copies); }));
        B.emit(std::move(Once));
      } else if (isSharedValue(S)) {
        B.emit(S);
      } else {
        for (Substitution &With : Copies) {
          Block Copy = copyBlock(B, S, With);
          if (S.Var)
            With[S.Var] = B.use(Copy.front().Var);
          B.emit(std::move(Copy));
        }
      }
    }
  }

private:
  bool isAlike(const Stmt &S) const {
    return none_of(S.Operands, [&](const Expr *Operand) {
      return anyExpr(Operand,
                     [&](const Expr *E) { return Own.contains(E->Var); });
    });
  }

  bool isSharedLoop(const Stmt &S, bool InNest) const {
    return S.K == Stmt::Loop && isAlike(S) && (InNest || anyStmt(S, IsNest));
  }

  bool isSharedValue(const Stmt &S) const {
    Variable *V = writtenVariable(S);
    return Declared.contains(V) && !Own.contains(V) && isAlike(S);
  }

  static unsigned depthOf(Statements Body) {
    unsigned Depth = 0;
    for (const Stmt &S : Body)
      for (const Block &Part : S.Bodies)
        Depth = std::max(Depth, depthOf(Part) + (S.K == Stmt::Loop));
    return Depth;
  }

  void findOwn(Statements Body, bool InNest, unsigned Depth) {
    SharedDepth = std::max(SharedDepth, Depth);
    for (const Stmt &S : Body)
      if (isSharedLoop(S, InNest)) {
        for (const Block &Part : S.Bodies)
          findOwn(Part, InNest || IsNest(S), Depth + 1);
      } else if (!isSharedValue(S)) {
        Own.set_union(declaredVariables(S));
        Own.set_union(assignedVariables(S));
        CopiedDepth = std::max(
            CopiedDepth, contains(S, Stmt::Loop) ? Depth + depthOf(S) : 0);
      }
  }

  Builder &B;
  function_ref<bool(const Stmt &)> IsNest;
  /// `Own` are those of which each iteration needs a copy.
  VariableSet Declared, Own;
  /// How deeply the loops nest that are shared, and those that are copied.
  unsigned SharedDepth = 0, CopiedDepth = 0;
};

} // namespace

Block *jamIterations(Builder &B, Stmt &Map, int64_t Count, bool IsOutermost,
                     const VariableSet &Addressed,
                     function_ref<bool(const Stmt &)> IsNest) {
  const Block &Body = Map.Bodies[0];
  if (sizeOf(Body) > MaxJammedSize || !anyStmt(Body, IsNest) ||
      anyExpr(Map, hasEffects) || anyStmt(Body, [](const Stmt &S) {
        return S.Simd || (S.Var && S.Var->Ty->Size > MaxJammedVariableBytes) ||
               !is_contained(
                   {Stmt::Declare, Stmt::Assign, Stmt::If, Stmt::Loop}, S.K);
      }))
    return nullptr;
  VariableSet Outside = assignedVariables(Body);
  Outside.set_subtract(declaredVariables(Body));
  Jammer Zipper(B, Map, Addressed, IsNest);
  if (!Outside.empty() || !Zipper.pays())
    return nullptr;

  B.Loc = Map.Loc;
  Variable *Index =
      std::exchange(Map.Var, B.variable(Map.Var->Name + "_group", Map.Var->Ty));
  const Expr *Step = B.integer(Index->Ty, Count),
             *Total = B.cast(Map.operand(0), Index->Ty);
  // The iterations may overwrite what the count was read from.
  bool IsRead = anyExpr(Total, [&](const Expr *E) {
    return E->K == Op::Deref || E->Object || Addressed.contains(E->Var);
  });
  Block Before = B.collect([&] {
    if (IsRead)
      Total = B.hold("count", Total);
    if (!IsOutermost)
      return;
    const Expr *Threads =
        B.intrinsic(Intrinsic::Parts, B.Types.i64(),
                    {B.i64(INT64_MAX), B.boolean(true), B.boolean(false)});
    Step = B.hold("together",
                  B.select(B.binary(Op::Ge, B.binary(Op::Div, Total, Step),
                                    B.cast(Threads, Step->Ty)),
                           Step, B.integer(Step->Ty, 1)));
  });
  Map.Operands[0] =
      divideUp(B, larger(B, B.cast(Total, B.Types.i64()), B.i64(0)),
               B.cast(Step, B.Types.i64()));
  Map.Bodies[0] = B.collect([&] {
    const Expr *First =
        B.hold("first", B.binary(Op::Mul, B.use(Map.Var), Step));
    Block Together = B.collect([&] {
      SmallVector<Substitution> Copies(Count);
      for (auto [K, With] : enumerate(Copies))
        With[Index] =
            B.hold(Index->Name,
                   B.binary(Op::Add, First,
                            B.integer(Index->Ty, static_cast<int64_t>(K))));
      Zipper.zip(Body, /*InNest=*/false, Copies);
    });
    B.Loc = Map.Loc;
    Variable *Left = B.variable(Index->Name, Index->Ty);
    const Expr *Own =
        B.hold("own", smaller(B, B.binary(Op::Sub, Total, First), Step));
    B.emitIf(B.binary(Op::Eq, Own, B.integer(Own->Ty, Count)),
             std::move(Together), B.collect([&] {
               B.emitCountedLoop(Left, First, B.binary(Op::Add, First, Own),
                                 B.integer(Index->Ty, 1),
                                 copyBlock(B, Body, {{Index, B.use(Left)}}));
             }));
  });
  if (Before.empty())
    return &Map.Bodies[0].back().Bodies[0];
  Before.push_back(std::move(Map));
  Map = {.K = Stmt::Scope, .Loc = B.Loc, .Bodies = {std::move(Before)}};
  return &Map.Bodies[0].back().Bodies[0].back().Bodies[0];
}

} // namespace offloadcc
