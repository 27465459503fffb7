#include "image/Schedule.h"

#include <algorithm>
#include <charconv>
#include <string>

namespace offloadcc::runtime {

std::vector<std::pair<std::string_view, int64_t>>
scheduleOf(const Image &Code, std::string_view Kernel) {
  std::vector<std::pair<std::string_view, int64_t>> Values;
  std::string_view Rest = Code.get("schedule." + std::string(Kernel));
  for (size_t Sign = 0; (Sign = Rest.find('=')) != std::string_view::npos;) {
    int64_t Value = 0;
    std::from_chars(Rest.begin() + Sign + 1, Rest.end(), Value);
    Values.emplace_back(Rest.substr(0, Sign), Value);
    Rest.remove_prefix(std::min(Rest.find(' '), Rest.size() - 1) + 1);
  }
  return Values;
}

int64_t scheduled(const Image &Code, std::string_view Kernel,
                  std::string_view Property) {
  for (const auto &[Name, Value] : scheduleOf(Code, Kernel))
    if (Name == Property)
      return Value;
  return 0;
}

} // namespace offloadcc::runtime
