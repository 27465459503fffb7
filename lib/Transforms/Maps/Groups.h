// Maps whose iterations are each run by a group of threads.

#ifndef OFFLOADCC_LIB_TRANSFORMS_MAPS_GROUPS_H
#define OFFLOADCC_LIB_TRANSFORMS_MAPS_GROUPS_H

#include "../Sharing/Partials.h"
#include "offloadcc/Analysis/Requirements.h"

namespace offloadcc {

/// Enough groups to keep the memory of a large GPU busy.
constexpr int64_t MaxGroups = 2048;

/// The length, a multiple of `Unit`, of at most `Most` stretches that cover a
/// count of zero or more.
const Expr *stretchFor(Builder &B, const Expr *Count, int64_t Most,
                       int64_t Unit);

/// The number of one of `Total` iterations; see Intrinsics.def.
const Expr *inShare(Builder &B, const Expr *Number, const Expr *Total);

/// Whether the lanes of a warp can exchange such a value.
bool canShuffle(const Type *Ty);
/// The same for each field of a record.
bool canShuffleFields(const Type *Record);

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

  /// Emits a map of such groups.
  void emitMap(llvm::StringRef Schedule, llvm::StringRef Index,
               const Expr *Count,
               llvm::function_ref<void(const Expr *)> Body) const;

  /// Emits a map of one group that runs none of the author's code. Serial code
  /// may follow it in its launch.
  void emitAlone(llvm::function_ref<void()> Body) const;

  /// Where a member's piece of that many elements starts and ends.
  std::pair<const Expr *, const Expr *> pieceOf(const Expr *Count) const;

  /// Emits code that replaces each member's variables by all that precedes
  /// them, and returns the total. All members must reach it.
  const Expr *scan(const Combining &By, Builder::Exprs Own) const;
  /// Where one of a member's `Count` variables stands in that order.
  const Expr *placeInScan(int64_t Which, int64_t Count) const;

  /// Emits code after which the first member has what all had in `Own`, merged
  /// in their order. All members must reach it.
  void merge(const Partials &Parts, const Partials::Slots &Own) const;
  /// Emits code that gives all members what the first has.
  void broadcast(const Partials &Parts, const Partials::Slots &Own) const;
  /// Emits a barrier for these threads, which may be a part of their map's
  /// group if they are within a warp.
  void wait() const;

  int64_t Size;

private:
  /// Emits a loop over the powers of two below the size of a warp.
  void doubling(llvm::function_ref<void(const Expr *)> Body) const;
  const Expr *shuffled(llvm::StringRef How, const Expr *Value,
                       const Expr *By) const;
  const Expr *declareShared(const Type *Ty) const;
  const Expr *inWarps(const Expr *Threads) const;
  const Expr *isFirstOf(int64_t Neighbours) const;
  /// Returns the total of the warps, and has `Own` hold that of earlier ones.
  const Expr *scanWarps(const Combining &By, const Expr *Own) const;

  Builder &B;
  const Type *One;
  /// How many neighbours can exchange a partial result through no memory.
  int64_t Warp;
};

/// Emits a member's loop over its part of one of the stretches that cover
/// `Total`. It has a piece of its own, unless members take them `InTurns`.
/// The loop is a function of its own, since a failure returns from that.
void emitSharedStretch(Builder &B, const Function &In, const Expr *Which,
                       const Expr *Length, const Expr *Total,
                       const Expr *Member, const Expr *Members, bool InTurns,
                       llvm::function_ref<void(const Expr *)> Body);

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
