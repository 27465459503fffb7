// Within straight code, neighbours are loaded together. If all lanes run it,
// stores to them wait until they can be made together.

#include "Widener.h"

using namespace llvm;

namespace offloadcc {

/// How far the surroundings of a cell reach, in bytes, and how many pairs of
/// them one group tests.
constexpr int64_t Surroundings = 128;
constexpr size_t MaxApartTests = 16;

static std::optional<size_t> findCell(ArrayRef<Neighbours::Cell> Cells,
                                      const Neighbours::Cell &Wanted) {
  const Neighbours::Cell *Found =
      find_if(Cells, [&](const Neighbours::Cell &C) {
        return C.isNear(Wanted) && C.Offset == Wanted.Offset &&
               C.Place->Ty == Wanted.Place->Ty;
      });
  return Found == Cells.end() ? std::nullopt
                              : std::optional<size_t>(Found - Cells.begin());
}

/// A pointer, the size of an element, and a subscript for each lane.
SmallVector<const Expr *> Widener::asSubscripts(const Expr *Place) {
  if (Shape Address = Facts.addressShape(Place); Address.K == Shape::Linear)
    return {B.addressOf(place(Place)), B.i64(Address.Stride),
            ramp(B.integer(Types.i32(), 0), 1)};
  Access A = unevenAccess(Place);
  if (A.Operands.size() == 1)
    A.Operands.insert(A.Operands.begin(), {B.i64(0), B.i64(1)});
  return A.Operands;
}

const Expr *Widener::spelled(int64_t Number) {
  return B.named(Op::NativeValue, Twine(Number), Types.voidType());
}

const Expr *Widener::squares(const Type *Vector, size_t Side) {
  uint64_t Bytes = std::min<uint64_t>(Vector->Size, Options.Bytes);
  return spelled(std::min<int64_t>(
      4, static_cast<int64_t>(Bytes / (Side * Vector->Element->Size))));
}

bool Widener::requireApart(const Expr *Place, const Neighbours::Cell &Stored) {
  std::optional<Neighbours::Cell> Other = Now->Near->takeApart(Place);
  if (!Now->MayDecline || !Other ||
      Facts.addressShape(Place).K == Shape::Varying ||
      sameExpr(Other->Pointer, Stored.Pointer) || Place->Ty->isAggregate())
    return false;
  auto IsWithin = [](const Neighbours::Cell &C, const Neighbours::Cell &Of) {
    return C.isNear(Of) && std::abs(C.Offset - Of.Offset) < Surroundings;
  };
  if (any_of(Now->Apart, [&](auto &Pair) {
        return IsWithin(*Other, Pair.first) && IsWithin(Stored, Pair.second);
      }))
    return true;
  if (Now->Apart.size() == MaxApartTests)
    return false;
  Now->Apart.emplace_back(*Other, Stored);
  auto Precedes = [&](const Expr *A, const Expr *Z) {
    auto Span = [&](const Expr *E) {
      return Facts.addressShape(E).Stride * (Lanes - 1);
    };
    auto At = [&](const Expr *E, int64_t Further) {
      return B.binary(Op::Add, B.cast(B.addressOf(place(E)), Types.i64()),
                      B.i64(Further));
    };
    return B.binary(Op::Le,
                    At(A, std::max<int64_t>(Span(A), 0) + Surroundings + 8),
                    At(Z, std::min<int64_t>(Span(Z), 0) - Surroundings));
  };
  declineUnless(B.binary(Op::LogicalOr, Precedes(Place, Stored.Place),
                         Precedes(Stored.Place, Place)));
  return true;
}

void Widener::loadTogether(Builder::Exprs At, Builder::Exprs Vectors) {
  SmallVector<const Expr *> Operands =
      withFirst(squares(Vectors.front()->Ty, Vectors.size()), At);
  if (mask())
    Operands.push_back(mask());
  for (const Expr *Vector : Vectors)
    Operands.push_back(B.addressOf(Vector));
  B.evaluate(
      B.intrinsic(Intrinsic::Fetch, Types.voidType(), Operands,
                  "_" + Twine(Vectors.size()) + (mask() ? "_masked" : "")));
}

void Widener::storeTogether(Builder::Exprs At, Builder::Exprs Vectors) {
  SmallVector<const Expr *> Operands =
      withFirst(squares(Vectors.front()->Ty, Vectors.size()), At);
  append_range(Operands, Vectors);
  B.evaluate(B.intrinsic(Intrinsic::Store, Types.voidType(), Operands,
                         "_" + Twine(Vectors.size())));
}

void Widener::straight(Statements Body) {
  if (Lanes % 4 == 0) {
    Now->Cells = Now->Near->enter(Body);
    Now->Runs = Neighbours::runsOf(Now->Cells);
  }
  for (const Stmt &S : Body) {
    if (any_of(Now->Waiting, [&](const Neighbours::Cell &C) {
          return Now->Near->mayOverlap(
              S, C, [&](const Expr *Place) { return requireApart(Place, C); });
        }))
      storeWaiting();
    // Unlike `step`, this lets the group decline until a store is really made.
    B.Loc = S.Loc;
    stmt(S);
  }
  storeWaiting();
  Now->Cells.clear();
  Now->Runs.clear();
  Now->Apart.clear();
  Now->Loaded.clear();
}

const Expr *Widener::loadNeighbour(const Expr *Place) {
  std::optional<Neighbours::Cell> C =
      Now->Cells.empty() ? std::nullopt : Now->Near->locate(Place);
  if (!C)
    return nullptr;
  if (std::optional<size_t> I = findCell(Now->Waiting, *C))
    return Now->Waiting[*I].Stored;
  std::optional<size_t> I = findCell(Now->Cells, *C);
  if (!I)
    return nullptr;
  if (Facts.addressShape(Place).K == Shape::Varying && hasEvenAccess(Place))
    if (int64_t Stride = strideOfAddress(Place).value_or(0);
        std::cmp_less_equal(std::abs(Stride), Place->Ty->Size) ||
        shortStep(Place->Ty, Stride))
      return nullptr;
  if (Shape At = Facts.addressShape(Place); At.K == Shape::Linear)
    if (int64_t Step = shortStep(Place->Ty, At.Stride))
      return loadAmong(*C, Step);
  ArrayRef<size_t> Run = *find_if(
      Now->Runs, [&](ArrayRef<size_t> Each) { return is_contained(Each, *I); });
  if (Run.size() > 1 && !Now->Loaded.contains(*I)) {
    SmallVector<const Expr *> At = asSubscripts(Now->Cells[Run.front()].Place),
                              Vectors;
    for (size_t Each : Run) {
      Variable *V = B.variable("loaded", vectorOf(Now->Cells[Each].Place->Ty));
      B.declare(V);
      Vectors.push_back(Now->Loaded[Each] = B.use(V));
    }
    loadTogether(At, Vectors);
  }
  return Now->Loaded.lookup(*I);
}

bool Widener::storeLater(const Expr *Place, const Expr *Vector) {
  std::optional<Neighbours::Cell> C =
      Now->Cells.empty() ? std::nullopt : Now->Near->locate(Place);
  if (!C || mask() || !findCell(Now->Cells, *C) ||
      Facts.addressShape(Place).K != Shape::Linear)
    return false;
  C->Stored = B.hold("stored", Vector);
  if (std::optional<size_t> I = findCell(Now->Waiting, *C))
    Now->Waiting[*I].Stored = C->Stored;
  else
    Now->Waiting.push_back(*C);
  return true;
}

void Widener::storeWaiting() {
  if (Now->Waiting.empty())
    return;
  const Expr *Some = Now->Waiting.front().Place;
  for (size_t I = 0; I < Now->Waiting.size();)
    I = storeWoven(Now->Waiting[I]) ? 0 : I + 1;
  for (ArrayRef<size_t> Run : Neighbours::runsOf(Now->Waiting)) {
    const Expr *First = Now->Waiting[Run.front()].Place;
    SmallVector<const Expr *> Vectors;
    for (size_t I : Run)
      Vectors.push_back(Now->Waiting[I].Stored);
    if (Run.size() == 1)
      storeEvenly(place(First), Facts.addressShape(First).Stride,
                  Vectors.front());
    else
      storeTogether(asSubscripts(First), Vectors);
  }
  Now->Waiting.clear();
  haveStored(Some);
}

void Widener::haveStored(const Expr *Place) {
  // A variable is made afresh if the group runs again.
  Now->MayDecline &= holderOf(Place) != nullptr;
  Now->Loaded.clear();
}

} // namespace offloadcc
