// Partial results: what some of a map's iterations add up to. Two of them merge
// in either order, so that they can form a tree.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_PARTIALS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_PARTIALS_H

#include "Sharing.h"

namespace offloadcc {

const Expr *combined(Builder &B, const Combining &Is, const Expr *Old,
                     const Expr *New);
const Expr *identityOf(Builder &B, const Stmt &Clause);
/// A name for a place's copy that none of `Fields` has.
std::string fieldName(const Expr *Place, llvm::ArrayRef<Field> Fields);

/// A partial result has a value for each reduction and each last value. The
/// latter comes with its iteration's position, counted from one.
class Partials {
public:
  /// The places, or values, of one partial result.
  using Slots = llvm::SmallVector<const Expr *>;

  /// For the clauses in Body, at any depth. If the `LastIsKnown`, that
  /// iteration stores what all iterations write.
  Partials(Builder &B, Statements Body, bool LastIsKnown);

  bool empty() const { return Fields.empty(); }
  size_t size() const { return Folded.size(); }

  /// A record for one partial result, or with an array in each field.
  const Type *type(const llvm::Twine &Name, uint64_t Count = 0) const;
  Slots slots(const Expr *Record, const Expr *I = nullptr) const;

  /// Declares a partial result that holds no iteration yet.
  Slots declare(const Type *Record) const;
  void reset(const Slots &Into) const;
  void copy(const Slots &Into, const Slots &From) const;
  void merge(const Slots &Into, const Slots &From) const;
  /// Replaces the clauses in Body by code that adds the iteration to a partial
  /// result. Positions count from zero, and those that go into one must grow.
  void lowerClauses(Block &Body, const Slots &Into, const Expr *Position,
                    const Expr *Last) const;
  /// Changes the shared objects. Those that no iteration changed are not
  /// touched, so their pointers may be null.
  void finish(const Slots &Total) const;

private:
  struct Part {
    Stmt Clause;
    Block Guards;
    /// Where its fields start, and how many hold values.
    size_t First = 0, Count = 1;
    /// A field follows these with the position of the latest assignment.
    bool Stamped = false;

    bool isReduced() const { return Clause.K == Stmt::Reduce; }
    /// Null if every iteration assigns its value, or if that does not matter.
    const Expr *written() const {
      return Clause.Operands.size() > 2 ? Clause.operand(2) : nullptr;
    }
  };
  Slots combine(const Stmt &Clause, Builder::Exprs Old,
                Builder::Exprs New) const;
  const Expr *isChanged(const Stmt &Clause, Builder::Exprs Total) const;
  void checkGuards(const Part &P) const;
  void endIteration(const Slots &Into, const Expr *Position,
                    const Expr *Last) const;
  void accumulate(const Part &P, const Slots &Into, const Slots &From) const;
  void keep(const Part &P, const Slots &Into, const Expr *Condition,
            const Expr *Value, const Expr *Stamp) const;
  Builder &B;
  std::vector<Part> Folded, Stored;
  std::vector<Field> Fields;
  /// For each field: the shared place, the iteration's copy, the identity.
  Slots Places, Owns, Identities;
};

} // namespace offloadcc

#endif
