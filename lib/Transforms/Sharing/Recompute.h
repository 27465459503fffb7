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
  /// Lets `With` stand for a term.
  void define(const Term *Value, const Expr *With) { Known[Value] = {With, 1}; }
  /// Adds the reads that `Value` repeats although the iteration may have stored
  /// before them. No store of the map may reach those.
  void addLateReads(const Term *Value,
                    llvm::DenseSet<const Expr *> &Into) const;

private:
  const Expr *build(const Term *Value, Builder::Exprs Operands);

  Builder &B;
  /// With the number of nodes.
  llvm::DenseMap<const Term *, std::pair<const Expr *, size_t>> Known;
  llvm::DenseMap<const Term *, const Visit *> Loads;
  llvm::DenseSet<const Term *> Continuing;
};

} // namespace offloadcc

#endif
