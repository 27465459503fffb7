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
         std::ranges::equal(Terms, Other.Terms, [](auto &A, auto &Z) {
           return A.second == Z.second && sameExpr(A.first, Z.first);
         });
}

std::optional<Neighbours::Cell> Neighbours::locate(const Expr *Place) const {
  if (Place->root()->K != Op::Deref || Facts.isByField(Place))
    return std::nullopt;
  Shape Address = Facts.addressShape(Place);
  if (Address.isUniform() ||
      (!Place->Ty->isAggregate() &&
       std::cmp_equal(std::abs(Address.Stride), Place->Ty->Size)))
    return std::nullopt;
  return takeApart(Place);
}

void Neighbours::addTerm(Cell &C, const Expr *Count, int64_t Bytes) const {
  auto IsSmall = [](const Expr *E) {
    return isInt<24>(E->asInt().value_or(INT64_MAX));
  };
  // Such arithmetic gives what arithmetic on addresses would.
  auto IsExact = [&](const Type *T) {
    return T->isInt() && (T->Bits == 64 || (T->Signed && !B.M.Wraps));
  };
  if (isInt<24>(Bytes) && IsSmall(Count)) {
    C.Offset += *Count->asInt() * Bytes;
    return;
  }
  const Expr *First = Count->Operands.empty() ? nullptr : Count->operand(0);
  if (First && isInt<24>(Bytes) && IsExact(Count->Ty) && IsExact(First->Ty)) {
    if (Count->K == Op::Convert ||
        (Count->K == Op::Cast && Count->Ty->Bits == 64))
      return addTerm(C, First, Bytes);
    if (Count->K == Op::Add || Count->K == Op::Sub) {
      addTerm(C, First, Bytes);
      return addTerm(C, Count->operand(1),
                     Count->K == Op::Add ? Bytes : -Bytes);
    }
    for (unsigned I : {0, 1})
      if (Count->K == Op::Mul && IsSmall(Count->operand(I)))
        return addTerm(C, Count->operand(1 - I),
                       Bytes * *Count->operand(I)->asInt());
  }
  C.Terms.emplace_back(Count, Bytes);
}

std::optional<Neighbours::Cell> Neighbours::takeApart(const Expr *Place) const {
  if (Place->root()->K != Op::Deref)
    return std::nullopt;
  Cell C{Place};
  // Follows the steps of a place or a pointer back to their start.
  auto Follow = [&](const Expr *E, bool IsPlace) {
    for (; IsPlace ? E->K != Op::Deref : E->K == Op::Offset;
         E = E->operand(0)) {
      Step S = *stepTo(E);
      addTerm(C, S.Count ? S.Count : B.i64(1), static_cast<int64_t>(S.Bytes));
    }
    return E;
  };
  for (const Expr *Part = Place; Part;) {
    C.Pointer =
        Follow(Follow(Part, /*IsPlace=*/true)->operand(0), /*IsPlace=*/false);
    Part = C.Pointer->K == Op::AddressOf &&
                   C.Pointer->operand(0)->root()->K == Op::Deref
               ? C.Pointer->operand(0)
               : nullptr;
  }
  auto Changes = [&](const Expr *E) {
    return Assigned.contains(E->Var) || (Stored && Stored->mayChange(E));
  };
  if (anyExpr(C.Pointer, Changes) ||
      any_of(C.Terms, [&](auto &Term) { return anyExpr(Term.first, Changes); }))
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
  Stored.emplace(Addressed, Facts.ByTypes);
  for (const Stmt &S : Straight)
    if (S.target())
      Stored->add(S.target());
  std::vector<Cell> Cells;
  for (const Stmt &S : Straight)
    for (const Expr *Operand : S.Operands)
      forEachAccess(Operand, [&](const Expr *Place) {
        const Type *T = Place->Ty;
        if (T->isAggregate() || T->isBool() || T->Size > 8 ||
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
      if (Run.size() * Size < (Size < 4 ? 1 : 16) && Cells[I].isNear(First) &&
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

bool Neighbours::mayOverlap(const Stmt &S, const Cell &C,
                            ExprPredicate IsApart) const {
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
        Found = Found || (mayAlias(Through(Place), Through(C.Place),
                                   /*ByTypes=*/false) &&
                          !IsApart(Place));
      else if (Other->Offset != C.Offset || Place->Ty != C.Place->Ty)
        Found |= mayAlias({Place->Ty, {&C, Other->Offset}},
                          {C.Place->Ty, {&C, C.Offset}}, /*ByTypes=*/false);
    });
  return Found;
}

} // namespace offloadcc
