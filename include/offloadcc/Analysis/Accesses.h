// What an entry, and all that it calls or launches, does to outer memory.

#ifndef OFFLOADCC_ANALYSIS_ACCESSES_H
#define OFFLOADCC_ANALYSIS_ACCESSES_H

#include "offloadcc/Analysis/Symbolic.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/PointerUnion.h"

namespace offloadcc {

/// Where outer memory is reached from: a pointer that the entry is given or
/// peeks at, or a global. Two of them may well lead to the same bytes.
using OuterRoot = llvm::PointerUnion<const Variable *, const Global *>;

/// Bytes from a root. With an unknown end it is the root's whole allocation.
struct ByteRange {
  Symbolic Begin, End;

  bool isKnown() const { return Begin && End; }
  bool contains(const ByteRange &Other) const {
    return isAtMost(Begin, Other.Begin) && isAtMost(Other.End, End);
  }
  bool operator<(const ByteRange &Other) const {
    return std::tie(Begin, End) < std::tie(Other.Begin, Other.End);
  }
};

/// What is done through one root. The ranges are invariant.
struct Footprint {
  /// May be read before the entry has written it.
  std::vector<ByteRange> Read;
  /// May be written.
  std::vector<ByteRange> Written;
  /// Is written for certain, if its guards hold.
  std::vector<ByteRange> Overwritten;
  /// Is pointed to by what the host computes from the root. The host has only
  /// offsets in the arena, and one from outside it could pass for null.
  std::vector<ByteRange> Passed;
  /// The pointer is compared, subtracted, made an integer or stored in outer
  /// memory.
  bool Observed = false;
  /// Memory is accessed, or even written, through pointers that are found in
  /// what it points to.
  bool Followed = false, WrittenBeyond = false;
};

/// A kind of store to outer memory.
struct OuterStore {
  /// Null unless the pointer comes straight from one root.
  OuterRoot Root;

  /// Void for a store by a target's own function.
  const Type *Ty;
  /// If a field is stored by name.
  const Type *Record;
  uint64_t Member;

  bool operator<(const OuterStore &Other) const {
    return std::tie(Root, Ty, Record, Member) <
           std::tie(Other.Root, Other.Ty, Other.Record, Other.Member);
  }
};

struct Accesses {
  llvm::DenseMap<OuterRoot, Footprint> Footprints;
  /// A pointer of no known origin is accessed, or even written through. It may
  /// lead to anything that any root does.
  bool ReadsAnywhere = false, WritesAnywhere = false;

  std::set<OuterStore> Stores;
  /// The types that memory of another type is accessed as.
  llvm::DenseSet<const Type *> CastTo;
  /// Memory that holds pointers is accessed as another type.
  bool Punned = false;
};

/// `Entry` is an entry or a host function, with direct calls and no spaces yet.
/// It does not assign its parameters.
Accesses findAccesses(const Function &Entry, Builder &B, Symbols &Terms);

} // namespace offloadcc

#endif
