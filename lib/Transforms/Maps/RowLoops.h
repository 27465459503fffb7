// The loops inside a map that store a row.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_ROWLOOPS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_ROWLOOPS_H

#include "offloadcc/Analysis/CountedLoop.h"
#include "offloadcc/IR/Walk.h"

namespace offloadcc {

constexpr int64_t MinOfferedPasses = 16;

/// Whether a loop stores its results side by side. The iterations of the map
/// around it then cannot, so their lanes would scatter.
class RowStores {
public:
  RowStores(const Stmt &Loop, Variable *Index) : Index(Index) {
    Dependent.insert(Index);
    forEachStmt(Loop.Bodies[0], [&](const Stmt &S) {
      if (S.K == Stmt::Assign && !holderOf(S.operand(0)))
        Found |= isNext(S.operand(0));
      Bends |= anyExpr(S, [&](const Expr *E) {
        return (E->K == Op::Rem && isOneMore(E->operand(0))) ||
               (E->K == Op::Select && E->Ty->isInt() &&
                (isOneMore(E->operand(1)) || isOneMore(E->operand(2))));
      });
      Variable *V = writtenVariable(S);
      if (!V || S.Operands.empty() || !depends(S.Operands.back()))
        return;
      Dependent.insert(V);
      if (S.Var && isOneMore(S.operand(0)))
        Counters.insert(V);
    });
  }

  bool Found = false;
  /// Some integer is the index wrapped around or clamped.
  bool Bends = false;

  /// Whether each pass finds a place right after that of the pass before.
  bool isNext(const Expr *Place) const {
    return Place->K == Op::Deref
               ? isOneMore(Place->operand(0))
               : Place->K == Op::Index && !depends(Place->operand(0)) &&
                     isOneMore(Place->operand(1));
  }

private:
  bool depends(const Expr *E) const {
    return anyExpr(E,
                   [&](const Expr *X) { return Dependent.contains(X->Var); });
  }

  bool isOneMore(const Expr *E) const {
    auto Only = [&](unsigned I) {
      return isOneMore(E->operand(I)) && !depends(E->operand(1 - I));
    };
    switch (E->K) {
    case Op::Variable:
      return E->Var == Index || Counters.contains(E->Var);
    case Op::AddressOf:
      return isNext(E->operand(0));
    case Op::Cast:
      return isOneMore(E->operand(0));
    case Op::Add:
    case Op::Offset:
      return Only(0) || Only(1);
    case Op::Sub:
      return Only(0);
    default:
      return false;
    }
  }

  Variable *Index;
  VariableSet Dependent, Counters;
};

/// Empty unless it stores a row, and is long and small enough for lanes.
std::optional<CountedLoop> asRowLoop(const Stmt &S);

/// `for (k) { declarations; for (j = first; j < end; j++) row[j] += ...; }`,
/// for one row or several. Sums may stand among the declarations.
bool updatesRows(const Stmt &Outer, const VariableSet &Addressed, bool ByTypes);

/// In strips of such a nest's outer loop, lanes may first take some columns
/// through the whole strip, which keeps them in registers. The nest then does
/// the rest.
Stmt interchanged(Builder &B, const Stmt &Outer);

} // namespace offloadcc

#endif
