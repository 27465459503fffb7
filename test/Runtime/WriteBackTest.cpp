#include "arena/WriteBack.h"

#include <gtest/gtest.h>
#include <random>

TEST(WriteBack, StoresExactlyTheChangedBytes) {
  std::mt19937 Random(1);
  for (unsigned Round = 0; Round < 2000; ++Round) {
    const size_t Size = Random() % 300;
    const unsigned Sixteenths = Round % 17;
    std::vector<std::byte> Before, After, Host, Expected;
    for (size_t I = 0; I < Size; ++I) {
      const bool Changes = Random() % 16 < Sixteenths;
      Before.push_back(std::byte(Random()));
      After.push_back(Before[I] ^ std::byte(Changes ? 1 << (Random() % 8) : 0));
      Host.push_back(~Before[I]);
      Expected.push_back(Changes ? After[I] : Host[I]);
    }
    offloadcc::runtime::storeChangedBytes(Before.data(), After.data(), Size,
                                          Host.data());
    ASSERT_EQ(Host, Expected) << Round;
  }
}
