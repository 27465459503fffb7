// What a map asks of the runtime before it runs: on the host, and in a region
// on the device that OFFLOADCC_TARGET names.

#include "Glue.h"
#include "offloadcc/runtime.h"

#include <cstring>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <thread>

using namespace offloadcc::test;

static int Static[64];

static bool apart(const void *Pointer, const void *Other) {
  const auto First = reinterpret_cast<int64_t>(Pointer),
             Second = reinterpret_cast<int64_t>(Other);
  EXPECT_EQ(offloadcc_host_apart(First, Second),
            offloadcc_host_apart(Second, First));
  return offloadcc_host_apart(First, Second);
}

TEST(Apart, TellsHeapBlocksApart) {
  for (const size_t Size : {1, 6, 1000, 10 << 20}) {
    const std::vector<int> One(Size), Other(Size);
    EXPECT_TRUE(apart(One.data(), Other.data())) << Size;
    EXPECT_TRUE(apart(&One.back(), &Other[Size / 2])) << Size;
    EXPECT_FALSE(apart(One.data(), One.data())) << Size;
    EXPECT_FALSE(apart(One.data(), &One.back())) << Size;
    EXPECT_FALSE(apart(One.data(), One.data() + Size)) << Size;
    EXPECT_FALSE(apart(One.data() - 1, One.data())) << Size;
  }
}

TEST(BlockSize, IsKnownAtTheStartOfAHeapBlock) {
  const auto SizeAt = [](const int *Pointer) {
    return offloadcc_host_block_size(reinterpret_cast<int64_t>(Pointer));
  };
  const std::vector<int> Before(100), Heap(100);
  EXPECT_GE(SizeAt(Heap.data()), 400);
  EXPECT_LT(SizeAt(Heap.data()), 500);
  EXPECT_EQ(SizeAt(&Heap[4]), 0);
  EXPECT_EQ(SizeAt(Static), 0);
  EXPECT_EQ(SizeAt(nullptr), 0);
}

TEST(Apart, TellsKindsOfMemoryApart) {
  const auto Check = [] {
    const int Local[64] = {};
    const std::vector<int> Heap(64);
    EXPECT_TRUE(apart(Local, Heap.data()));
    EXPECT_TRUE(apart(Local, Static));
    EXPECT_TRUE(apart(Static, Heap.data()));
    EXPECT_FALSE(apart(Local, Local + 63));
    EXPECT_FALSE(apart(Static, Static + 63));
  };
  Check();
  std::thread(Check).join();
}

