#include "arena/WriteBack.h"

#include <bit>
#include <cstdint>
#include <cstring>

namespace offloadcc::runtime {

static_assert(std::endian::native == std::endian::little);

static constexpr size_t BlockSize = 64;

static uint64_t loadWord(const std::byte *Bytes) {
  uint64_t Word = 0;
  std::memcpy(&Word, Bytes, sizeof Word);
  return Word;
}

/// Bit i is set if byte i of the two blocks differs.
static uint64_t changedBytes(const std::byte *Before, const std::byte *After) {
  uint64_t Differences[BlockSize / 8];
  uint64_t Any = 0;
  for (size_t I = 0; I < BlockSize / 8; ++I) {
    Differences[I] = loadWord(Before + (8 * I)) ^ loadWord(After + (8 * I));
    Any |= Differences[I];
  }
  if (!Any)
    return 0;
  uint64_t Mask = 0;
  for (size_t I = 0; I < BlockSize / 8; ++I) {
    constexpr uint64_t Low = 0x7f7f7f7f7f7f7f7f;
    const uint64_t TopBits =
        (((Differences[I] & Low) + Low) | Differences[I]) & ~Low;
    // The product gathers the top bit of each byte in the highest byte.
    Mask |= (TopBits * 0x0002040810204081 >> 56) << (8 * I);
  }
  return Mask;
}

/// Stores each unit that starts at a set bit.
template <typename Unit>
static void storeUnits(uint64_t Starts, const std::byte *After,
                       std::byte *Host) {
  for (; Starts; Starts &= Starts - 1) {
    const int At = std::countr_zero(Starts);
    std::memcpy(Host + At, After + At, sizeof(Unit));
  }
}

void storeChangedBytes(const std::byte *Before, const std::byte *After,
                       size_t Size, std::byte *Host) {
  size_t At = 0;
  for (; At + BlockSize <= Size; At += BlockSize) {
    const uint64_t Bytes = changedBytes(Before + At, After + At);
    if (!Bytes)
      continue;
    // Each byte goes in the widest aligned unit that changed as a whole.
    const uint64_t Pairs = Bytes & (Bytes >> 1) & 0x5555555555555555;
    const uint64_t Quads = Pairs & (Pairs >> 2) & 0x1111111111111111;
    const uint64_t Words = Quads & (Quads >> 4) & 0x0101010101010101;
    storeUnits<uint64_t>(Words, After + At, Host + At);
    storeUnits<uint32_t>(Quads & ~(Words * 0x11), After + At, Host + At);
    storeUnits<uint16_t>(Pairs & ~(Quads * 0x5), After + At, Host + At);
    storeUnits<uint8_t>(Bytes & ~(Pairs * 0x3), After + At, Host + At);
  }
  for (; At < Size; ++At)
    if (Before[At] != After[At])
      Host[At] = After[At];
}

} // namespace offloadcc::runtime
