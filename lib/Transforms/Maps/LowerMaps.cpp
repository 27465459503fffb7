// Which iterations a partial result holds, and the shape of the tree over them,
// depend on the count and on the size of a group alone. So a device gives the
// same result on every run.

#include "Groups.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/IR/Schedule.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// For threads that are in no group. One group merges all partial results.
constexpr uint64_t MaxSingleThreads = 1 << 17, MaxPartials = 1 << 15;
constexpr uint64_t MaxPartialBytes = 2 << 20;
/// Without groups, this many neighbouring threads take neighbouring iterations.
/// That suits a GPU's warps and a CPU's caches alike.
constexpr int64_t Neighbours = 32;

/// Whether a group can collect updates for the iterations of its stretch.
bool cachesUpdates(Statements Body) {
  auto Defers = [](Statements Code) { return anyExpr(Code, isCachedUpdate); };
  return Defers(Body) || any_of(reachableFrom(Body), [&](const Function *F) {
           return Defers(F->Body);
         });
}

/// Each group can make its own atomic additions.
bool needsTree(Statements Body) {
  return any_of(Body, [](const Stmt &S) {
    return S.has(NodeInfo::Clause) && !S.Reduces.Deferred;
  });
}

int64_t wantedGroup(const Stmt &Map, bool Folds, const GroupSizes &Sizes,
                    bool Standalone) {
  const Block &Body = Map.Bodies[0];
  // Another launcher chooses its own groups, and the pool bounds the threads.
  if (!(Folds || cachesUpdates(Body)) || usesHeap(Body) ||
      (Standalone && !needsTree(Body)))
    return 1;
  int64_t Scheduled = scheduled(Map, "group_size");
  return Scheduled ? std::min(Scheduled, Sizes.Largest) : Sizes.Largest;
}

/// How many iterations a member takes at least. Brief ones are too few to pay
/// for a cache otherwise.
int64_t leastIterations(Statements Body) {
  return cachesUpdates(Body) && !contains(Body, Stmt::Loop) &&
                 none_of(reachableFrom(Body),
                         [](const Function *F) {
                           return contains(F->Body, Stmt::Loop);
                         })
             ? 8
             : 1;
}

class MapLowering {
public:
  MapLowering(Builder &B, const Function &In, ArrayRef<Stmt *> Levels,
              const GroupSizes &Sizes, bool Standalone)
      : B(B), In(In), Inner(*Levels.back()), Sizes(Sizes), Nest(B, Levels),
        Body(Inner.Bodies[0]), Parts(B, Body, /*LastIsKnown=*/true),
        Total(Nest.total(B)),
        One(Parts.empty() ? nullptr : Parts.type(In.Name + "_partial")),
        NeedsTree(One && needsTree(Body)),
        Threads(B, Sizes, wantedGroup(Inner, One != nullptr, Sizes, Standalone),
                One) {
    if (!Standalone)
      Nest.holdReciprocals(B);
  }

  void emit() {
    if (Parts.empty() && Threads.Size == 1)
      return Threads.emitMap(Inner.Text, "position", Total,
                             [&](const Expr *At) { iteration(At, {}); });
    // Threads that take turns cannot tell which values came after a NaN. If
    // iterations do nothing but reduce, a group's stretch can then run again in
    // order. Otherwise each thread needs a piece of its own.
    Repeats = Parts.isOrdered() && Threads.Size > 1 &&
              none_of(Body, [](const Stmt &S) {
                return !S.has(NodeInfo::Clause) &&
                       effectsWithCallees(S).any(Effects::Lasting);
              });
    uint64_t Room = Threads.Size > 1 ? MaxGroups : MaxSingleThreads;
    if (NeedsTree) {
      Room =
          std::min({Room, MaxPartials, bit_floor(MaxPartialBytes / One->Size)});
      All = B.use(
          B.variable("partials", Parts.type(In.Name + "_partials", Room)));
      B.declare(All->Var);
    }
    // A stretch of iterations goes to a group, or to some neighbours.
    int64_t Width = Threads.Size > 1 ? Threads.Size : Neighbours,
            Most = static_cast<int64_t>(Room);
    Length = B.hold("stretch", Threads.Size > 1
                                   ? stretchFor(B, Total, Most,
                                                Width * leastIterations(Body))
                                   : stretchFor(B, Total, Most / Width, Width));
    const Expr *Count = divideUp(B, Total, Length);
    Count = Threads.Size > 1
                ? B.hold("groups", Count)
                : B.hold("threads", B.binary(Op::Mul, Count, B.i64(Width)));
    Threads.emitMap(Inner.Text, Threads.Size > 1 ? "group" : "thread", Count,
                    [&](const Expr *Which) { accumulate(Which); });
    if (NeedsTree)
      mergeAll(Count);
  }

private:
  void iteration(const Expr *Position, const Partials::Slots &Into) {
    Nest.declareAllIndices(B, Position);
    Block Copy = Body;
    Parts.lowerClauses(Copy, Into, Position,
                       B.binary(Op::Sub, Total, B.i64(1)));
    B.emit(std::move(Copy));
  }

