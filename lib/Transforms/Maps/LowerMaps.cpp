// Which iterations a partial result holds, and the shape of the tree over them,
// depend on the count alone. So a result is the same on every run.

#include "../Sharing/Partials.h"
#include "Iterations.h"
#include "Nests.h"
#include "offloadcc/Transforms/Passes.h"

using namespace llvm;

namespace offloadcc {
namespace {

/// Enough threads to keep the memory of a large GPU busy.
constexpr int64_t MaxPartials = 1 << 17;
constexpr int64_t MaxPartialBytes = 2 << 20;
/// This many neighbouring threads take neighbouring iterations, and together a
/// contiguous stretch. That suits a GPU's warps and a CPU's caches alike.
constexpr int64_t Warp = 32;
/// How many partial results one thread merges in each step of the tree.
constexpr int64_t FanIn = 64;

class MapLowering {
public:
  MapLowering(Builder &B, const Function &In, ArrayRef<Stmt *> Levels)
      : B(B), In(In), Inner(*Levels.back()), Nest(B, Levels),
        Body(Inner.Bodies[0]), Parts(B, Body, /*LastIsKnown=*/true),
        Total(Nest.isNested()
                  ? B.hold("total", B.binary(Op::Mul, Nest.Count, Nest.Length))
                  : Nest.Length) {}

  void emit() {
    if (Parts.empty())
      return emitMap("position", Total,
                     [&](const Expr *Position) { iteration(Position, {}); });
    Repeats = Parts.isOrdered() && none_of(Body, [](const Stmt &S) {
                return !S.has(NodeInfo::Clause) &&
                       effectsWithCallees(S).any(Effects::Lasting);
              });
    One = Parts.type(In.Name + "_partial");
    Room = static_cast<int64_t>(std::min<uint64_t>(
        MaxPartials, bit_floor(MaxPartialBytes / One->Size)));
    if (int64_t Known = Total->asInt().value_or(Room); Known < Room)
      Room = std::max<int64_t>(1, divideCeilSigned(Known, Warp)) * Warp;
    // Each thread can add its own sum of atomic additions.
    bool NeedsTree = any_of(Body, [](const Stmt &S) {
      return S.has(NodeInfo::Clause) && !S.Reduces.Deferred;
    });
    if (NeedsTree) {
      All = B.use(
          B.variable("partials", Parts.type(In.Name + "_partials", Room)));
      B.declare(All->Var);
    }

    // Without a fixed count, the steps of the tree are launched for the most
    // that there can be, so that the host need not ask the device.
    const Expr *Live = B.hold(
        "threads",
        smaller(B,
                B.binary(Op::Mul, divideUp(B, Total, B.i64(Warp)), B.i64(Warp)),
                B.i64(Room)));
    emitMap("thread", Live, [&](const Expr *Thread) {
      Partials::Slots Own = Parts.declare(One);
      stretch(Thread, Parts.isOrdered() && !Repeats ? 1 : Warp, /*Alone=*/false,
              Own);
      NeedsTree ? Parts.copy(Parts.slots(All, Thread), Own) : Parts.finish(Own);
    });
    if (!NeedsTree)
      return;
    int64_t Step = 1;
    for (int64_t Width = Room; Width > FanIn || (Repeats && Step == 1);) {
      int64_t Merged = Repeats && Step == 1 ? Warp : FanIn;
      int64_t Next = divideCeilSigned(Width, Merged);
      emitMap("node", B.i64(Next), [&](const Expr *Node) {
        if (Parts.isOrdered())
          return mergeNeighbours(Node, Live, Step, Merged);
        Partials::Slots Own =
            gather(Node, smaller(B, Live, B.i64(Width)), Next);
        Parts.copy(Parts.slots(All, Node), Own);
      });
      Width = Next;
      if (Parts.isOrdered())
        Step *= Merged;
      else
        Live = B.i64(Width);
    }
    B.emitScope(B.collect([&] { Parts.finish(gather(B.i64(0), Live, Step)); }));
  }

private:
  void emitMap(StringRef Name, const Expr *Count,
               function_ref<void(const Expr *)> F) {
    Variable *Index = B.variable(Name, B.Types.i64());
    Block Each = B.collect([&] { F(B.use(Index)); });
    Stmt &Map = B.emit(Stmt::Map, Count);
    Map.Var = Index;
    Map.Text = Inner.Text;
    Map.Runs = Verdict::Parallel;
    Map.Bodies.push_back(std::move(Each));
  }

