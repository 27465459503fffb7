// Finding the program's data, on the device that OFFLOADCC_TARGET names.

#include "Glue.h"
#include "offloadcc/runtime.h"

#include <array>
#include <deque>
#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

using namespace offloadcc::test;
using testing::ExitedWithCode;

/// Names only `Root`, and has the device write both ends of the array.
static void expectFoundFrom(const int *Root, int *Values, size_t Count) {
  Values[0] = Values[Count - 1] = 10;
  runRegion([&](offloadcc_region *Region) {
    copyInAndOut(Region, 0, Root, 0, "root");
    offloadcc_upload(Region, 0);
    for (const int *End : {Values, Values + Count - 1})
      launch(Region, "add", 1,
             offloadcc_place(Region, 0) + ((End - Root) * sizeof(int)),
             int64_t(1), 1);
  });
  EXPECT_EQ(Values[0], 11);
  EXPECT_EQ(Values[Count - 1], 11);
}

static void expectFound(void *Memory, size_t Size) {
  auto *Values = static_cast<int *>(Memory);
  const size_t Count = Size / sizeof(int);
  for (const size_t Index : {size_t(0), Count / 2, Count})
    expectFoundFrom(Values + Index, Values, Count);
}

/// Memory in which a scan finds nothing by itself.
static Node *takeFromBreak() {
  auto *Start = static_cast<char *>(sbrk(8192));
  return new (Start + (-reinterpret_cast<uintptr_t>(Start) % 4096)) Node;
}

TEST(Extent, HeapBlocksOfEverySize) {
  for (const size_t Size : {8, 24, 1000, 40000, 1 << 20}) {
    std::vector<int> Values(Size / sizeof(int));
    expectFound(Values.data(), Size);
  }
}

TEST(Extent, EveryAllocationFunction) {
  void *Aligned = nullptr;
  ASSERT_EQ(posix_memalign(&Aligned, 256, 4096), 0);
  for (void *Block :
       {calloc(1024, 4), realloc(malloc(8), 4096),
        reallocarray(malloc(9000), 1024, 4), aligned_alloc(64, 4096),
        memalign(64, 4096), valloc(4096), pvalloc(4096), Aligned}) {
    // Only a recorded block is found through a pointer in data.
    Node *Last = new (static_cast<Node *>(Block) + 255) Node;
    const auto First = std::make_unique<Node>(Node{Last, 0});
    incrementList(First.get(), 2);
    EXPECT_EQ(Last->Value, 1);
    free(Block);
  }
}

TEST(Extent, StackAndStatic) {
  int OnStack[100];
  static int Static[100];
  expectFound(OnStack, sizeof OnStack);
  expectFound(Static, sizeof Static);
}

TEST(Extent, CycleThroughEveryKindOfMemory) {
  constexpr size_t Page = 65536;
  auto *Pages =
      static_cast<char *>(mmap(nullptr, 3 * Page, PROT_READ | PROT_WRITE,
                               MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_EQ(munmap(Pages, Page), 0);
  ASSERT_EQ(mprotect(Pages + Page, Page, PROT_NONE), 0);
  static Node Static;
  Node OnStack;
  const auto OnHeap = std::make_unique<Node>();
  Node *Registered = takeFromBreak();
  offloadcc_register_memory(Registered, sizeof(Node));

  const std::array Cycle = {OnHeap.get(), &Static, &OnStack,
                            new (Pages + (2 * Page)) Node, Registered};
  for (size_t I = 0; I < Cycle.size(); ++I)
    *Cycle[I] = {Cycle[(I + 1) % Cycle.size()], 0};
  incrementList(Cycle[0], 2 * Cycle.size());
  for (const Node *Each : Cycle)
    EXPECT_EQ(Each->Value, 2);
  offloadcc_unregister_memory(Registered);
  munmap(Pages + Page, 2 * Page);
  Static = {};
}

TEST(Extent, LongList) {
  std::vector<std::unique_ptr<Node>> Nodes;
  for (int I = 0; I < 2000; ++I)
    Nodes.push_back(
        std::make_unique<Node>(Node{I ? Nodes.back().get() : nullptr, I}));
  incrementList(Nodes.back().get(), 2000);
  for (int I = 0; I < 2000; ++I)
    ASSERT_EQ(Nodes[I]->Value, I + 1);
}

TEST(Extent, StackOfTheMainThreadFromAnother) {
  Node OnMain;
  std::thread([&] {
    Node OnWorker{&OnMain, 0};
    incrementList(&OnWorker, 2);
    EXPECT_EQ(OnWorker.Value, 1);
  }).join();
  EXPECT_EQ(OnMain.Value, 1);
}

TEST(ExtentThreads, LaunchWhileOthersFree) {
  // Every scan reaches, through this, blocks that other threads are freeing.
  static std::array<void *volatile, 4> Latest;
  std::deque<std::jthread> Threads;
  for (void *volatile &Mine : Latest)
    Threads.emplace_back([&Mine] {
      const auto Last =
          std::make_unique<Node>(Node{reinterpret_cast<Node *>(&Latest), 0});
      const auto First = std::make_unique<Node>(Node{Last.get(), 0});
      for (int Round = 0; Round < 20; ++Round) {
        Mine = realloc(malloc(1 << 18), 1 << 19);
        incrementList(First.get(), 2);
        free(Mine);
      }
      EXPECT_EQ(Last->Value, 20);
    });
}

TEST(ExtentFailure, UnknownRoot) {
  EXPECT_EXIT(
      increment(reinterpret_cast<int *>(0x12340), 1), ExitedWithCode(1),
      "prog.c:5:1.*'values' points to 0x12340.*offloadcc_register_memory");
}

TEST(ExtentFailure, PointerToMemoryNoLongerRegistered) {
  const auto First = std::make_unique<Node>(Node{takeFromBreak() + 1, 0});
  offloadcc_register_memory(First->Next, sizeof(Node));
  offloadcc_unregister_memory(First->Next);
  EXPECT_EXIT(incrementList(First.get(), 2), ExitedWithCode(1),
              "followed the pointer 0x[0-9a-f]+010.*offloadcc_register_memory");
}
