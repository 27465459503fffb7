#include "arena/Output.h"

#include "Error.h"
#include "arena/Format.h"
#include "offloadcc/arena.h"

#include <bit>

namespace offloadcc::runtime {
namespace {

struct Record {
  uint32_t Message;
  std::span<const uint64_t> Words;
};

} // namespace

[[noreturn]] static void damaged() {
  throw Error(
      "the device's output is damaged; it may have written out of bounds");
}

static Record recordAt(std::span<const uint64_t> Output, uint64_t Index) {
  if (Index >= Output.size() || Output[Index] >> 32 >= Output.size() - Index)
    damaged();
  return {static_cast<uint32_t>(Output[Index]),
          Output.subspan(Index + 1, Output[Index] >> 32)};
}

namespace {

class RecordedArguments : public FormatArguments {
public:
  RecordedArguments(std::span<const uint64_t> Output,
                    std::span<const uint64_t> Words)
      : Output(Output), Words(Words) {}

  uint64_t integer(Position At, bool) override {
    const size_t Index = At ? *At : Next++;
    if (Index >= Words.size())
      throw Error("a printf on the device has fewer arguments than its format");
    return Words[Index];
  }
  long double real(Position At, bool) override {
    return std::bit_cast<double>(integer(At, true));
  }
  std::string text(Position At, int) override {
    const Record Text = recordAt(Output, integer(At, true));
    if (Text.Message != OFFLOADCC_TEXT_RECORD)
      damaged();
    return {reinterpret_cast<const char *>(Text.Words.data()),
            Text.Words.size_bytes()};
  }

private:
  std::span<const uint64_t> Output, Words;
  size_t Next = 0;
};

} // namespace

void printOutput(std::span<const uint64_t> Words,
                 std::span<const char *const> Formats, std::FILE *Stream,
                 uint32_t Failure) {
  const auto Print = [&](const Record &One) {
    if (One.Message >= Formats.size())
      damaged();
    RecordedArguments Arguments(Words, One.Words);
    printFormat(Formats[One.Message], Arguments, Stream);
  };
  std::optional<Record> Last;
  for (size_t Index = 0; Index < Words.size();) {
    const Record Next = recordAt(Words, Index);
    Index += 1 + Next.Words.size();
    if (!(Next.Message & OFFLOADCC_LAST_WORDS))
      Print(Next);
    else if (Next.Message != OFFLOADCC_TEXT_RECORD && !Next.Words.empty() &&
             Next.Words[0] == Failure)
      Last = {Next.Message & ~OFFLOADCC_LAST_WORDS, Next.Words.subspan(1)};
  }
  if (Last)
    Print(*Last);
}

} // namespace offloadcc::runtime
