#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_RANGES_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_RANGES_H

#include "offloadcc/IR/Walk.h"
#include "llvm/IR/ConstantRange.h"

namespace offloadcc {

/// The values that a function's integers of up to 32 bits can have. C promotes
/// bytes to `int`, but sums of a few of them fit lanes of half that width.
class Ranges {
public:
  explicit Ranges(const Function &F);

  bool fits16Bits(const Expr *E, bool Signed) const;

private:
  /// In 64 bits, so that nothing overflows.
  llvm::ConstantRange of(const Expr *E) const;
  llvm::ConstantRange computed(const Expr *E) const;

  llvm::DenseMap<const Variable *, llvm::ConstantRange> Variables;
  mutable llvm::DenseMap<const Expr *, llvm::ConstantRange> Known;
};

} // namespace offloadcc

#endif
