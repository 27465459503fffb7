#include "LanePlan.h"

using namespace llvm;

namespace offloadcc {

void emitHinted(Builder &B, Stmt Loop, StringRef Options) {
  Stmt &Hint = B.emit(Stmt::Directive);
  Hint.Text = ("clang loop " + Options).str();
  Hint.Bodies.push_back({std::move(Loop)});
}

const Expr *LanePlan::call(Builder &B, Function *Callee, const Expr *Next,
                           const Expr *Streams) const {
  SmallVector<const Expr *> Arguments =
      Sums ? Sums->arguments(Scalar)
           : to_vector_of<const Expr *>(Scalar->Operands);
  if (Streams)
    Arguments.push_back(Streams);
  const Expr *Index = Scalar->operand(0);
  return rewrite(B, B.call(Callee, Arguments), [&](const Expr *E) {
    return E->Var == Index->Var ? B.cast(Next, Index->Ty) : E;
  });
}

static const Expr *fits(Builder &B, const Widener::Group &G, const Expr *Next,
                        const Expr *End, bool Inclusive) {
  const Type *Distance = B.Types.u64();
  const Expr *From = B.cast(Next, End->Ty);
  const Expr *Left =
      B.binary(Op::Sub, B.cast(End, Distance), B.cast(From, Distance));
  return B.binary(
      Op::LogicalAnd, B.binary(Op::Lt, From, End),
      B.binary(Op::Ge, Left, B.integer(Distance, G.Lanes - Inclusive)));
}

const Expr *LanePlan::hasGroup(Builder &B, const Expr *Next, const Expr *End,
                               bool Inclusive) const {
  return fits(B, Narrow.Code ? Narrow : Wide, Next, End, Inclusive);
}

void LanePlan::emitGroups(Builder &B, const Expr *Next, const Expr *End,
                          bool Inclusive, const Expr *Streams) const {
  B.evaluate(B.intrinsic(Intrinsic::AlignStack, B.Types.voidType()));
  auto Fits = [&](const Widener::Group &G) {
    return fits(B, G, Next, End, Inclusive);
  };
  auto Advance = [&](const Widener::Group &G) {
    B.assign(Next, B.binary(Op::Add, Next, B.integer(Next->Ty, G.Lanes)));
  };
  auto Run = [&](const Widener::Group &G, const Expr *Goes, const Expr *Call) {
    B.emitLoop(Goes, B.collect([&] {
      G.MayDecline ? B.breakUnless(Call) : B.evaluate(Call);
    }),
               B.collect([&] { Advance(G); }));
  };
  auto RunWide = [&] {
    Run(Wide, Fits(Wide), call(B, Wide.Code, Next, Streams));
  };
  if (!Wide.MayDecline) {
    RunWide();
    if (Narrow.Code)
      Run(Narrow, Fits(Narrow), call(B, Narrow.Code, Next));
    return;
  }
  B.emitLoop(Fits(Narrow), B.collect([&] {
    RunWide();
    B.emitCountedLoop(0, Wide.Lanes / Narrow.Lanes, [&](const Expr *) {
      B.breakUnless(Fits(Narrow));
      B.evaluate(call(B, Narrow.Code, Next));
      Advance(Narrow);
    });
  }));
}

void LanePlan::emitRest(Builder &B, Stmt Loop) const {
  if (!Wide.Code) {
    B.emit(std::move(Loop));
    return;
  }
  // It is too short to pay for the tests that these would put before it.
  emitHinted(B, std::move(Loop),
             "vectorize(disable) interleave(disable) unroll(disable)");
}

} // namespace offloadcc
