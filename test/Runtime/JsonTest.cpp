#include "trace/Trace.h"

#include <gtest/gtest.h>

using offloadcc::runtime::quoteJson;

TEST(Json, EscapesWhatCouldEndAString) {
  EXPECT_EQ(quoteJson("a\"\\\n"), R"("a\u0022\u005c\u000a")");
}

TEST(Json, KeepsUtf8AndReplacesOtherBytes) {
  EXPECT_EQ(quoteJson("\xc3\xa9\xe2\x82\xac"), "\"\xc3\xa9\xe2\x82\xac\"");
  EXPECT_EQ(quoteJson("\xe9x\xc0\x80"), R"("\ufffdx\ufffd\ufffd")");
}
