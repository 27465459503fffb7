// The formats of device code. They are printf's, with directives such as
// `%{cerr}`, which docs/ir.md lists.

#ifndef OFFLOADCC_RUNTIME_ARENA_FORMAT_H
#define OFFLOADCC_RUNTIME_ARENA_FORMAT_H

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

namespace offloadcc::runtime {

/// Gives the argument at a position, or else the next.
class FormatArguments {
public:
  using Position = std::optional<size_t>;

  virtual ~FormatArguments() = default;
  /// Only the low half counts unless it `IsLong`.
  virtual uint64_t integer(Position At, bool IsLong) = 0;
  virtual long double real(Position At, bool IsLong) = 0;
  /// A negative limit is none.
  virtual std::string text(Position At, int Limit) = 0;
};

/// `Output` stands for `stdout`. Throws a LocatedError if the format ends the
/// run.
void printFormat(std::string_view Format, FormatArguments &Arguments,
                 std::FILE *Output);
void printFormat(std::string_view Format, std::va_list Arguments,
                 std::FILE *Output);

} // namespace offloadcc::runtime

#endif
