#ifndef OFFLOADCC_RUNTIME_TRACE_H
#define OFFLOADCC_RUNTIME_TRACE_H

#include "offloadcc/abi.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace offloadcc::runtime {

/// Whether OFFLOADCC_TRACE names a file.
bool isTracing();

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quoteJson(std::string_view Text);

/// An event of the Chrome trace, which starts when it is constructed.
class TraceEvent {
public:
  TraceEvent(const char *Category, std::string_view Name,
             const offloadcc_entry &Entry, const offloadcc_variant &Variant);

  void add(const char *Key, uint64_t Value);

  /// Ends the event and appends it. The file is whole JSON after every event,
  /// so it needs no exit handler and survives a crash.
  void finish();

private:
  std::string Fields;
  uint64_t StartNanoseconds;
};

} // namespace offloadcc::runtime

#endif
