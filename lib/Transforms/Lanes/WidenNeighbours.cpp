// Within straight code, neighbours are loaded together. If all lanes run it,
// stores to them wait until they can be made together.

#include "Widener.h"

using namespace llvm;

namespace offloadcc {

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

const Expr *Widener::squares(const Type *Vector, size_t Side) {
  uint64_t Bytes = std::min<uint64_t>(Vector->Size, Options.Bytes);
  return B.named(
      Op::NativeValue,
      Twine(std::min<uint64_t>(4, Bytes / (Side * Vector->Element->Size))),
      Types.voidType());
}

const Expr *Widener::loadOneOf(const Type *Vector, size_t Side,
                               Builder::Exprs At, size_t Which) {
  SmallVector<const Expr *> Operands = withFirst(squares(Vector, Side), At);
  Operands.push_back(B.i64(static_cast<int64_t>(Which)));
  if (mask())
    Operands.push_back(mask());
  return typed(Intrinsic::Load, Vector, Operands,
               "_one_of_" + Twine(Side) + (mask() ? "_masked" : ""));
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
          return Now->Near->mayOverlap(S, C);
        }))
      storeWaiting();
    step(S);
  }
  storeWaiting();
  Now->Cells.clear();
  Now->Runs.clear();
}

const Expr *Widener::loadNeighbour(const Expr *Place) {
  std::optional<Neighbours::Cell> C =
      Now->Cells.empty() ? std::nullopt : Now->Near->locate(Place);
  if (!C)
    return nullptr;
  if (std::optional<size_t> I = findCell(Now->Waiting, *C))
    return Now->Waiting[*I].Stored;
  std::optional<size_t> I = findCell(Now->Cells, *C);
  if (!I ||
      (Facts.addressShape(Place).K == Shape::Varying && hasEvenAccess(Place)))
    return nullptr;
  for (ArrayRef<size_t> Run : Now->Runs)
    if (const size_t *Found = find(Run, *I);
        Found != Run.end() && Run.size() > 1)
      return loadOneOf(vectorOf(Place->Ty), Run.size(),
                       asSubscripts(Now->Cells[Run.front()].Place),
                       Found - Run.begin());
  return nullptr;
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
  for (ArrayRef<size_t> Run : Neighbours::runsOf(Now->Waiting)) {
    const Expr *First = Now->Waiting[Run.front()].Place;
    SmallVector<const Expr *> Vectors;
    for (size_t I : Run)
      Vectors.push_back(Now->Waiting[I].Stored);
    if (Run.size() == 1)
      store(evenAccess(place(First), Facts.addressShape(First).Stride),
            Vectors.front());
    else
      storeTogether(asSubscripts(First), Vectors);
  }
  Now->Waiting.clear();
}

} // namespace offloadcc
