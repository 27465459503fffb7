// Within straight code that all lanes run, neighbours are loaded together, and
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

void Widener::straight(Statements Body) {
  if (!mask() && Lanes % 4 == 0) {
    Now->Cells = Now->Near->cellsOf(Body);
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
        Found != Run.end() && Run.size() > 1) {
      SmallVector<const Expr *> Operands =
          asSubscripts(Now->Cells[Run.front()].Place);
      Operands.push_back(B.i64(Found - Run.begin()));
      return typed(Intrinsic::Load, vectorOf(Place->Ty), Operands,
                   "_one_of_" + Twine(Run.size()));
    }
  return nullptr;
}

bool Widener::storeLater(const Expr *Place, const Expr *Vector) {
  std::optional<Neighbours::Cell> C =
      Now->Cells.empty() ? std::nullopt : Now->Near->locate(Place);
  if (!C || !findCell(Now->Cells, *C) ||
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
    SmallVector<const Expr *> Operands = {
        B.addressOf(place(First)), B.i64(Facts.addressShape(First).Stride)};
    for (size_t I : Run)
      Operands.push_back(Now->Waiting[I].Stored);
    B.evaluate(B.intrinsic(Intrinsic::Store, Types.voidType(), Operands,
                           Run.size() == 1 ? "_strided"
                                           : "_" + std::to_string(Run.size())));
  }
  Now->Waiting.clear();
}

} // namespace offloadcc
