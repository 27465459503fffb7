#ifndef OFFLOADCC_TEST_CONTAINER_H
#define OFFLOADCC_TEST_CONTAINER_H

#include <map>
#include <string>

namespace offloadcc::test {

/// The bytes of an LLVM OffloadBinary, with the right checksum unless one is
/// given.
std::string makeContainer(std::map<std::string, std::string> Strings,
                          const std::string &Payload);

} // namespace offloadcc::test

#endif