TEST(Apart, KnowsMappedMemoryOnlyIfItIsRegistered) {
  auto *Pool = static_cast<char *>(
      mmap(nullptr, 1 << 16, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  EXPECT_TRUE(apart(Pool, Static));
  EXPECT_FALSE(apart(Pool, Pool + 20000));
  offloadcc_register_memory(Pool, 10000);
  EXPECT_FALSE(apart(Pool, Pool + 20000));
  offloadcc_register_memory(Pool + 20000, 10000);
  EXPECT_TRUE(apart(Pool, Pool + 20000));
  EXPECT_FALSE(apart(Pool, Pool + 9999));
  offloadcc_unregister_memory(Pool);
  offloadcc_unregister_memory(Pool + 20000);
  munmap(Pool, 1 << 16);
}

TEST(Scratch, NestsAndIsKept) {
  const auto Check = [] {
    auto *Outer = static_cast<char *>(offloadcc_host_scratch(100));
    std::memset(Outer, 1, 100);
    for (const int64_t Size : {0, 3, 5 << 20}) {
      void *Inner = offloadcc_host_scratch(Size);
      ASSERT_NE(Inner, nullptr);
      EXPECT_EQ(reinterpret_cast<uintptr_t>(Inner) % 64, 0U);
      std::memset(Inner, 2, Size);
      offloadcc_host_release(Inner);
      EXPECT_EQ(offloadcc_host_scratch(Size), Inner);
      offloadcc_host_release(Inner);
    }
    for (const int64_t Size : {int64_t{-1}, int64_t{1} << 60, INT64_MAX})
      EXPECT_EQ(offloadcc_host_scratch(Size), nullptr);
    offloadcc_host_release(nullptr);
    EXPECT_EQ(std::string(Outer, 100), std::string(100, 1));
    offloadcc_host_release(Outer);
  };
  Check();
  std::thread(Check).join();
}

TEST(Inspection, TellsNeighboursInTheArenaApart) {
  std::vector<int> One(6), Other(6);
  runRegion([&](offloadcc_region *Region) {
    copyIn(Region, 0, One.data(), 0, "one");
    copyIn(Region, 1, Other.data(), 0, "other");
    copyIn(Region, 2, &One[4], 0, "inside");
    offloadcc_upload(Region, 0);
    const auto Apart = [&](uint32_t First, uint32_t Second) {
      return offloadcc_region_apart(Region, offloadcc_place(Region, First),
                                    offloadcc_place(Region, Second));
    };
    EXPECT_TRUE(Apart(0, 1));
    EXPECT_TRUE(Apart(1, 2));
    EXPECT_FALSE(Apart(0, 2));
  });
}

TEST(Inspection, KnowsAPointerThatLiesFarFromItsRoom) {
  std::vector<int> First(4000), Second(4000);
  auto [Low, High] = std::minmax({First.data(), Second.data()});
  runRegion([&](offloadcc_region *Region) {
    // The offset of `far` lies among those of `other`.
    copyIn(Region, 0, Low, 0, "other");
    offloadcc_allocate(Region, High, 0, 8000, 8100, 0, "far");
    offloadcc_allocate(Region, High + 2000, 0, 0, 100, 0, "same");
    offloadcc_upload(Region, 0);
    EXPECT_FALSE(offloadcc_region_apart(Region, offloadcc_place(Region, 1),
                                        offloadcc_place(Region, 2)));
  });
}

TEST(Inspection, KeepsTheArenaWhenScratchMakesItGrow) {
  std::vector<int> Values = {7, 0, 0};
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, Values.data(), 0, "values");
    offloadcc_upload(Region, OFFLOADCC_UPLOAD_SCRATCH);
    const uint64_t Data = offloadcc_place(Region, 0);
    const uint64_t Outer = offloadcc_region_scratch(Region, 4);
    launch(Region, "copy_int", 1, Outer, Data);

    constexpr int64_t Size = 300000;
    const uint64_t Inner = offloadcc_region_scratch(Region, Size);
    EXPECT_EQ(Inner, Outer + 64);
    EXPECT_EQ(Inner % 64, 0U);
    launch(Region, "copy_int", 1, Inner + Size - 4, Outer);
    launch(Region, "copy_int", 1, Data + 4, Inner + Size - 4);
    offloadcc_region_release(Region, Inner);

    for (const int64_t TooMuch : {int64_t{-1}, int64_t{1} << 50})
      EXPECT_EQ(offloadcc_region_scratch(Region, TooMuch), 0U);
    EXPECT_EQ(offloadcc_region_scratch(Region, 0), Inner);
    launch(Region, "copy_int", 1, Data + 8, Outer);
  });
  EXPECT_EQ(Values, (std::vector{7, 7, 7}));
}

TEST(Inspection, JudgesTheRangesThatTheDeviceWrote) {
  const int64_t Ranges[] = {0, 8, 8, 16};
  runRegion([&](offloadcc_region *Region) {
    copyIn(Region, 0, Ranges, sizeof Ranges, "ranges");
    offloadcc_upload(Region, 0);
    const uint64_t At = offloadcc_place(Region, 0);
    EXPECT_TRUE(offloadcc_region_disjoint(Region, At, 2, 1, 1));
    launch(Region, "add", 1, At + 8, int64_t(1), 1);
    EXPECT_FALSE(offloadcc_region_disjoint(Region, At, 2, 1, 1));
    EXPECT_FALSE(offloadcc_region_disjoint(Region, 0, 2, 1, 1));
  });
}
