#ifndef OFFLOADCC_RUNTIME_PROCESS_DYNAMICSECTION_H
#define OFFLOADCC_RUNTIME_PROCESS_DYNAMICSECTION_H

#include <link.h>
#include <string_view>
#include <vector>

namespace offloadcc::runtime {

/// What a loaded executable or library says of its links.
struct DynamicSection {
  explicit DynamicSection(const dl_phdr_info &Module);

  /// Its string table: the names of all its dynamic symbols and libraries.
  std::string_view Names;
  /// The libraries that it is linked against.
  std::vector<const char *> Needed;
};

} // namespace offloadcc::runtime

#endif
