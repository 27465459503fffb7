#ifndef OFFLOADCC_ANALYSIS_LIVENESS_H
#define OFFLOADCC_ANALYSIS_LIVENESS_H

#include "offloadcc/IR/Walk.h"
#include "llvm/ADT/BitVector.h"

namespace offloadcc {

/// Which variables may still be read, by name, at the edges of each compound
/// statement. Reads through pointers are not seen. The function must not change
/// while this is in use.
class Liveness {
public:
  explicit Liveness(const Function &F);

  using Set = llvm::BitVector;
  const Set &after(const Stmt &S) const { return After.at(&S); }
  /// For the body of a map or loop, this leaves out what only later iterations,
  /// or the code after it, would read.
  const Set &readFirstIn(const Block &Body) const { return Exposed.at(&Body); }
  const Set &before(const Block &Body) const { return Before.at(&Body); }
  bool holds(const Set &Live, const Variable *V) const;

private:
  struct Targets {
    const Set *Break, *Continue;
  };
  Set block(const Block &Body, Set Live, Targets To);
  Set stmt(const Stmt &S, Set Live, Targets To);
  Set loop(const Stmt &S, const Set &Out);
  void read(const Expr *E, Set &Live) const;

  llvm::DenseMap<const Variable *, unsigned> Numbers;
  llvm::DenseMap<const Stmt *, Set> After, AtHead;
  llvm::DenseMap<const Block *, Set> Before, Exposed;
};

} // namespace offloadcc

#endif
