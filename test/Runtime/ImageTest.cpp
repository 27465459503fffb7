#include "image/Image.h"
#include "Container.h"
#include "Error.h"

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

TEST(Image, RefusesAnotherVersion) {
  EXPECT_THROW(Image(makeContainer({{"version", "3"}}, "")), Error);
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