  void runStretch(const Expr *Which, const Expr *Member, const Expr *Members,
                  const Partials::Slots &Into) {
    emitSharedStretch(B, In, Which, Length, Total, Member, Members,
                      /*InTurns=*/!Parts.isOrdered() || Repeats,
                      [&](const Expr *Position) { iteration(Position, Into); });
  }

  void accumulate(const Expr *Which) {
    Partials::Slots Own = One ? Parts.declare(One) : Partials::Slots();
    if (Threads.Size > 1)
      runStretch(Which, Threads.member(), Threads.members(), Own);
    else
      runStretch(B.binary(Op::Div, Which, B.i64(Neighbours)),
                 B.binary(Op::Rem, Which, B.i64(Neighbours)), B.i64(Neighbours),
                 Own);
    if (!One)
      return;
    Threads.merge(Parts, Own);
    B.emitIf(Threads.isFirst(), B.collect([&] {
      if (Repeats)
        B.emitIf(Parts.hasRestarted(Own), B.collect([&] {
          Parts.reset(Own);
          runStretch(Which, B.i64(0), B.i64(1), Own);
        }));
      NeedsTree ? Parts.copy(Parts.slots(All, Which), Own) : Parts.finish(Own);
    }));
  }

  Partials::Slots gather(const Expr *First, const Expr *End) {
    Partials::Slots Own = Parts.declare(One);
    Variable *K = B.variable("k", B.Types.i64());
    B.emitCountedLoop(K, First, End, B.i64(1), B.collect([&] {
      Parts.merge(Own, Parts.slots(All, B.use(K)));
    }));
    return Own;
  }

  /// One group merges the partial results. The objects change in serial code,
  /// which then joins its launch.
  void mergeAll(const Expr *Count) {
    Group Last(B, Sizes, Sizes.Largest, One);
    if (Last.Size == 1)
      return B.emitScope(
          B.collect([&] { Parts.finish(gather(B.i64(0), Count)); }));
    Partials::Slots Whole = Parts.slots(All, B.i64(0));
    Last.emitAlone([&] {
      auto [First, End] = Last.pieceOf(Count);
      Partials::Slots Own = gather(First, End);
      Last.merge(Parts, Own);
      B.emitIf(Last.isFirst(), B.collect([&] { Parts.copy(Whole, Own); }));
    });
    B.emitScope(B.collect([&] { Parts.finish(Whole); }));
  }

  Builder &B;
  const Function &In;
  const Stmt &Inner;
  const GroupSizes &Sizes;
  Rows Nest;
  Block Body;
  Partials Parts;
  const Expr *Total, *Length = nullptr, *All = nullptr;
  const Type *One;
  bool NeedsTree, Repeats = false;
  Group Threads;
};

} // namespace

void lowerMaps(Module &M, const GroupSizes &Sizes, bool Standalone,
               Report &Out) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    replaceMaps(B, *F, [&](Stmt Map) {
      if (Map.Runs == Verdict::InOrder || groupSizeOf(Map) > 1)
        return (void)B.emit(std::move(Map));
      SmallVector<Stmt *> Levels = nestOf(Map);
      // Every thread of an exported kernel repeats what precedes its map.
      while (Standalone && Levels.size() > 1 &&
             anyExpr(Levels.back()->operand(0), [](const Expr *E) {
               return E->K == Op::Deref || E->Callee;
             }))
        Levels.pop_back();
      remarkOnInnerMaps(Levels.back()->Bodies[0], Out.Others);
      serialise(B, Levels.back()->Bodies[0]);
      if (Levels.size() == 1 && !hasClauses(Map) &&
          (isSingle(Map) ||
           wantedGroup(Map, /*Folds=*/false, Sizes, Standalone) == 1))
        return (void)B.emit(std::move(Map));
      B.emitScope(B.collect(
          [&] { MapLowering(B, *F, Levels, Sizes, Standalone).emit(); }));
    });
}

} // namespace offloadcc