  void iteration(const Expr *Position, const Partials::Slots &Into) {
    const Expr *Column = Position;
    if (Nest.isNested()) {
      const Expr *Length = Nest.Length->asInt() == 0 ? B.i64(1) : Nest.Length;
      Nest.declareIndices(B, B.binary(Op::Div, Position, Length));
      Column = B.binary(Op::Rem, Position, Length);
    }
    B.declare(Inner.Var, B.cast(Column, Inner.Var->Ty));
    Block Copy = Body;
    Parts.lowerClauses(Copy, Into, Position,
                       B.binary(Op::Sub, Total, B.i64(1)));
    B.emit(std::move(Copy));
  }

  /// This many threads take `Turns` in a contiguous stretch, unless the first
  /// runs it `Alone`.
  void stretch(const Expr *Thread, int64_t Turns, bool Alone,
               const Partials::Slots &Into) {
    const Expr *Length =
        B.hold("stretch", B.binary(Op::Mul, divideUp(B, Total, B.i64(Room)),
                                   B.i64(Turns)));
    const Expr *Start = B.hold(
        "start",
        B.binary(Op::Mul, B.binary(Op::Div, Thread, B.i64(Turns)), Length));
    const Expr *End =
        B.hold("end", smaller(B, B.binary(Op::Add, Start, Length), Total));
    Variable *Position = B.variable("position", B.Types.i64());
    B.emitCountedLoop(
        Position,
        B.binary(Op::Add, Start, B.binary(Op::Rem, Thread, B.i64(Turns))), End,
        B.i64(Alone ? 1 : Turns),
        B.collect([&] { iteration(B.use(Position), Into); }));
  }

  Partials::Slots gather(const Expr *First, const Expr *End, int64_t Step) {
    Partials::Slots Own = Parts.declare(One);
    Variable *K = B.variable("k", B.Types.i64());
    B.emitCountedLoop(K, First, End, B.i64(Step), B.collect([&] {
      Parts.merge(Own, Parts.slots(All, B.use(K)));
    }));
    return Own;
  }

  /// The partial results that are left lie `Step` apart, in their order.
  void mergeNeighbours(const Expr *Node, const Expr *Live, int64_t Step,
                       int64_t Count) {
    const Expr *Span = B.i64(Step * Count);
    const Expr *First = B.hold("first", B.binary(Op::Mul, Node, Span));
    Partials::Slots Own =
        gather(First, smaller(B, Live, B.binary(Op::Add, First, Span)), Step);
    if (Repeats && Step == 1)
      B.emitIf(Parts.hasRestarted(Own), copyBlock(B, B.collect([&] {
                 Parts.reset(Own);
                 stretch(First, Warp, /*Alone=*/true, Own);
               }),
                                                  Substitution()));
    Parts.copy(Parts.slots(All, First), Own);
  }

  Builder &B;
  const Function &In;
  const Stmt &Inner;
  Rows Nest;
  Block Body;
  Partials Parts;
  const Expr *Total, *All = nullptr;
  const Type *One = nullptr;
  int64_t Room = 0;
  /// Threads that take turns cannot tell which values came after a NaN. If
  /// iterations do nothing but reduce, a warp's stretch can then run again in
  /// order. Otherwise each thread needs a stretch of its own.
  bool Repeats = false;
};

} // namespace

void lowerMaps(Module &M, bool Standalone, Report &Out) {
  Builder B(M);
  for (Function *F : reachableFunctions(M.Roots))
    replaceMaps(B, *F, [&](Stmt Map) {
      if (Map.Runs == Verdict::InOrder)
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
      if (Levels.size() == 1 && !hasClauses(Map))
        B.emit(std::move(Map));
      else
        B.emitScope(B.collect([&] { MapLowering(B, *F, Levels).emit(); }));
    });
}

} // namespace offloadcc
