#include "arena/Output.h"

#include "Error.h"
#include "memory/Span.h"
#include "offloadcc/arena.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace offloadcc::runtime {
namespace {

struct Record {
  uint32_t Message;
  std::span<const uint64_t> Words;
};

/// Prints one printf record, a conversion at a time.
class Printer {
public:
  Printer(std::span<const uint64_t> Output, std::span<const uint64_t> Arguments,
          std::string_view Format, std::FILE *Stream)
      : Output(Output), Arguments(Arguments), Rest(Format), Stream(Stream) {}

  void print();

private:
  std::string_view takeAnyOf(std::string_view Characters);
  bool take(char Character);
  std::optional<size_t> takePosition();
  uint64_t argument(std::optional<size_t> Position);
  int starArgument() { return static_cast<int>(argument(takePosition())); }
  std::string takeLayout();
  void printConversion();
  std::string text(uint64_t Index) const;

  std::span<const uint64_t> Output;
  std::span<const uint64_t> Arguments;
  size_t NextArgument = 0;
  std::string_view Rest;
  std::FILE *Stream;
};

} // namespace

static constexpr std::string_view Digits = "0123456789";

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

std::string_view Printer::takeAnyOf(std::string_view Characters) {
  const std::string_view Taken =
      Rest.substr(0, Rest.find_first_not_of(Characters));
  Rest.remove_prefix(Taken.size());
  return Taken;
}

bool Printer::take(char Character) {
  if (!Rest.starts_with(Character))
    return false;
  Rest.remove_prefix(1);
  return true;
}

/// The index that a leading "n$" names.
std::optional<size_t> Printer::takePosition() {
  size_t Position = 0;
  const char *End = Rest.data() + Rest.size();
  const char *Stop = std::from_chars(Rest.data(), End, Position).ptr;
  if (!Position || Stop == End || *Stop != '$')
    return std::nullopt;
  Rest = {Stop + 1, End};
  return Position - 1;
}

uint64_t Printer::argument(std::optional<size_t> Position) {
  const size_t Index = Position ? *Position : NextArgument++;
  if (Index >= Arguments.size())
    throw Error("a printf on the device has fewer arguments than its format");
  return Arguments[Index];
}

std::string Printer::text(uint64_t Index) const {
  const Record Text = recordAt(Output, Index);
  if (Text.Message != OFFLOADCC_TEXT_RECORD)
    damaged();
  return {reinterpret_cast<const char *>(Text.Words.data()),
          Text.Words.size_bytes()};
}

/// The flags, width and precision, with a number for each star.
std::string Printer::takeLayout() {
  std::string Layout(takeAnyOf("-+ #0'I"));
  if (take('*'))
    Layout += std::to_string(starArgument());
  else
    Layout += takeAnyOf(Digits);
  if (!take('.'))
    return Layout;
  if (!take('*'))
    return Layout + "." + std::string(takeAnyOf(Digits));
  const int Precision = starArgument();
  return Precision < 0 ? Layout : Layout + "." + std::to_string(Precision);
}

void Printer::printConversion() {
  const std::optional<size_t> Position = takePosition();
  const std::string Start = takeLayout().insert(0, 1, '%');
  const std::string_view Length = takeAnyOf("hljztLqZ");
  const char Kind = Rest.empty() ? '%' : Rest[0];
  take(Kind);
  const auto Print = [&](std::string_view Modifier, auto Value) {
    std::fprintf(Stream, (Start + std::string(Modifier) + Kind).c_str(), Value);
  };
  const auto IsOneOf = [&](std::string_view Kinds) {
    return Kinds.find(Kind) != std::string_view::npos;
  };

  if (Kind == '%')
    std::fputc('%', Stream);
  else if (IsOneOf("cC") ||
           (IsOneOf("diouxXbB") && (Length.empty() || Length[0] == 'h')))
    Print(Length, static_cast<int>(argument(Position)));
  else if (IsOneOf("diouxXbB"))
    Print("ll", static_cast<long long>(argument(Position)));
  else if (IsOneOf("fFeEgGaA"))
    Print("", std::bit_cast<double>(argument(Position)));
  else if (Kind == 'p')
    Print("", toPointer(argument(Position)));
  else if (Kind == 's')
    Print("", text(argument(Position)).c_str());
  else
    throw Error(std::string("printf on a device has no conversion '%") + Kind +
                "'");
}

void Printer::print() {
  while (!Rest.empty()) {
    const size_t Plain = std::min(Rest.find('%'), Rest.size());
    std::fwrite(Rest.data(), 1, Plain, Stream);
    Rest.remove_prefix(Plain);
    if (take('%'))
      printConversion();
  }
}

namespace {

/// Keeps other threads' output out of the middle of a record.
struct StreamLock {
  explicit StreamLock(std::FILE *Stream) : Stream(Stream) { flockfile(Stream); }
  StreamLock(const StreamLock &) = delete;
  StreamLock &operator=(const StreamLock &) = delete;
  ~StreamLock() { funlockfile(Stream); }

  std::FILE *Stream;
};

} // namespace

void printOutput(std::span<const uint64_t> Words,
                 std::span<const char *const> Formats, std::FILE *Stream) {
  const StreamLock Guard(Stream);
  for (size_t Index = 0; Index < Words.size();) {
    const Record Next = recordAt(Words, Index);
    Index += 1 + Next.Words.size();
    if (Next.Message == OFFLOADCC_TEXT_RECORD)
      continue;
    if (Next.Message >= Formats.size())
      damaged();
    Printer(Words, Next.Words, Formats[Next.Message], Stream).print();
  }
}

} // namespace offloadcc::runtime
