#include "image/Image.h"
#include "Container.h"
#include "Error.h"

#include <cstring>
#include <gtest/gtest.h>

using namespace offloadcc::runtime;
using offloadcc::test::makeContainer;

static std::string sample() {
  return makeContainer({{"version", "1"}, {"format", "opencl-c"}}, "source");
}

TEST(Image, ReadsStringsAndPayload) {
  const std::string Bytes = sample();
  const Image Read(Bytes);
  EXPECT_EQ(Read.get("format"), "opencl-c");
  EXPECT_EQ(Read.get("absent"), "");
  EXPECT_EQ(Read.payload(), "source");
  EXPECT_THROW(Read.requireFormat("cuda-c"), Error);
}

TEST(Image, RefusesEveryTruncation) {
  const std::string Bytes = sample();
  for (size_t Size = 0; Size < Bytes.size(); ++Size)
    EXPECT_THROW(Image(Bytes.substr(0, Size)), Error) << Size;
}

TEST(Image, RefusesWildOffsetsAndSizes) {
  for (const size_t Word : {0, 1, 2, 5, 6, 7, 8, 9, 10}) {
    std::string Bytes = sample();
    Bytes.replace(8 * Word, 8, 8, '\xff');
    EXPECT_THROW(Image{Bytes}, Error) << Word;
  }
}

static std::string refusalOf(const std::string &Bytes) {
  try {
    return std::string(Image(Bytes).payload());
  } catch (const Error &Failure) {
    return Failure.what();
  }
}

static void setWord(std::string &Bytes, size_t Word, uint64_t Value) {
  std::memcpy(&Bytes[8 * Word], &Value, sizeof Value);
}

TEST(Image, RefusesHugeSize) {
  std::string Bytes = sample();
  setWord(Bytes, 1, uint64_t{1} << 40);
  EXPECT_EQ(refusalOf(Bytes),
            "the device image is damaged: it claims 1099511627776 bytes, and "
            "an image has at most 1073741824");
}

TEST(Image, RefusesKeysThatShareOneLongText) {
  constexpr size_t Count = 100, FirstPair = 9;
  std::map<std::string, std::string> Strings = {
      {"", std::string(1 << 20, 'x')}};
  while (Strings.size() < Count)
    Strings[std::to_string(Strings.size())];
  std::string Bytes = makeContainer(Strings, "");
  for (size_t I = 0; I < Count; ++I)
    setWord(Bytes, FirstPair + (2 * I), Bytes.find("xxxxxxxx"));
  EXPECT_EQ(refusalOf(Bytes), "the device image is damaged: its description "
                              "takes more than 67108864 bytes");
}

TEST(Image, RefusesAnotherVersion) {
  EXPECT_THROW(Image(makeContainer({{"version", "3"}}, "")), Error);
}

TEST(Image, NeedsTheRightChecksum) {
  std::string Bytes = sample();
  EXPECT_NO_THROW(Image(Bytes).verify());
  Bytes.replace(Bytes.find("checksum"), 5, "other");
  EXPECT_THROW(Image(Bytes).verify(), Error);
  Bytes = makeContainer({{"version", "1"}, {"checksum", "00000000"}}, "");
  EXPECT_THROW(Image(Bytes).verify(), Error);
}

TEST(Image, ReadsPropertiesByType) {
  const std::string Bytes =
      makeContainer({{"version", "1"},
                     {"property.s.n", "u32:4294967295"},
                     {"property.s.b", "bytes:00FF41"},
                     {"property.s.later", "f64:1.5"},
                     {"property.s.wide", "u32:4294967296"},
                     {"property.s.odd", "bytes:123"}},
                    "");
  const Image Read(Bytes);
  EXPECT_EQ(Read.number("s", "n"), UINT32_MAX);
  EXPECT_EQ(Read.bytes("s", "b"), std::string("\0\xff"
                                              "A",
                                              3));
  EXPECT_FALSE(Read.number("s", "b"));
  EXPECT_FALSE(Read.number("s", "later"));
  EXPECT_FALSE(Read.bytes("absent", "b"));
  EXPECT_THROW(Read.number("s", "wide"), Error);
  EXPECT_THROW(Read.bytes("s", "odd"), Error);
}
