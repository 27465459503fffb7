#include "offloadcc/IR/Schedule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offloadcc {

std::optional<Schedule> parseSchedule(StringRef Text) {
  SmallVector<StringRef> Settings;
  SplitString(Text, Settings);
  Schedule Values;
  for (StringRef Setting : Settings) {
    auto [Name, Digits] = Setting.split('=');
    if (Digits.getAsInteger(10, Values[Name.str()]))
      return std::nullopt;
  }
  return Values;
}

std::string printSchedule(const Schedule &Values) {
  SmallVector<std::string> Settings;
  for (const auto &[Name, Value] : Values)
    Settings.push_back(Name + "=" + std::to_string(Value));
  return join(Settings, " ");
}

int64_t scheduled(const Stmt &Map, StringRef Property) {
  return parseSchedule(Map.Text).value_or(Schedule())[Property.str()];
}

} // namespace offloadcc
