// Maps whose iterations are each run by a group of threads.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_GROUPS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_GROUPS_H

#include "../Sharing/Partials.h"
#include "offloadcc/Analysis/Requirements.h"

namespace offloadcc {

/// The threads that run one iteration together. The device may give it fewer
/// members than its `Size`, but always a power of two.
class Group {
public:
  /// Of at most `Wanted` threads, or fewer if they could not merge partial
  /// results of the type `One`, which may be null.
  Group(Builder &B, const GroupSizes &Sizes, int64_t Wanted, const Type *One);

  const Expr *member() const;
  const Expr *members() const;
  const Expr *isFirst() const;

  /// Emits a map of such groups. The location and the schedule are `Like`'s.
  void emitMap(const Stmt &Like, llvm::StringRef Index, const Expr *Count,
               llvm::function_ref<void(const Expr *)> Body) const;

  /// Emits code after which the first member has what all had in `Own`, merged
  /// in their order. All members must reach it.
  void merge(const Partials &Parts, const Partials::Slots &Own) const;

  int64_t Size;

private:
  void mergeWarp(const Partials &Parts, const Partials::Slots &Own) const;

  Builder &B;
  const Type *One;
  /// How many neighbours can exchange a partial result through no memory.
  int64_t Warp;
};

/// The size of a map's groups, or one if each iteration has a single thread.
inline int64_t groupSizeOf(const Stmt &Map) {
  return Map.Operands.size() > 1 ? Map.operand(1)->asInt().value_or(1) : 1;
}

void emitBarrier(Builder &B);

/// The functions that no member of a group may leave early, as the others would
/// wait for it.
FunctionSet functionsThatWait(const Module &M);

} // namespace offloadcc

#endif
