#ifndef OFFLOADCC_LIB_TRANSFORMS_LANES_MATHSITES_H
#define OFFLOADCC_LIB_TRANSFORMS_LANES_MATHSITES_H

#include "offloadcc/IR/Walk.h"
#include <set>

namespace offloadcc {

/// The calls in the source that lanes give to the vector math library. Its last
/// bits are not those of the scalar library, so an iteration that runs alone
/// must use it too.
class MathSites {
public:
  /// A call of the library that does what `Math` does, on other operands.
  /// With a mask, it skips the registers that have no active lane.
  const Expr *call(Builder &B, const Expr *Math, Builder::Exprs Operands,
                   const Expr *Mask = nullptr);
  /// Has the scalar code of the module use the library at the same sites.
  void matchScalarCode(Builder &B);

private:
  using Site =
      std::tuple<llvm::StringRef, unsigned, unsigned, MathFunction, unsigned>;
  static Site siteOf(const Expr *Math);

  std::set<Site> Sites;
};

/// Turns `pow(x, 2)` into a product, as the C compiler would in scalar code
/// alone.
void foldSquares(Builder &B);

} // namespace offloadcc

#endif
