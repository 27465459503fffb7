#include "image/Checksum.h"

#include <array>

namespace offloadcc::runtime {

uint32_t checksum(std::string_view Bytes, uint32_t Before) {
  static constexpr auto Remainders = [] {
    std::array<uint32_t, 256> Table{};
    for (uint32_t Byte = 0; Byte < Table.size(); ++Byte) {
      uint32_t Value = Byte;
      for (int Bit = 0; Bit < 8; ++Bit)
        Value = (Value >> 1) ^ (Value & 1 ? 0xedb88320 : 0);
      Table[Byte] = Value;
    }
    return Table;
  }();
  uint32_t Sum = ~Before;
  for (const unsigned char Byte : Bytes)
    Sum = (Sum >> 8) ^ Remainders[(Sum ^ Byte) & 0xff];
  return ~Sum;
}

} // namespace offloadcc::runtime
