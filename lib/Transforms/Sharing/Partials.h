// Partial results: what some of a map's iterations add up to. Two of them
// merge, so that they can form a tree.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_PARTIALS_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_PARTIALS_H

#include "Folds.h"
#include "Sharing.h"

namespace offloadcc {

/// A name for a place's copy that none of `Fields` has.
std::string fieldName(const Expr *Place, llvm::ArrayRef<Field> Fields);

/// A partial result has a fold for each reduction, selection and last value.
class Partials {
public:
  /// The places, or values, of one partial result.
  using Slots = Fold::Slots;

  /// For the clauses in Body, at any depth. If the `LastIsKnown`, that
  /// iteration stores what all iterations write.
  Partials(Builder &B, Statements Body, bool LastIsKnown);

  bool empty() const { return Fields.empty(); }
  size_t size() const { return Folded.size(); }
  llvm::ArrayRef<Fold> folds() const { return Folded; }
  /// Each partial result must hold neighbouring iterations, and merge with the
  /// one that follows it.
  bool isOrdered() const;
  /// Whether a NaN has come to any fold that is ordered.
  const Expr *hasRestarted(const Slots &Partial) const;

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
  /// `Ordered` may take over the folds that restart, with the iteration's
  /// slots.
  void lowerClauses(
      Block &Body, const Slots &Into, const Expr *Position, const Expr *Last,
      llvm::function_ref<void(const Fold &, const Slots &)> Ordered = {}) const;
  /// Changes the shared objects. Those that no iteration changed are not
  /// touched, so their pointers may be null.
  void finish(const Slots &Total) const;

private:
  Builder &B;
  std::vector<Fold> Folded, Stored;
  std::vector<Field> Fields;
  Slots Identities;
};

} // namespace offloadcc

#endif
