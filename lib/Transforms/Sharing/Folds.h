// How the values of iterations are put together, for each kind of clause.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_FOLDS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_FOLDS_H

#include "offloadcc/IR/Builder.h"

namespace offloadcc {

const Expr *combined(Builder &B, const Combining &Is, const Expr *Old,
                     const Expr *New);
const Expr *identityOf(Builder &B, const Combining &Is, const Type *Ty);
/// A real as the unsigned integer that has its bits.
const Expr *bitsOf(Builder &B, const Expr *Value);
/// Compares bits, so that the sign of a zero counts.
const Expr *differsFromIdentity(Builder &B, const Combining &Is,
                                const Expr *Value);
/// Whether `combined` is all that it takes, in any order and also atomically.
bool isSimple(const Combining &Is, const Type *Ty);
/// As a remark spells it.
llvm::StringRef spellingOf(Combiner By);

/// Whether a clause starts a selection that repeatSelections must look after.
inline bool mayBeUpset(const Stmt &S) {
  return S.Reduces.startsSelection() && S.Operands.size() == 4;
}

/// Whether a selection's key is a function of the next clause's object, and so
/// is not stored.
bool isLookedUp(const Stmt &Key, const Stmt &Next);

/// The clauses that merge as one: a scalar, the parts of a complex product, or
/// the members of a selection. It has a slot for each, and may have one more,
/// its side.
class Fold {
public:
  using Slots = llvm::SmallVector<const Expr *>;

  enum class Side : uint8_t {
    None,
    /// Of the iteration that assigned, counted from one. Zero if none did.
    Position,
    /// See Scales.h.
    Scale,
    /// Of `m = m > x ? m : x`: whether there is a value, and whether a NaN
    /// came, which wipes out all that was before it.
    Restart,
  };

  Fold(Builder &B, const Stmt &First, size_t Offset);

  Block Clauses;
  Side Has = Side::None;

  /// The first clause's third operand, or null.
  const Expr *given() const;
  /// Its own among the slots of a partial result.
  Slots in(const Slots &All) const;
  Slots identity() const;
  /// What one iteration gives.
  Slots own(const Expr *Position) const;
  /// `IsNext` says that From is what `own` gave, for an iteration after all of
  /// Into's.
  void merge(const Slots &Into, const Slots &From, bool IsNext) const;
  /// Faster, for a fold that restarts. After a NaN, only the side is right.
  void mergeUnlessNaN(const Slots &Into, const Slots &From) const;
  /// The side of one iteration. Only the copy decides it if nothing is `given`.
  const Expr *stateOf(const Expr *Copy) const;
  const Expr *hasRestarted(const Expr *State) const;
  const Expr *isChanged(const Slots &Total) const;
  void finish(const Slots &Total) const;

private:
  const Stmt &first() const { return Clauses.front(); }
  Slots combine(Builder::Exprs Old, Builder::Exprs New) const;
  void multiply(const Slots &Into, const Slots &From) const;
  const Expr *wins(const Slots &New, const Slots &Old, bool IsNext) const;

  Builder &B;
  size_t Offset;
};

} // namespace offloadcc

#endif
