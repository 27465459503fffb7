#ifndef OFFLOADCC_RUNTIME_MEMORY_RADIXSORT_H
#define OFFLOADCC_RUNTIME_MEMORY_RADIXSORT_H

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace offloadcc::runtime {

inline constexpr unsigned RadixBits = 11;
/// Fewer items than this are sorted sooner by comparing them.
inline constexpr size_t Radix = 1 << RadixBits;

/// Sorts items by their unsigned `Begin`, in linear time. `Spare` has the same
/// size. Returns whichever of the two then holds them.
template <typename Item>
std::span<Item> radixSort(std::span<Item> Items, std::span<Item> Spare) {
  uint64_t Varying = 0;
  for (const Item &Each : Items)
    Varying |= Each.Begin ^ Items.front().Begin;
  while (Varying) {
    const int Shift = std::countr_zero(Varying);
    Varying &= ~(uint64_t{Radix - 1} << Shift);
    std::vector<size_t> Next(Radix);
    for (const Item &Each : Items)
      ++Next[(Each.Begin >> Shift) % Radix];
    std::exclusive_scan(Next.begin(), Next.end(), Next.begin(), size_t{0});
    for (const Item &Each : Items)
      Spare[Next[(Each.Begin >> Shift) % Radix]++] = Each;
    std::swap(Items, Spare);
  }
  return Items;
}

} // namespace offloadcc::runtime

#endif
