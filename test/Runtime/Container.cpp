#include "Container.h"

#include "image/Checksum.h"

#include <cstdint>
#include <cstdio>
#include <vector>

namespace offloadcc::test {

static std::string checksumOf(const std::map<std::string, std::string> &Strings,
                              const std::string &Payload) {
  std::string Bytes;
  for (const auto &[Key, Value] : Strings)
    Bytes.append(Key).append(1, '\0').append(Value).append(1, '\0');
  char Digits[9];
  std::snprintf(Digits, sizeof Digits, "%08x",
                runtime::checksum(Bytes + Payload));
  return Digits;
}

std::string makeContainer(std::map<std::string, std::string> Strings,
                          const std::string &Payload) {
  Strings.try_emplace("checksum", checksumOf(Strings, Payload));
  constexpr uint64_t HeaderSize = 32;
  constexpr uint64_t EntrySize = 40;
  const uint64_t TextOffset = HeaderSize + EntrySize + (16 * Strings.size());
  std::vector<uint64_t> Table;
  std::string Text;
  for (const auto &[Key, Value] : Strings) {
    for (const std::string &Each : {Key, Value}) {
      Table.push_back(TextOffset + Text.size());
      Text += Each + '\0';
    }
  }
  const uint64_t PayloadOffset = TextOffset + Text.size();
  constexpr uint64_t MagicAndVersion = 0x1ad10ff10;
  Table.insert(Table.begin(), {MagicAndVersion, PayloadOffset + Payload.size(),
                               HeaderSize, EntrySize, 0, HeaderSize + EntrySize,
                               Strings.size(), PayloadOffset, Payload.size()});
  return std::string(reinterpret_cast<const char *>(Table.data()), TextOffset) +
         Text + Payload;
}

} // namespace offloadcc::test
