// What code does besides computing a value.

#ifndef OFFLOADCC_IR_EFFECTS_H
#define OFFLOADCC_IR_EFFECTS_H

#include "offloadcc/IR/IR.h"

namespace offloadcc {

struct Effects {
  enum Kind : uint16_t {
    /// It names memory behind a pointer, or a global.
    Accesses = 1 << 0,
    /// It assigns such memory.
    Writes = 1 << 1,
    /// It can be undefined for some operands, as a division by zero is.
    MayFault = 1 << 2,
    Volatile = 1 << 3,
    /// It is atomic, a directive, a step of the host or an intrinsic that acts.
    Acts = 1 << 4,
    /// It asks which thread it is on.
    OfThread = 1 << 5,
    Prints = 1 << 6,
    Stops = 1 << 7,
    /// It calls a function whose effects are not among these.
    Calls = 1 << 8,
    /// It allocates or frees, and so also acts.
    UsesHeap = 1 << 12,

    /// What must be neither dropped nor repeated.
    Lasting = Writes | Volatile | Acts | Prints | Stops | Calls,
  };
  unsigned Bits = 0;

  bool any(unsigned Wanted) const { return Bits & Wanted; }
};

/// Of one node, without its operands.
Effects ownEffects(const Expr *E);
Effects effectsOf(const Expr *E);
Effects effectsOf(llvm::ArrayRef<Stmt> Body);
/// With those of all that it calls, in place of `Calls`.
Effects effectsWithCallees(llvm::ArrayRef<Stmt> Body);

/// Whether it, or anything that it calls, allocates or frees.
inline bool usesHeap(llvm::ArrayRef<Stmt> Body) {
  return effectsWithCallees(Body).any(Effects::UsesHeap);
}

inline bool hasEffects(const Expr *E) {
  return effectsOf(E).any(Effects::Lasting);
}

/// Whether a node must be a statement of its own, to run in a fixed order.
inline bool needsSequence(const Expr *E) {
  return ownEffects(E).any(Effects::Acts | Effects::Calls);
}

} // namespace offloadcc

#endif
