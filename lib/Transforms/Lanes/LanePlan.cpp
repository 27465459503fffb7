#include "LanePlan.h"
#include "../Maps/Nests.h"
#include "offloadcc/Analysis/CallGraph.h"

using namespace llvm;

namespace offloadcc {

const Expr *LanePlan::call(Builder &B, Function *Callee, const Expr *Next,
                           const Expr *Last) const {
  SmallVector<const Expr *> Arguments =
      Sums ? Sums->arguments(Scalar,
                             Races && Callee != Wide.Code ? Wide.Lanes : 1)
           : to_vector_of<const Expr *>(Scalar->Operands);
  if (Last)
    Arguments.push_back(Last);
  const Expr *Index = Scalar->operand(0);
  return rewrite(B, B.call(Callee, Arguments), [&](const Expr *E) {
    return E->Var == Index->Var ? B.cast(Next, Index->Ty) : E;
  });
}

static const Expr *distance(Builder &B, const Expr *Next, const Expr *End) {
  return B.binary(Op::Sub, B.cast(End, B.Types.u64()),
                  B.cast(B.cast(Next, End->Ty), B.Types.u64()));
}

const Expr *LanePlan::fits(Builder &B, const Widener::Group &G,
                           const Expr *Next, const Expr *End,
                           bool Inclusive) const {
  // With one test, the C compiler can count the groups.
  if (IsMap)
    return B.binary(Op::Le, Next, B.binary(Op::Sub, End, B.i64(G.Fewest)));
  return B.binary(Op::LogicalAnd, B.binary(Op::Lt, B.cast(Next, End->Ty), End),
                  B.binary(Op::Ge, distance(B, Next, End),
                           B.integer(B.Types.u64(), G.Fewest - Inclusive)));
}

const Expr *LanePlan::hasGroup(Builder &B, const Expr *Next, const Expr *End,
                               bool Inclusive) const {
  return fits(B, Narrow.Code ? Narrow : Wide, Next, End, Inclusive);
}

void LanePlan::emitGroups(Builder &B, const Expr *Next, const Expr *End,
                          bool Inclusive, const Expr *Streams) const {
  if (Wide.StreamedBytes != 0 && !Streams)
    Streams = B.boolean(false);
  B.evaluate(B.intrinsic(Intrinsic::AlignStack, B.Types.voidType()));
  auto Fits = [&](const Widener::Group &G) {
    return fits(B, G, Next, End, Inclusive);
  };
  auto RunWide = [&] {
    const Expr *Call = call(B, Wide.Code, Next, Streams);
    B.emitLoop(Fits(Wide), B.collect([&] {
      Wide.MayDecline ? B.breakUnless(Call) : B.evaluate(Call);
    }),
               B.collect([&] {
                 B.assign(Next, B.binary(Op::Add, Next,
                                         B.integer(Next->Ty, Wide.Lanes)));
               }));
  };
  auto OneNarrow = [&] {
    const Expr *Count = B.i64(Narrow.Lanes);
    if (Narrow.IsPartial) {
      const Expr *Left = B.binary(Op::Add, distance(B, Next, End),
                                  B.integer(B.Types.u64(), Inclusive));
      Count = B.hold("count", B.cast(smaller(B, Left, B.cast(Count, Left->Ty)),
                                     Count->Ty));
    }
    B.evaluate(call(B, Narrow.Code, Next, Narrow.IsPartial ? Count : nullptr));
    B.assign(Next, B.binary(Op::Add, Next, B.cast(Count, Next->Ty)));
  };
  if (!Wide.MayDecline) {
    RunWide();
    if (Narrow.Code)
      B.emitLoop(Fits(Narrow), B.collect(OneNarrow));
    return;
  }
  B.emitLoop(Fits(Narrow), B.collect([&] {
    RunWide();
    B.emitCountedLoop(0, Wide.Lanes / Narrow.Lanes, [&](const Expr *) {
      B.breakUnless(Fits(Narrow));
      OneNarrow();
    });
  }));
}

static bool guardsSlowMath(const Function *F) {
  return anyStmt(F->Body, [](const Stmt &S) {
    return S.K == Stmt::If && anyExpr(S, [](const Expr *E) {
             return E->K == Op::Math && (flagsOf(E->Math) & InLibmvec);
           });
  });
}

void LanePlan::emitRest(Builder &B, Stmt Loop) const {
  // The C compiler's own lanes would make such a call whatever its condition.
  if (!Wide.Code && any_of(reachableFunctions(Scalar->Callee), guardsSlowMath))
    return emitHinted(B, std::move(Loop), "vectorize(disable)");
  if (!Wide.Code || Races) {
    B.emit(std::move(Loop));
    return;
  }
  // It is too short to pay for the tests that these would put before it.
  emitHinted(B, std::move(Loop),
             "vectorize(disable) interleave(disable) unroll(disable)");
}

} // namespace offloadcc
