#include "Neighbours.h"
#include "offloadcc/Analysis/Address.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace offloadcc {

/// Each cell is compared with every other, so their number is limited.
constexpr uint64_t MaxNeighbourBytes = 128;
constexpr size_t MaxCells = 64;

Neighbours::Neighbours(Builder &B, const ShapeFacts &Facts,
                       const Function &Shaped)
    : B(B), Facts(Facts), Shaped(Shaped),
      Changing(changedVariables(Shaped.Body)),
      Addressed(addressedVariables(Shaped.Body)) {
  forEachStmt(Shaped.Body, [&](const Stmt &S) {
    if (S.K == Stmt::Declare && !S.Operands.empty())
      Definitions[S.Var] = S.operand(0);
  });
}

bool Neighbours::Cell::isNear(const Cell &Other) const {
  return sameExpr(Pointer, Other.Pointer) &&
         (Subscript && Other.Subscript ? sameExpr(Subscript, Other.Subscript)
                                       : Subscript == Other.Subscript);
}

std::optional<Neighbours::Cell> Neighbours::locate(const Expr *Place) const {
  if (Place->root()->K != Op::Deref || Facts.isByField(Place))
    return std::nullopt;
  Shape Address = Facts.addressShape(Place);
  if (Address.isUniform() || (!Place->Ty->isAggregate() &&
                              std::cmp_equal(Address.Stride, Place->Ty->Size)))
    return std::nullopt;
  Cell C{Place, nullptr, nullptr, 0};
  auto Skip = [&](const Step &S) {
    auto Further =
        offloadcc::Address<bool>{true, C.Offset}.advanced(S.times(), S.Bytes);
    C.Offset = Further.Offset.value_or(C.Offset);
    return Further.isExact();
  };
  const Expr *Part = Place;
  for (; Part->K != Op::Deref; Part = Part->operand(0))
    if (!Skip(*stepTo(Part)))
      return std::nullopt;
  C.Pointer = Part->operand(0);
  if (C.Pointer->K == Op::Offset) {
    const Expr *Subscript = C.Pointer->operand(1);
    C.Pointer = C.Pointer->operand(0);
    const Expr *Narrow =
        Subscript->K == Op::Cast ? Subscript->operand(0) : nullptr;
    if (Narrow && Narrow->Ty->isInt() && Narrow->Ty->Signed &&
        Narrow->Ty->Bits == 32 && Subscript->Ty->Bits == 64 && !B.M.Wraps)
      Subscript = Narrow;
    if (Subscript->K == Op::Add &&
        Skip({Part, Subscript->operand(1), Part->Ty->Size}))
      C.Subscript = Subscript->operand(0);
    else if (!Skip({Part, Subscript, Part->Ty->Size}))
      C.Subscript = Subscript;
  }
  auto Changes = [&](const Expr *E) {
    bool InMemory = E->isPlace() && !E->Ty->isAggregate() &&
                    (!holderOf(E) || Addressed.contains(holderOf(E)));
    return Assigned.contains(E->Var) ||
           (InMemory && any_of(Stored, [&](const Type *T) {
              return mayAlias({T}, {E->Ty}, Facts.ByTypes);
            }));
  };
  if (anyExpr(Part->operand(0), Changes))
    return std::nullopt;
  return C;
}

Statements Neighbours::straightPart(Statements Body) {
  return Body.take_while([](const Stmt &S) {
    return (S.K == Stmt::Declare || S.K == Stmt::Assign) &&
           none_of(S.Operands, hasEffects);
  });
}

/// Visits the places in ordinary memory, and small aggregates by their scalars.
void Neighbours::forEachAccess(const Expr *E, ExprVisitor F) const {
  const Expr *Place = E->K == Op::AddressOf ? E->operand(0) : E;
  if (!Place->isPlace()) {
    for (const Expr *Operand : E->Operands)
      forEachAccess(Operand, F);
    return;
  }
  for (const Expr *Part = Place; !Part->Operands.empty();
       Part = Part->operand(0)) {
    if (Part->K != Op::Field)
      forEachAccess(Part->Operands.back(), F);
    if (Part->K == Op::Deref)
      break;
  }
  auto Visit = [&](auto &Self, const Expr *Part) -> void {
    const Type *T = Part->Ty;
    if (!T->isAggregate() || T->Union || T->Size > MaxNeighbourBytes ||
        T->Size == 0)
      return F(Part);
    for (uint64_t I = 0; I < T->members(); ++I)
      Self(Self, B.member(Part, I));
  };
  if (E == Place && !Facts.isByField(Place))
    Visit(Visit, Place);
}

