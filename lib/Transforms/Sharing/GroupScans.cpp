// Running results on a GPU, where a group of threads runs each part. The
// members find what precedes each of a tile's iterations, and then run them all
// at once.

#include "../Maps/Groups.h"
#include "../Maps/Iterations.h"
#include "../Maps/Nests.h"
#include "Repairs.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace offloadcc {

/// Each takes memory of the group.
constexpr size_t MaxGroupScans = 6;

bool Repairs::suitsGroups() const {
  auto IsScanned = [&](const Cell &C) {
    return any_of(Scans, [&](const Scan &S) { return S.Of == &C; });
  };
  return Of.Groups.Largest > 1 && !Scans.empty() &&
         Scans.size() <= MaxGroupScans && Run.Copied.empty() &&
         Rehearsal.empty() && !usesHeap(Run.Root.Code->Body) &&
         all_of(Scans, [](const Scan &S) { return canShuffle(S.Step->Ty); }) &&
         none_of(Run.Visits, [](const Visit &V) { return V.TentativeAt; }) &&
         all_of(make_second_range(Run.Cells),
                [&](const Cell &C) { return !C.Writer || IsScanned(C); });
}

Group Repairs::group() const {
  return Group(B, Of.Groups, Of.Groups.Largest, nullptr);
}

void Repairs::divideAmongGroups(Sharing &Result) {
  // The loads of a thread's iterations are in flight together.
  constexpr size_t MaxRepeatedSize = 100;
  PerMember = isBrief(Run, /*LoopsCount=*/true, MaxRepeatedSize) ? 8 : 1;
  Result.GroupSize = group().Size;
  Count = B.hold("iterations",
                 larger(B, B.cast(Of.Levels[0].Held, B.Types.i64()), B.i64(0)));
  Length = B.hold(
      "length", stretchFor(B, Count, MaxGroups, Result.GroupSize * PerMember));
  Result.Part = Part;
  Result.Parts = Parts = B.hold("parts", divideUp(B, Count, Length));
  Repeat = [this](const Block &Body) { emitGroupPart(Body); };
}

void Repairs::sumUpInGroups() {
  struct Sum {
    Combining By;
    const Expr *Step, *Table;
  };
  SmallVector<Sum> Sums;
  auto Add = [&](Combining By, const Expr *Step) {
    Variable *Table =
        B.variable("sums", B.Types.array(Step->Ty, MaxGroups + 1));
    Sums.push_back({By, Step, B.use(Table)});
    return Table;
  };
  for (Scan &S : Scans) {
    S.Sums = Add(S.By, S.Step);
    if (S.Signs)
      Add({Combiner::Or}, B.cast(S.Step, S.Signs->Ty));
  }
  for (const Sum &Each : Sums)
    Tables.push_back(Each.Table->Var);
  auto Nothing = [&](const Sum &Each) {
    return B.hold("total", identityOf(B, Each.By, Each.Step->Ty));
  };

  Group Threads = group();
  Threads.emitMap("", "part", Parts, [&](const Expr *Which) {
    Values Totals = map_to_vector(Sums, Nothing);
    emitSharedStretch(
        B, Of.In, Which, Length, Count, Threads.member(), Threads.members(),
        /*InTurns=*/true, [&](const Expr *Position) {
          emitAt(Position, [&] {
            for (auto [Each, Total] : zip(Sums, Totals))
              B.assign(Total,
                       combined(B, Each.By, Total, B.hold("step", Each.Step)));
          });
        });
    for (auto [Each, Total] : zip(Sums, Totals)) {
      const Expr *All = Threads.scan(Each.By, Total);
      B.emitIf(Threads.isFirst(),
               B.collect([&] { B.assign(B.index(Each.Table, Which), All); }));
    }
  });
  // Afterwards each table has what precedes each part, and then the whole.
  Threads.emitAlone([&] {
    auto [First, End] = Threads.pieceOf(Parts);
    for (const Sum &Each : Sums) {
      const Expr *SoFar = Nothing(Each);
      auto Walk = [&](bool Stores) {
        Variable *K = B.variable("k", B.Types.i64());
        B.emitCountedLoop(K, First, End, B.i64(1), B.collect([&] {
          const Expr *Place = B.index(Each.Table, B.use(K)),
                     *Step = B.hold("step", Place);
          if (Stores)
            B.assign(Place, SoFar);
          B.assign(SoFar, combined(B, Each.By, SoFar, Step));
        }));
      };
      Walk(/*Stores=*/false);
      const Expr *All = Threads.scan(Each.By, SoFar);
      Walk(/*Stores=*/true);
      B.emitIf(Threads.isFirst(),
               B.collect([&] { B.assign(B.index(Each.Table, Parts), All); }));
    }
  });
  const Sum *Next = Sums.begin();
  for (const Scan &S : Scans)
    if (++Next; S.Signs)
      B.assign(S.Signs, B.index(Next++->Table, Parts));
}

void Repairs::emitAt(const Expr *Position, function_ref<void()> Code) const {
  Variable *Index = Of.Levels[0].Index;
  emitWithOwnVariables(B, [&] {
    B.declare(Index, B.cast(Position, Index->Ty));
    Code();
  });
}

void Repairs::emitGroupPart(const Block &Body) const {
  Group Threads = group();
  const Expr *Call = outlineIteration(B, Of.In, Body, Of.Levels[0].Index,
                                      addressedVariables(Of.In.Body));
  Values Running;
  for (const Scan &S : Scans)
    Running.push_back(B.hold("running", startOf(S, B.use(Part))));
  auto [First, End] = boundsOf(B.use(Part));
  Variable *Tile = B.variable("tile", B.Types.i64());
  Block Each = B.collect([&] {
    Values Positions;
    std::vector<Values> Before(Scans.size());
    auto IfExists = [&](const Expr *At, function_ref<void()> Code) {
      B.emitIf(B.binary(Op::Lt, At, End), B.collect([&] {
        emitAt(B.hold("position", inShare(B, At, Count)), Code);
      }));
    };
    for (int64_t K = 0; K < PerMember; ++K) {
      Positions.push_back(
          B.hold("place", B.binary(Op::Add, B.use(Tile),
                                   Threads.placeInScan(K, PerMember))));
      for (auto [S, Own] : zip(Scans, Before))
        Own.push_back(B.hold("before", identityOf(B, S.By, S.Step->Ty)));
      IfExists(Positions.back(), [&] {
        for (auto [S, Own] : zip(Scans, Before))
          B.assign(Own.back(), S.Step);
      });
    }
    Values Totals;
    for (auto [S, Own] : zip(Scans, Before))
      Totals.push_back(Threads.scan(S.By, Own));
    for (auto [K, At] : enumerate(Positions))
      IfExists(At, [&] {
        for (auto [S, SoFar, Own] : zip(Scans, Running, Before))
          resume(S, combined(B, S.By, SoFar, Own[K]));
        B.evaluate(Call);
        B.emitIf(B.binary(Op::Eq, At, B.binary(Op::Sub, Count, B.i64(1))),
                 B.collect([&] {
                   for (const Scan &S : Scans)
                     B.assign(S.Of->Place, S.Of->Copy);
                 }));
      });
    for (auto [S, SoFar, Total] : zip(Scans, Running, Totals))
      B.assign(SoFar, combined(B, S.By, SoFar, Total));
  });
  B.emitCountedLoop(Tile, First, End,
                    B.binary(Op::Mul, Threads.members(), B.i64(PerMember)),
                    std::move(Each));
}

} // namespace offloadcc
