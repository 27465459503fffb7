#include "arena/Output.h"
#include "Error.h"
#include "calls/HeldOutput.h"
#include "offloadcc/arena.h"

#include <bit>
#include <gtest/gtest.h>

using namespace offloadcc::runtime;

static std::string printWords(const char *Format,
                              const std::vector<uint64_t> &Words) {
  char Text[256] = "";
  const auto Close = [](FILE *File) { std::fclose(File); };
  const std::unique_ptr<FILE, decltype(Close)> Stream(
      fmemopen(Text, sizeof Text, "w"));
  printOutput(Words, {&Format, 1}, Stream.get());
  std::fflush(Stream.get());
  return Text;
}

static std::string print(const char *Format, std::vector<uint64_t> Arguments) {
  Arguments.insert(Arguments.begin(), Arguments.size() << 32);
  return printWords(Format, Arguments);
}

static uint64_t negative(uint64_t Magnitude) { return -Magnitude; }
static uint64_t bits(double Value) { return std::bit_cast<uint64_t>(Value); }

TEST(Output, ObeysLengthModifiers) {
  EXPECT_EQ(print("%hhd %hu %d %u", {0x1ff, 0x10002, 0xffffffff, negative(1)}),
            "-1 2 -1 4294967295");
  const uint64_t Big = uint64_t(1) << 36;
  EXPECT_EQ(print("%lx %llx %jx %zx %td", {Big, Big, Big, Big, negative(Big)}),
            "1000000000 1000000000 1000000000 1000000000 -68719476736");
  EXPECT_EQ(
      print("%.1f %.1lf %.1Le %a", {bits(1.5), bits(2.5), bits(30), bits(1)}),
      "1.5 2.5 3.0e+01 0x1p+0");
}

TEST(Output, TakesStarsFromArguments) {
  EXPECT_EQ(print("[%*d][%*d][%0*d]", {3, 1, negative(3), 2, 0, 4}),
            "[  1][2  ][4]");
  EXPECT_EQ(print("%.*f %.*f", {2, bits(0.5), negative(1), bits(0.5)}),
            "0.50 0.500000");
}

TEST(Output, TakesArgumentsByPosition) {
  EXPECT_EQ(print("%2$d %1$*2$d %1$02d", {7, 3}), "3   7 07");
}

TEST(Output, PrintsCharactersPointersAndPercent) {
  EXPECT_EQ(print("%c%lc %p 100%%", {'a', 'b', 0x1234}), "ab 0x1234 100%");
}

TEST(Output, FindsTextRecordsOnEitherSide) {
  const uint64_t Text = (uint64_t(1) << 32) | OFFLOADCC_TEXT_RECORD;
  EXPECT_EQ(printWords("%-4s|%.1s",
                       {Text, 0x6425, uint64_t(2) << 32, 0, 5, Text, 0x7978}),
            "%d  |x");
}

TEST(Output, RefusesDamagedRecords) {
  EXPECT_THROW(printWords("", {uint64_t(1) << 32}), Error);
  EXPECT_THROW(printWords("", {1}), Error);
  EXPECT_THROW(print("%s", {0}), Error);
  EXPECT_THROW(print("%s", {99}), Error);
  EXPECT_THROW(print("%d %d", {1}), Error);
  EXPECT_THROW(print("%n", {1}), Error);
}

TEST(Output, GivesOnlyTheSpeakersLastWords) {
  const char *Format = "%{error}cell %d";
  const uint64_t Header = (uint64_t(2) << 32) | OFFLOADCC_LAST_WORDS;
  const std::vector<uint64_t> Words = {Header, OFFLOADCC_LAST_WORDS | 9, 90,
                                       Header, OFFLOADCC_LAST_WORDS | 4, 40};
  try {
    printOutput(Words, {&Format, 1}, stdout, OFFLOADCC_LAST_WORDS | 4);
    FAIL() << "the run goes on";
  } catch (const LocatedError &Failure) {
    EXPECT_STREQ(Failure.what(), "cell 40");
  }
}

TEST(Output, HoldsEachStreamForItself) {
  const HeldOutput Held;
  const char *Format = "a%{cerr}b%{stdout}c";
  printOutput(std::vector<uint64_t>{0}, {&Format, 1}, Held.stream());
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  Held.contents().deliverTo(stdout);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "b");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "ac");
}
