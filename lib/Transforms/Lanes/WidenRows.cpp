// A loop that walks along rows first runs in strips of a few passes. Each strip
// works on a tile of every row, which is transposed as a whole. Meanwhile its
// accumulators stay in registers.

#include "../Maps/Nests.h"
#include "../Qualifiers/ShapeRules.h"
#include "RowWalks.h"
#include "Widener.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace offloadcc {

constexpr int64_t StripPasses = 4, SquareBytes = 16;

/// The passes that every active lane has before it.
const Expr *Widener::commonPasses(const CountedLoop &Loop) {
  const Expr *Bound = Loop.bound(), *End = nullptr;
  if (Bound->Ty->Lanes.isUniform()) {
    End = value(Bound);
  } else {
    const Type *T = Bound->Ty->Plain;
    const Expr *Most = B.integer(T, APSInt::getMaxValue(T->Bits, !T->Signed));
    End = B.intrinsic(Intrinsic::Least, T,
                      blend(mask(), lanes(Bound), splat(Most, vectorOf(T))));
  }
  End = B.share("end", End);
  const Expr *Index = B.cast(value(B.use(Loop.Index)), End->Ty);
  const Expr *Left =
      B.binary(Op::Sub, B.cast(End, Types.u64()), B.cast(Index, Types.u64()));
  return B.hold("passes",
                B.select(B.binary(Op::Lt, Index, End),
                         B.binary(Op::Add, Left, word(Loop.Test->K == Op::Le)),
                         word(0)));
}

Block Widener::onePass(const RowWalk &Walk) {
  return B.collect([&] {
    for (const Block &Part : Walk.Plain.Bodies)
      B.emit(within({Frame::Pass, mask()}, Part));
  });
}

void Widener::strips(const RowWalk &Walk, Builder::Exprs Firsts,
                     const Expr *Passes) {
  const Expr *Done = B.hold("done", word(0));
  const Expr *Start = nullptr;
  SmallVector<const Expr *> Tiles;
  // F gets where a square lies in each lane, and its vectors in the tile.
  auto ForEachSquare = [&](size_t I, auto F) {
    auto Size = static_cast<int64_t>(Walk.Streams[I].Place->Ty->Size);
    for (int64_t Pass = 0; Pass < StripPasses; Pass += SquareBytes / Size) {
      SmallVector<const Expr *> Vectors;
      for (int64_t K = 0; K < SquareBytes / Size; ++K)
        Vectors.push_back(B.member(Tiles[I], Pass + K));
      F(SmallVector<const Expr *>{B.binary(Op::Mul,
                                           B.binary(Op::Add, Start, word(Pass)),
                                           word(Size)),
                                  B.i64(1), Firsts[I]},
        Vectors);
    }
  };
  Block Strip = B.collect([&] {
    // The last strip may overlap the one before, and skips what that has done.
    Start =
        B.hold("start",
               smaller(B, Done, B.binary(Op::Sub, Passes, word(StripPasses))));
    const Expr *Skipped =
        B.hold("skipped", B.cast(B.binary(Op::Sub, Done, Start), Types.i64()));
    for (auto [I, S] : enumerate(Walk.Streams)) {
      const Type *Tile =
          S.IsRow ? Types.array(vectorOf(S.Place->Ty), StripPasses) : nullptr;
      Tiles.push_back(Tile ? B.hold("tile", B.zero(Tile)) : nullptr);
      if (S.IsRow)
        B.emitIf(
            S.IsRead ? B.boolean(true) : B.cast(Skipped, Types.boolType()),
            B.collect([&, I = I] {
              ForEachSquare(I, [&](Builder::Exprs At, Builder::Exprs Vectors) {
                for (auto [K, Vector] : enumerate(Vectors))
                  B.assign(Vector,
                           loadOneOf(Vector->Ty, Vectors.size(), At, K));
              });
            }));
    }
    B.emitCountedLoop(0, StripPasses, [&](const Expr *Pass) {
      SaveAndRestore Outside(Now->InTiles);
      for (auto [S, Tile] : zip(Walk.Streams, Tiles))
        for (const Expr *Access : S.IsRow ? S.Accesses : Builder::Exprs())
          Now->InTiles[Access] = B.index(Tile, Pass);
      B.emitIf(B.binary(Op::Ge, B.cast(Pass, Skipped->Ty), Skipped),
               onePass(Walk));
    });
    for (auto [I, S] : enumerate(Walk.Streams))
      if (S.IsRow && S.IsStored)
        ForEachSquare(I, [&](Builder::Exprs At, Builder::Exprs Vectors) {
          storeTogether(At, Vectors);
        });
  });
  B.emitLoop(B.binary(Op::Lt, Done, Passes), std::move(Strip), B.collect([&] {
    B.assign(Done, B.binary(Op::Add, Done, word(StripPasses)));
  }));
}

