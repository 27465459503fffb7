#ifndef OFFLOADCC_ANALYSIS_STORES_H
#define OFFLOADCC_ANALYSIS_STORES_H

#include "offloadcc/IR/Walk.h"

namespace offloadcc {

/// Whether two places may share a byte, judging by their types alone. A member
/// of a union may be read as any type.
bool placesMayAlias(const Expr *A, const Expr *Other, bool ByTypes);

/// Some stores that a pointer could see. `Addressed` are the variables that
/// pointers may lead to.
class VisibleStores {
public:
  VisibleStores(const VariableSet &Addressed, bool ByTypes)
      : Addressed(Addressed), ByTypes(ByTypes) {}

  /// Returns whether a pointer could see it.
  bool add(const Expr *Place);
  void addUnknown() { HasUnknown = true; }
  /// Whether E is a scalar place that one of them may change.
  bool mayChange(const Expr *E) const;

private:
  bool isVisible(const Expr *Place) const;

  const VariableSet &Addressed;
  bool ByTypes, HasUnknown = false;
  /// One of each type.
  llvm::SmallVector<const Expr *> Places;
};

} // namespace offloadcc

#endif
