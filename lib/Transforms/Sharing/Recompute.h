// Computing a traced value again, apart from its iteration.

#ifndef OFFLOADCC_LIB_TRANSFORMS_SHARING_RECOMPUTE_H
#define OFFLOADCC_LIB_TRANSFORMS_SHARING_RECOMPUTE_H

#include "Trace.h"

namespace offloadcc {

/// Makes expressions that give a term's value before the map has run, from the
/// indices and from memory.
class Recomputer {
public:
  Recomputer(Builder &B, const Trace &Run);

  /// Null if it depends on a loop, on a shared object, or on what is too long
  /// to repeat.
  const Expr *operator()(const Term *Value);
  /// That the first of these conditions hold, as many as can be computed, with
  /// the first pass of each loop for all. `IsWhole` is cleared if any is left.
  const Expr *leading(Terms::List Guards, bool &IsWhole);
  /// Lets `With` stand for a term.
  void define(const Term *Value, const Expr *With) { Known[Value] = {With, 1}; }
  /// The reads that computing these repeats.
  llvm::SmallVector<const Visit *> readsOf(Terms::List Values) const;
  /// Adds those before which the iteration may have stored. No store of the map
  /// may reach them.
  void addLateReads(Terms::List Values,
                    llvm::DenseSet<const Expr *> &Into) const;

private:
  const Expr *inFirstPass(const Term *Value, const Passes &Loop,
                          unsigned Depth = 0);
  const Expr *build(const Term *Value, Builder::Exprs Operands);

  Builder &B;
  /// With the number of nodes.
  llvm::DenseMap<const Term *, std::pair<const Expr *, size_t>> Known;
  llvm::DenseMap<const Term *, const Visit *> Loads;
  /// By their conditions.
  llvm::DenseMap<const Term *, const Passes *> Loops;
};

} // namespace offloadcc

#endif
