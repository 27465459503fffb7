#include "arena/Layout.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <random>

using namespace offloadcc::runtime;
using Spans = std::vector<Span>;

static Spans hostParts(Spans Pieces) {
  for (Span &Piece : Pieces)
    Piece.Flags = 0;
  return Pieces;
}

TEST(Layout, MergesRangesThatOverlapOrTouch) {
  const Layout Arena({{1200, 1300}, {1000, 1100}, {1050, 1200}, {1301, 1400}},
                     0, {});
  ASSERT_EQ(Arena.Ranges.size(), 2U);
  EXPECT_EQ(Arena.Ranges[0].host, 1000U);
  EXPECT_EQ(Arena.Ranges[0].size, 300U);
}

TEST(Layout, BridgesOnlyNeighbouringHeapBlocks) {
  const Layout Arena({{1000, 1024, Span::HeapBlock},
                      {1032, 1056, Span::HeapBlock},
                      {1064, 1088},
                      {1096, 1120, Span::HeapBlock}},
                     0, {});
  EXPECT_EQ(hostParts(Arena.CopiedIn),
            (Spans{{1000, 1056}, {1064, 1088}, {1096, 1120}}));
}

TEST(Layout, KeepsAlignmentAndGaps) {
  const Layout Arena({{1001, 1010}, {1013, 5000}, {7777, 7778}}, 3, {});
  EXPECT_EQ(Arena.Head.range_offset, sizeof(offloadcc_arena) + 32);
  uint64_t End = Arena.Head.range_offset + (3 * sizeof(offloadcc_range));
  for (const offloadcc_range &Range : Arena.Ranges) {
    EXPECT_GE(Range.offset, End + OFFLOADCC_RANGE_GAP);
    EXPECT_EQ((Range.offset - Range.host) % OFFLOADCC_RANGE_ALIGNMENT, 0U);
    End = Range.offset + Range.size;
  }
  EXPECT_GE(Arena.Head.sink_offset, End + OFFLOADCC_RANGE_GAP);
}

TEST(Layout, TranslatesUpToOnePastTheEnd) {
  const Layout Arena({{1000, 1100}}, 0, {});
  EXPECT_EQ(Arena.offsetOf(0), 0U);
  EXPECT_EQ(Arena.offsetOf(1100), Arena.Ranges[0].offset + 100);
  EXPECT_FALSE(Arena.offsetOf(999));
  EXPECT_FALSE(Arena.offsetOf(1101));
}

TEST(Layout, WritesBackNeitherScratchNorDeadFrames) {
  const Layout Arena({{1000, 2000, Span::Written},
                      {1400, 1500, Span::Scratch},
                      {2000, 2100},
                      {2100, 2200, Span::Scratch | Span::Written}},
                     0, {900, 1100});
  EXPECT_EQ(hostParts(Arena.CopiedIn), (Spans{{1000, 2100}}));
  EXPECT_EQ(hostParts(Arena.Written), (Spans{{1100, 1400}, {1500, 2000}}));
}

TEST(Layout, JoinsNearTransfersAndSplitsLargeOnes) {
  EXPECT_EQ(
      planTransfers({{{0, 56}, 0}, {{0, 10}, 400}, {{0, 2500}, 100000}}, 0,
                    1000),
      (Spans{{0, 410}, {100000, 101000}, {101000, 102000}, {102000, 102500}}));
}

TEST(Layout, JoinsNoTransfersAcrossResidentData) {
  EXPECT_EQ(planTransfers({{{0, 10}, 100}, {{0, 10}, 120}}, 200, 1000),
            (Spans{{100, 110}, {120, 130}}));
}

TEST(Layout, CopiesInWhatMayKeepItsOldValue) {
  constexpr uint32_t Out = Span::Written | Span::Unread;
  const Layout Arena(
      {{1000, 2000, Out}, {1100, 2000, Out | Span::Overwritten}, {1500, 1600}},
      0, {});
  EXPECT_EQ(hostParts(Arena.CopiedIn), (Spans{{1000, 1100}, {1500, 1600}}));
}

TEST(Layout, LeavesHomesWhereTheyAre) {
  const Layout Arena({{1000, 1100}, {5100, 5200}}, 0, {}, {{5000, 500, 904}},
                     2000);
  EXPECT_EQ(Arena.offsetOf(5100), 1004U);
  EXPECT_GT(Arena.offsetOf(1000), 2000U);
}

TEST(Layout, SortsManySpans) {
  std::mt19937_64 Random(1);
  Spans Many(5000);
  for (Span &Each : Many)
    Each.End = Each.Begin = Random() & 0xf00007fffff0;
  Spans Expected = Many;
  std::ranges::sort(Expected, {}, &Span::Begin);
  sortSpans(Many);
  EXPECT_EQ(Many, Expected);
}