std::vector<Neighbours::Cell> Neighbours::enter(Statements Straight) {
  Assigned = assignedVariables(Straight);
  Stored.clear();
  for (const Stmt &S : Straight)
    if (const Expr *To = S.target();
        To && (!holderOf(To) || Addressed.contains(holderOf(To))))
      Stored.insert(To->Ty);
  std::vector<Cell> Cells;
  for (const Stmt &S : Straight)
    for (const Expr *Operand : S.Operands)
      forEachAccess(Operand, [&](const Expr *Place) {
        const Type *T = Place->Ty;
        if (T->isAggregate() || (T->Size != 4 && T->Size != 8) ||
            Cells.size() == MaxCells)
          return;
        std::optional<Cell> C = locate(Place);
        if (C && none_of(Cells, [&](const Cell &Known) {
              return Known.isNear(*C) && Known.Offset == C->Offset;
            }))
          Cells.push_back(*C);
      });
  return Cells;
}

std::vector<SmallVector<size_t, 4>> Neighbours::runsOf(ArrayRef<Cell> Cells) {
  SmallVector<size_t> Left = to_vector(seq(Cells.size()));
  sort(Left, [&](size_t A, size_t Other) {
    return std::tie(Cells[A].Offset, A) < std::tie(Cells[Other].Offset, Other);
  });
  std::vector<SmallVector<size_t, 4>> Runs;
  while (!Left.empty()) {
    const Cell &First = Cells[Left.front()];
    uint64_t Size = First.Place->Ty->Size;
    SmallVector<size_t, 4> &Run = Runs.emplace_back();
    for (size_t I : Left)
      if (Run.size() * Size < 16 && Cells[I].isNear(First) &&
          Cells[I].Place->Ty->Size == Size &&
          std::cmp_equal(Cells[I].Offset - First.Offset, Run.size() * Size))
        Run.push_back(I);
    Run.truncate(bit_floor(Run.size()));
    erase_if(Left, [&](size_t I) { return is_contained(Run, I); });
  }
  return Runs;
}

const Variable *Neighbours::originOf(const Expr *E) const {
  if (E->Var) {
    if (Changing.contains(E->Var) || !E->Ty->isPointer())
      return nullptr;
    const Expr *Definition = Definitions.lookup(E->Var);
    return is_contained(Shaped.Parameters, E->Var)   ? E->Var
           : Definition && !uses(Definition, E->Var) ? originOf(Definition)
                                                     : nullptr;
  }
  if (E->K == Op::AddressOf)
    if (const Expr *Root = E->operand(0)->root(); Root->K == Op::Deref)
      return originOf(Root->operand(0));
  return is_contained({Op::Offset, Op::Cast, Op::Convert}, E->K)
             ? originOf(E->operand(0))
             : nullptr;
}

bool Neighbours::mayOverlap(const Stmt &S, const Cell &C) const {
  auto Through = [&](const Expr *Place) {
    const Expr *Root = Place->root();
    const Variable *Origin =
        Root->K == Op::Deref ? originOf(Root->operand(0)) : nullptr;
    return Access{.Ty = Place->Ty,
                  .At = {Origin},
                  .IsRestrict = Origin && Origin->Restrict};
  };
  bool Found = S.Var && Facts.Spilled.contains(S.Var);
  for (const Expr *Operand : S.Operands)
    forEachAccess(Operand, [&](const Expr *Place) {
      std::optional<Cell> Other = locate(Place);
      if (!Other || !Other->isNear(C))
        Found |= mayAlias(Through(Place), Through(C.Place), /*ByTypes=*/false);
      else if (Other->Offset != C.Offset || Place->Ty != C.Place->Ty)
        Found |= mayAlias({Place->Ty, {&C, Other->Offset}},
                          {C.Place->Ty, {&C, C.Offset}}, /*ByTypes=*/false);
    });
  return Found;
}

} // namespace offloadcc
