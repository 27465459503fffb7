#include "RetriedGroups.h"
#include "offloadcc/Analysis/CallGraph.h"

using namespace llvm;

namespace offloadcc {

bool mayStop(Statements Body) {
  return effectsWithCallees(Body).any(Effects::Stops) ||
         any_of(reachableFrom(Body),
                [](const Function *F) { return bool(F->OnHost); });
}

/// Whether running it twice would show.
static bool leavesTraces(Statements Body) {
  return effectsWithCallees(Body).any(Effects::Lasting & ~Effects::Stops);
}

/// How often an iteration may come to a check, counted up to two.
static unsigned checksIn(Statements Body, const FunctionSet &Stopping,
                         unsigned Depth = 0) {
  constexpr unsigned Several = 2, MaxDepth = 16;
  unsigned Count = Depth < MaxDepth ? 0 : Several;
  for (const Stmt &S : Body) {
    unsigned Own = S.K == Stmt::Fail;
    for (const Expr *Operand : S.Operands)
      forEachExpr(Operand, [&](const Expr *E) {
        if (Count + Own < Several && Stopping.contains(E->Callee))
          Own += checksIn(E->Callee->Body, Stopping, Depth + 1);
      });
    for (const Block &Inner : S.Bodies)
      if (Count + Own < Several)
        Own += checksIn(Inner, Stopping, Depth);
    Count += S.K == Stmt::Loop ? Several * Own : Own;
  }
  return std::min(Count, Several);
}

namespace {

/// Stores zero through `Retry` before the first store, print or other lasting
/// effect on each path, if a check may follow. The group cannot start again
/// then.
struct RetryMarker {
  /// Returns whether every path through Body has passed such a store.
  bool mark(Block &Body, Variable *Retry, bool StopsLater, unsigned Depth) {
    for (size_t I = 0; I < Body.size(); ++I) {
      Stmt &S = Body[I];
      if (!leavesTraces(S)) {
        HasEarlyCheck |= mayStop(S);
        continue;
      }
      bool Later = StopsLater || mayStop(Statements(Body).drop_front(I + 1));
      if (!Later && !mayStop(S))
        return false;
      if (markInside(S, Retry, Later, Depth))
        continue;
      Body.insert(Body.begin() + static_cast<ptrdiff_t>(I),
                  B.collect([&] {
                     B.assign(B.deref(B.use(Retry)), B.i64(0));
                   }).front());
      return true;
    }
    return false;
  }

  bool markInside(Stmt &S, Variable *Retry, bool StopsLater, unsigned Depth) {
    constexpr unsigned MaxDepth = 4;
    if ((S.K == Stmt::If || S.K == Stmt::Scope) && !S.Simd && mayStop(S) &&
        !leavesTraces(Stmt{.K = Stmt::Evaluate, .Operands = S.Operands})) {
      for (Block &Inner : S.Bodies)
        mark(Inner, Retry, StopsLater, Depth);
      return true;
    }
    const Expr *Call = S.K == Stmt::Evaluate ? S.operand(0) : nullptr;
    if (!Call || !Call->Callee || Call->Callee->OnHost || Depth == MaxDepth ||
        !mayStop(S) || contains(Call->Callee->Body, Stmt::Label) ||
        any_of(Call->Operands, hasEffects))
      return false;
    Function *Copy = copyFunction(B, *Call->Callee);
    Variable *Own = Copy->Parameters.emplace_back(B.M.addVariable(*Retry));
    mark(Copy->Body, Own, StopsLater, Depth + 1);
    SmallVector<const Expr *> Arguments =
        to_vector_of<const Expr *>(Call->Operands);
    Arguments.push_back(B.use(Retry));
    S.Operands[0] = B.call(Copy, Arguments);
    return true;
  }

  Builder &B;
  bool HasEarlyCheck = false;
};

} // namespace

Variable *prepareRetry(Builder &B, Block &Iteration) {
  if (contains(Iteration, Stmt::Label) ||
      checksIn(Iteration,
               functionsReaching(reachableFrom(Iteration), Stmt::Fail)) < 2)
    return nullptr;
  Variable *Retry = B.variable("retry", B.Types.pointer(B.Types.i64()));
  Block Marked = Iteration;
  RetryMarker Marker{B};
  Marker.mark(Marked, Retry, /*StopsLater=*/false, 0);
  if (!Marker.HasEarlyCheck)
    return nullptr;
  Iteration = std::move(Marked);
  return Retry;
}

const Expr *retryPlace(Builder &B) {
  return B.intrinsic(Intrinsic::Declared, B.Types.pointer(B.Types.i64()), {},
                     "retry_place");
}

void emitWithRetry(Builder &B, const LanePlan &P, Block Groups,
                   const Expr *Next, Variable *Retry) {
  const Expr *Place = B.deref(B.use(Retry));
  auto RunsGroup = [&](const Expr *E) {
    return E->Callee && is_contained({P.Wide.Code, P.Narrow.Code}, E->Callee);
  };
  expand(B, Groups, [&](Stmt S) {
    if (any_of(S.Operands,
               [&](const Expr *E) { return anyExpr(E, RunsGroup); }))
      B.assign(Place, B.binary(Op::Add, Next, B.i64(1)));
    B.emit(std::move(S));
  });
  B.emitIf(
      B.intrinsic(Intrinsic::Declared, B.Types.boolType(), {}, "retries"),
      B.collect([&] { B.assign(Next, B.binary(Op::Sub, Place, B.i64(1))); }),
      std::move(Groups));
  B.assign(Place, B.i64(0));
}

} // namespace offloadcc
