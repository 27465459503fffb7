#ifndef OFFLOADCC_RUNTIME_MEMORY_SPAN_H
#define OFFLOADCC_RUNTIME_MEMORY_SPAN_H

#include "offloadcc/abi.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace offloadcc::runtime {

/// The addresses from `Begin` up to `End`, and what is known of them.
struct Span {
  /// The device may write it.
  static constexpr uint32_t Written = 1 << 0;
  /// The device may follow pointers that it finds there.
  static constexpr uint32_t Follow = 1 << 1;
  /// It has room on the device, and is copied neither in nor out.
  static constexpr uint32_t Scratch = 1 << 2;
  /// What pointers in it lead to may be written.
  static constexpr uint32_t WrittenBeyond = 1 << 4;
  /// It has room on the device, and this span gives no reason to copy it in.
  static constexpr uint32_t Unread = 1 << 5;
  /// The device is sure to write all of it.
  static constexpr uint32_t Overwritten = 1 << 6;
  static constexpr uint32_t HeapBlock = 1 << 8;
  /// Parts may be unreadable, or become so at any time.
  static constexpr uint32_t MayFault = 1 << 9;
  static constexpr uint32_t ReadOnly = 1 << 10;
  /// Holds instructions and no data.
  static constexpr uint32_t Code = 1 << 11;
  /// Static data of a library other than the one that holds the entry.
  static constexpr uint32_t OtherLibrary = 1 << 12;
  /// A loaded segment, or a part of one.
  static constexpr uint32_t Static = 1 << 13;
  /// One variable or frame. A pointer to its start is not taken for the end of
  /// the one before.
  static constexpr uint32_t Narrowed = 1 << 14;
  /// The program's arguments or environment, which no scan is to enter.
  static constexpr uint32_t Environment = 1 << 15;

  uint64_t Begin = 0;
  uint64_t End = 0;
  uint32_t Flags = 0;

  uint64_t size() const { return End - Begin; }
  bool contains(uint64_t Address) const {
    return Address >= Begin && Address < End;
  }
  bool overlaps(const Span &Other) const {
    return Begin < Other.End && Other.Begin < End;
  }
  bool has(uint32_t AnyOf) const { return (Flags & AnyOf) != 0; }
  bool operator==(const Span &) const = default;
};

/// The allocator's size field, which lies between neighbouring heap blocks.
inline constexpr uint64_t HeapBridge = sizeof(size_t);

inline uint64_t toAddress(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

template <typename Type = void> Type *toPointer(uint64_t Address) {
  return reinterpret_cast<Type *>(Address);
}

void sortSpans(std::vector<Span> &Spans);

/// Joins sorted spans that overlap or touch, and unites their flags. Heap
/// blocks with only the allocator's size field between them count as touching,
/// which keeps a list of small nodes from paying for a range each.
void coalesce(std::vector<Span> &Sorted);

/// The parts of `From` outside all `Holes`. Both are sorted and disjoint.
std::vector<Span> subtract(const std::vector<Span> &From,
                           const std::vector<Span> &Holes);

/// The parts of `From` inside `Mask`. Both are sorted and disjoint.
std::vector<Span> intersect(const std::vector<Span> &From,
                            const std::vector<Span> &Mask);

/// Adds any spans to sorted and disjoint ones, which stay so. Flags are lost.
void unite(std::vector<Span> &Into, const std::vector<Span> &More);

bool overlapsAny(const std::vector<Span> &Sorted, Span Other);

/// The span that contains `Address`, among sorted and disjoint ones.
std::optional<Span> findSpan(const std::vector<Span> &Sorted, uint64_t Address);

} // namespace offloadcc::runtime

#endif