void Widener::accumulate(const RowWalk &Walk, Builder::Exprs Firsts,
                         const Expr *Passes) {
  SaveAndRestore Outside(Now->InTiles);
  SmallVector<std::pair<const Expr *, const Expr *>> Sums;
  for (const RowWalk::Stream &S : Walk.Streams) {
    if (!S.IsAccumulator)
      continue;
    const Type *T = Types.withShape(S.Place->Ty, Varying);
    Variable *Shaped = B.variable("sum", T);
    const Expr *Sum =
        B.hold("sum", S.IsRead ? lanes(S.Place) : B.zero(vectorOf(T)));
    Now->Variables[Shaped] = Sum->Var;
    Sums.emplace_back(S.Place, B.use(Shaped));
    for (const Expr *Access : S.Accesses) {
      Now->InTiles[Access] = Sum;
      Forms.Held.insert(Access);
    }
  }
  if (Walk.rowType()) {
    strips(Walk, Firsts, Passes);
  } else {
    Variable *Done = B.variable("done", Passes->Ty);
    B.emitCountedLoop(Done, word(0), Passes, word(1), onePass(Walk));
  }
  Now->InTiles.clear();
  for (auto [Place, Sum] : Sums)
    storeScalar(Place, Sum);
}

void Widener::stripsIfApart(const RowWalk &Walk, const Expr *Passes) {
  const Type *Words = vectorOf(Types.u64());
  const Expr *Further = B.binary(Op::Sub, Passes, word(1));
  Variable *Index = Now->Variables.at(Walk.Loop.Index);
  const Expr *LastIndex = B.hold(
      "last",
      B.cast(B.binary(Op::Add, B.cast(B.use(Index), Types.u64()), Further),
             Index->Ty));
  SmallVector<const Expr *> Firsts, Lows, Highs;
  const Expr *Fails = B.hold("fails", B.zero(MaskType));
  auto FailIf = [&](const Expr *Where) {
    B.assign(Fails, B.binary(Op::Or, Fails, Where));
  };
  for (auto [I, S] : enumerate(Walk.Streams)) {
    const Expr *First = nullptr, *Low = nullptr, *High = nullptr;
    if (S.IsRow || any_of(Walk.MayMeet, [I = I](auto Pair) {
          return Pair.first == I || Pair.second == I;
        })) {
      First = B.hold("first", addresses(S.Place));
      Now->Variables[Walk.Loop.Index] = LastIndex->Var;
      const Expr *Last = B.hold("last", addresses(S.Place));
      Now->Variables[Walk.Loop.Index] = Index;
      const Expr *Size = word(static_cast<int64_t>(S.Place->Ty->Size));
      const Expr *Rises = S.IsRow ? nullptr : compare(Op::Le, First, Last);
      Low = blend(Rises, First, Last);
      High = B.binary(Op::Add, blend(Rises, Last, First), splat(Size, Words));
      // A subscript may wrap around.
      if (S.IsRow)
        FailIf(compare(Op::Ne, B.binary(Op::Sub, Last, First),
                       splat(B.binary(Op::Mul, Further, Size), Words)));
    }
    Firsts.push_back(First);
    Lows.push_back(Low);
    Highs.push_back(High);
  }
  for (auto [I, J] : Walk.MayMeet)
    FailIf(B.binary(Op::And, compare(Op::Lt, Lows[I], Highs[J]),
                    compare(Op::Lt, Lows[J], Highs[I])));
  B.emitIf(B.negation(any(restrictTo(Fails))),
           B.collect([&] { accumulate(Walk, Firsts, Passes); }));
}

void Widener::walkRows(const Stmt &Loop) {
  if (Lanes % 4 != 0 || Now->Rare)
    return;
  auto IsUneven = [&](const Expr *Place) {
    std::optional<int64_t> Stride = strideOfAddress(Place);
    return !Stride ||
           (*Stride != 0 && !std::cmp_equal(*Stride, Place->Ty->Size));
  };
  std::optional<RowWalk> Walk =
      asRowWalk(B, Loop, {Facts, Now->Addressed, !mask(), IsUneven});
  if (!Walk)
    return;
  B.emitScope(B.collect([&] {
    const Expr *Passes = commonPasses(Walk->Loop);
    B.emitIf(B.binary(Op::Ge, Passes, word(StripPasses)),
             B.collect([&] { stripsIfApart(*Walk, Passes); }));
  }));
}

} // namespace offloadcc
