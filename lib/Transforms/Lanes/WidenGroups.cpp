// What only the function of a whole iteration can do: decline a group, and
// write past the caches.

#include "Widener.h"
#include "offloadcc/Analysis/CountedLoop.h"

using namespace llvm;

namespace offloadcc {

/// A CPU has few buffers in which to gather whole lines.
constexpr size_t MaxStreams = 4;
constexpr uint64_t CacheLine = 64;
/// A loop this short is likely to visit neighbours.
constexpr int64_t MaxNeighbourDistance = 16;

bool Widener::cannotBeRepeated(Statements Body) const {
  return anyStmt(Body,
                 [&](const Stmt &S) {
                   return S.K == Stmt::Assign && !holderOf(S.operand(0)) &&
                          !Facts.isByField(S.operand(0));
                 }) ||
         anyExpr(Body, needsSequence);
}

bool Widener::isShort(const Stmt &Loop) {
  std::optional<CountedLoop> Counted = asCountedLoop(Loop);
  std::optional<int64_t> End =
      Counted ? Counted->bound()->asInt() : std::nullopt;
  return End && *End <= MaxNeighbourDistance && *End >= -MaxNeighbourDistance;
}

const Expr *Widener::requireRegular(const Progression &P, const Expr *Of) {
  if (!Of->isPlace() || P.Stride == 0 ||
      std::cmp_equal(std::abs(P.Stride), Of->Ty->Size))
    Forms.Regular.insert(Of);
  if (!P.Holds)
    return B.boolean(true);
  if (!Now->MayDecline)
    return B.intrinsic(Intrinsic::Likely, Types.boolType(), P.Holds);
  declineUnless(P.Holds);
  return B.boolean(true);
}

void Widener::declineUnless(const Expr *Holds) {
  Now->Declines = true;
  B.emitIf(B.negation(B.intrinsic(Intrinsic::Likely, Holds->Ty, Holds)),
           B.collect([&] { B.emit(Stmt::Return, B.boolean(false)); }));
}

/// The places that every iteration writes, side by side, and none reads.
static SmallVector<const Expr *> streamsOf(const ShapeFacts &Facts,
                                           const Function &F, unsigned Lanes) {
  if (contains(F.Body, Stmt::Loop) || contains(F.Body, Stmt::Return) ||
      anyExpr(F.Body, [](const Expr *E) { return E->isCall(); }))
    return {};
  DenseMap<const Variable *, unsigned> Uses;
  forEachExpr(F.Body, [&](const Expr *E) { ++Uses[E->Var]; });
  SmallVector<const Expr *> Places;
  for (const Stmt &S : F.Body) {
    const Expr *Place = S.K == Stmt::Assign ? S.operand(0) : nullptr;
    if (!Place || Place->K != Op::Deref || Place->Ty->isAggregate() ||
        Place->operand(0)->K != Op::Offset)
      continue;
    const Variable *Array = Place->operand(0)->operand(0)->Var;
    if (is_contained(F.Parameters, Array) && Uses[Array] == 1 &&
        std::cmp_equal(Facts.addressShape(Place).Stride, Place->Ty->Size) &&
        Place->Ty->Size * Lanes >= CacheLine)
      Places.push_back(Place);
  }
  return Places.size() <= MaxStreams ? Places : SmallVector<const Expr *>();
}

Widener::Group Widener::group(const Function *Shaped, Role As) {
  State Own;
  Group G{.Lanes = Lanes, .Fewest = Lanes, .IsPartial = As == Role::Partial};
  if (As == Role::Leads) {
    Own.MayDecline = true;
    Own.Streamed = streamsOf(Facts, *Shaped, Lanes);
    for (const Expr *Place : Own.Streamed)
      G.StreamedBytes += Place->Ty->Size;
    Own.Streams = B.variable("streams", Types.boolType());
  }
  G.Code = declareFunction(*Shaped, G.IsPartial);
  define(*G.Code, *Shaped, G.IsPartial, Own);
  if (G.IsPartial) {
    Variable *Count = B.variable("count", Types.i64());
    Variable *Active = std::exchange(G.Code->Parameters.back(), Count);
    Block Start = B.collect([&] {
      B.declare(Active, typed(Intrinsic::FirstLanes, MaskType, B.use(Count)));
    });
    G.Code->Body.insert(G.Code->Body.begin(), std::move(Start.front()));
  }
  if (G.StreamedBytes != 0)
    G.Code->Parameters.push_back(Own.Streams);
  G.Code->AlwaysInline = true;
  G.MayDecline = Own.Declines;
  if (G.MayDecline) {
    G.Code->Result = Types.boolType();
    G.Code->Body.push_back({.K = Stmt::Return, .Loc = Shaped->Loc});
    updateEachStmt(G.Code->Body, [&](Stmt &S) {
      if (S.K == Stmt::Return && S.Operands.empty())
        S.Operands = {B.boolean(true)};
    });
  }
  return G;
}

} // namespace offloadcc
