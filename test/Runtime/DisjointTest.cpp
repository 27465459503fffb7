#include "inspection/Disjoint.h"

#include <algorithm>
#include <gtest/gtest.h>
#include <numeric>
#include <random>

using namespace offloadcc::runtime;
using Ranges = std::vector<Touched>;

static bool verdict(const Ranges &All, int64_t Groups, int64_t Written) {
  return areDisjoint(All.data(), std::ssize(All) / Groups, Groups, Written);
}

static bool byDefinition(const Ranges &All, int64_t Groups, int64_t Written) {
  const size_t Count = All.size() / Groups;
  for (size_t Store = 0; Store < Written * Count; ++Store)
    for (size_t Other = Store + 1; Other < All.size(); ++Other)
      if (std::max(All[Store].Begin, All[Other].Begin) <
              std::min(All[Store].End, All[Other].End) &&
          Store % Count != Other % Count)
        return false;
  return true;
}

TEST(Disjoint, LetsRangesTouchButNotOverlap) {
  EXPECT_TRUE(verdict({{0, 8}, {16, 24}, {8, 16}}, 1, 1));
  EXPECT_FALSE(verdict({{0, 9}, {16, 24}, {8, 16}}, 1, 1));
}

TEST(Disjoint, LetsReadsAndOneIterationOverlap) {
  EXPECT_TRUE(verdict({{0, 8}, {8, 16}, {100, 200}, {100, 200}}, 2, 1));
  EXPECT_TRUE(verdict({{0, 8}, {8, 16}, {0, 8}, {8, 16}}, 2, 2));
  EXPECT_FALSE(verdict({{0, 8}, {8, 16}, {8, 16}, {16, 24}}, 2, 1));
}

TEST(Disjoint, PassesOverEmptyRanges) {
  EXPECT_TRUE(verdict({{0, 8}, {4, 4}, {6, 2}}, 1, 1));
  EXPECT_TRUE(areDisjoint(nullptr, 0, 3, 1));
  EXPECT_TRUE(areDisjoint(nullptr, -1, 3, 1));
}

TEST(Disjoint, FailsOnWhatIsUnknown) {
  for (const Touched Unknown : {Touched{INT64_MIN, -8}, Touched{64, INT64_MIN},
                                Touched{INT64_MIN, INT64_MIN}}) {
    EXPECT_FALSE(verdict({{0, 8}, Unknown}, 1, 1));
    EXPECT_FALSE(verdict({{0, 8}, Unknown}, 2, 1));
  }
  EXPECT_FALSE(areDisjoint(nullptr, 2, 1, 1));
}

TEST(Disjoint, TakesTheWidestPositions) {
  Ranges All = {{INT64_MIN + 1, -5}, {5, INT64_MAX}, {-5, 5}};
  EXPECT_TRUE(verdict(All, 1, 1));
  ++All[2].End;
  EXPECT_FALSE(verdict(All, 1, 1));
}

/// Gives each iteration a slot, in which its ranges lie, and then may let a few
/// stray. The sizes of slots and gaps decide which method is taken.
static Ranges nearlyDisjoint(std::mt19937_64 &Random, int64_t Count,
                             int64_t Groups) {
  const auto Below = [&](int64_t End) {
    return static_cast<int64_t>(Random() % End);
  };
  const auto OneOf = [&](std::initializer_list<int64_t> List) {
    return List.begin()[Below(std::ssize(List))];
  };
  const int64_t Unit = OneOf({1, 4, 8, 24}), Width = OneOf({1, 1, 3, 70, 900}),
                Pitch = Width + OneOf({0, 0, 2, 100000}),
                Base = OneOf({0, 3, -640, int64_t{1} << 46});
  std::vector<int64_t> Slots(Count);
  std::iota(Slots.begin(), Slots.end(), 0);
  if (Below(3))
    std::ranges::shuffle(Slots, Random);
  else if (Below(2))
    std::ranges::reverse(Slots);
  Ranges All;
  for (int64_t G = 0; G < Groups; ++G) {
    const int64_t Array = Below(2) * Pitch * Count;
    for (const int64_t Slot : Slots) {
      const int64_t Start = Array + (Slot * Pitch), Begin = Below(Width);
      const int64_t End = Below(10) ? Begin + 1 + Below(Width - Begin) : 0;
      All.push_back(
          {Base + ((Start + Begin) * Unit), Base + ((Start + End) * Unit)});
    }
  }
  for (int64_t Strays = Below(3); Strays; --Strays) {
    Touched &Stray = All[Below(std::ssize(All))];
    if (Below(2))
      Stray = All[Below(std::ssize(All))];
    else
      Stray.End += OneOf({1, Unit, Pitch * Unit, Pitch * Unit * Count});
  }
  return All;
}

TEST(Disjoint, AgreesWithItsDefinition) {
  std::mt19937_64 Random(1);
  int Passed = 0;
  constexpr int Trials = 20000;
  for (int Trial = 0; Trial < Trials; ++Trial) {
    const int64_t Count = 1 + (Random() % (Trial % 200 ? 24 : 3000));
    const int64_t Groups = 1 + (Random() % 4);
    const int64_t Written = 1 + (Random() % Groups);
    const Ranges All = nearlyDisjoint(Random, Count, Groups);
    const bool Expected = byDefinition(All, Groups, Written);
    ASSERT_EQ(verdict(All, Groups, Written), Expected) << Trial;
    Passed += Expected;
  }
  EXPECT_GT(Passed, Trials / 4);
  EXPECT_LT(Passed, Trials * 3 / 4);
}
