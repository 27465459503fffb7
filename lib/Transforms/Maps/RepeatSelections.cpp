// A NaN can make a selection depend on the order of its candidates in a way
// that partial results cannot hold. Such a map does nothing but reduce, so it
// can run again.

#include "../Sharing/Folds.h"
#include "../Sharing/Reads.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/IR/Reachable.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {

/// The clauses of the selections that may be upset.
static Block fragileClauses(Statements Body) {
  Block Found;
  bool IsFragile = false;
  for (const Stmt &S : Body) {
    if (!S.Reduces.continuesSelection())
      IsFragile = mayBeUpset(S);
    if (IsFragile && (&S == &Body.back() || !isLookedUp(S, *std::next(&S))))
      Found.push_back(S);
  }
  return Found;
}

/// A copy starts as its object, so storing it back gives the sequential result.
static void emitSelectionsInOrder(Builder &B, const Stmt &Map) {
  Block Again = copyBlock(B, Map, Substitution());
  Block &Body = nestOf(Again.front()).back()->Bodies[0];
  Block Stores = B.collect([&] {
    for (const Stmt &S : fragileClauses(Body))
      assignIfReadable(B, S.target(), S.operand(1));
  });
  erase_if(Body, [](const Stmt &S) { return S.has(NodeInfo::Clause); });
  append_range(Body, Stores);
  serialise(B, Again);
  B.emit(std::move(Again));
}

static void emitWithRepeat(Builder &B, Stmt Map) {
  if (!Map.operand(0)->isLiteral())
    Map.Operands[0] = B.hold("count", Map.operand(0));
  Block &Body = nestOf(Map).back()->Bodies[0];
  Block Repeat;
  for (const Stmt &S : fragileClauses(Body)) {
    const Expr *Before = B.hold("before", B.zero(S.target()->Ty));
    assignIfReadable(B, Before, S.target());
    append_range(Repeat,
                 B.collect([&] { assignIfReadable(B, S.target(), Before); }));
  }
  append_range(Repeat, B.collect([&] { emitSelectionsInOrder(B, Map); }));

  const Expr *Upset = B.hold("upset", B.boolean(false)), *Any = nullptr;
  for (Stmt &S : make_filter_range(Body, mayBeUpset)) {
    const Expr *One = S.Operands.pop_back_val();
    Any = Any ? B.binary(Op::LogicalOr, Any, One) : One;
  }
  // This costs nothing until it happens, unlike a reduction.
  Body.push_back({.K = Stmt::LastValue,
                  .Loc = Map.Loc,
                  .Operands = {Upset, B.boolean(true), Any}});
  B.emit(std::move(Map));
  B.emitIf(Upset, std::move(Repeat));
}

void repeatSelections(Module &M) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    replaceMaps(B, *F, [&](Stmt Map) {
      if (anyStmt(Map, mayBeUpset))
        B.emitScope(B.collect([&] { emitWithRepeat(B, std::move(Map)); }));
      else
        B.emit(std::move(Map));
    });
}

} // namespace offloadcc
