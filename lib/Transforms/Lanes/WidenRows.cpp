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
      auto Load = [&, I = I] {
        ForEachSquare(I, [&](Builder::Exprs At, Builder::Exprs Vectors) {
          loadTogether(At, Vectors);
        });
      };
      if (S.IsRow && S.IsRead)
        Load();
      else if (S.IsRow)
        B.emitIf(B.cast(Skipped, Types.boolType()), B.collect(Load));
    }
    B.emitCountedLoop(0, StripPasses, [&](const Expr *Pass) {
      SaveAndRestore Outside(Now->InRegisters);
      for (auto [S, Tile, First] : zip(Walk.Streams, Tiles, Firsts))
        for (const Expr *Access : First ? S.Accesses : Builder::Exprs())
          Now->InRegisters[Access] =
              Tile ? B.index(Tile, Pass)
                   : B.deref(B.offset(
                         First, B.binary(Op::Add, B.cast(Start, Types.i64()),
                                         B.cast(Pass, Types.i64()))));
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
  SaveAndRestore Outside(Now->InRegisters);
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
      Now->InRegisters[Access] = Sum;
      Forms.Held.insert(Access);
    }
  }
  if (Walk.rowType()) {
    strips(Walk, Firsts, Passes);
  } else {
    Variable *Done = B.variable("done", Passes->Ty);
    B.emitCountedLoop(Done, word(0), Passes, word(1), onePass(Walk));
  }
  Now->InRegisters.clear();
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
  // In the pass of that index, for all lanes or for lane zero.
  auto AddressAt = [&](Variable *At, const Expr *Place, bool InLanes) {
    Now->Variables[Walk.Loop.Index] = At;
    const Expr *Address =
        B.hold(At == Index ? "first" : At->Name,
               InLanes ? addresses(Place)
                       : B.cast(B.addressOf(place(Place)), Types.u64()));
    Now->Variables[Walk.Loop.Index] = Index;
    return Address;
  };
  auto Ends = [&](const Expr *Place, bool InLanes) {
    const Expr *First = AddressAt(Index, Place, InLanes);
    return std::pair(First, AddressAt(LastIndex->Var, Place, InLanes));
  };
  auto SizeOf = [&](const Expr *Place) {
    return word(static_cast<int64_t>(Place->Ty->Size));
  };
  SmallVector<const Expr *> Firsts;
  const Expr *Fails = B.hold("fails", B.zero(MaskType)),
             *Holds = B.hold("apart", B.boolean(true));
  auto FailIf = [&](const Expr *Where) {
    if (Where->Ty->isVector())
      B.assign(Fails, B.binary(Op::Or, Fails, Where));
    else
      B.assign(Holds, both(Holds, B.negation(Where)));
  };
  for (const RowWalk::Stream &S : Walk.Streams) {
    Firsts.push_back(nullptr);
    if (!S.IsRow && !(S.IsCommonRow && Walk.rowType()))
      continue;
    auto [First, Last] = Ends(S.Place, /*InLanes=*/S.IsRow);
    Firsts.back() =
        S.IsRow ? First : B.hold("row", B.addressOf(place(S.Place)));
    // A subscript may wrap around.
    const Expr *Length = B.binary(Op::Sub, Last, First),
               *Wanted = B.binary(Op::Mul, Further, SizeOf(S.Place));
    FailIf(S.IsRow ? compare(Op::Ne, Length, splat(Wanted, Words))
                   : B.binary(Op::Ne, Length, Wanted));
  }
  // The ends bound an address only if it takes equal steps between them.
  for (auto [I, S] : enumerate(Walk.Streams)) {
    if (Firsts[I] || !S.Moves || none_of(Walk.MayMeet, [I = I](auto Pair) {
          return Pair.first == I || Pair.second == I;
        }))
      continue;
    bool InLanes = Facts.addressShape(S.Place).K == Shape::Varying;
    auto [First, Last] = Ends(S.Place, InLanes);
    const Expr *Second =
        AddressAt(B.hold("second", B.binary(Op::Add, B.use(Index),
                                            B.integer(Index->Ty, 1)))
                      ->Var,
                  S.Place, InLanes);
    const Expr *Length = B.binary(Op::Sub, Last, First),
               *Wanted = B.binary(Op::Mul, B.binary(Op::Sub, Second, First),
                                  InLanes ? splat(Further, Words) : Further);
    FailIf(InLanes ? compare(Op::Ne, Length, Wanted)
                   : B.binary(Op::Ne, Length, Wanted));
  }
  for (auto [I, J] : Walk.MayMeet) {
    const Expr *One = Walk.Streams[I].Place, *Other = Walk.Streams[J].Place;
    // Places that move alike from lane to lane are apart in all or in none.
    Shape At = Facts.addressShape(One);
    bool InLanes = At.K != Shape::Linear || At != Facts.addressShape(Other);
    auto Range = [&](const Expr *Place) {
      auto [First, Last] = Ends(Place, InLanes);
      if (!InLanes)
        return std::pair(
            smaller(B, First, Last),
            B.binary(Op::Add, larger(B, First, Last), SizeOf(Place)));
      const Expr *Rises = compare(Op::Le, First, Last);
      return std::pair(blend(Rises, First, Last),
                       B.binary(Op::Add, blend(Rises, Last, First),
                                splat(SizeOf(Place), Words)));
    };
    auto [Low, High] = Range(One);
    auto [OtherLow, OtherHigh] = Range(Other);
    FailIf(InLanes ? B.binary(Op::And, compare(Op::Lt, Low, OtherHigh),
                              compare(Op::Lt, OtherLow, High))
                   : both(B.binary(Op::Lt, Low, OtherHigh),
                          B.binary(Op::Lt, OtherLow, High)));
  }
  B.emitIf(both(Holds, B.negation(any(restrictTo(Fails)))),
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
