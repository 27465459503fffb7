#ifndef OFFLOADCC_RUNTIME_TRACE_TRACE_H
#define OFFLOADCC_RUNTIME_TRACE_TRACE_H

#include "offloadcc/abi.h"

#include <cstdint>
#include <string>
#include <string_view>

namespace offloadcc::runtime {

/// Whether OFFLOADCC_TRACE or OFFLOADCC_SUMMARY asks for events.
bool isTracing();

/// Marks the launch that this thread makes next or is running. Any other thread
/// is taken for a worker of all the launches on the CPU that are under way.
void noteInOrder();

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quoteJson(std::string_view Text);

/// The call that an event belongs to.
struct Origin {
  const char *Target;
  const char *Entry;
  const char *Location;
};

/// An event of the Chrome trace, which starts when it is constructed. The
/// summary counts it too.
class TraceEvent {
public:
  /// `Location` is the event's own, if it is not the entry's.
  TraceEvent(std::string_view Category, std::string_view Name, Origin From,
             const char *Location = nullptr);

  void add(std::string_view Key, uint64_t Value);
  void add(std::string_view Key, std::string_view Text);

  /// Ends the event and appends it. The file is whole JSON after every event,
  /// so it needs no exit handler and survives a crash.
  void finish(bool IsOnHost = false);

private:
  std::string_view Category;
  Origin From;
  std::string Fields;
  uint64_t Bytes = 0;
  uint64_t WorkersNotes;
  uint64_t StartNanoseconds;
};

} // namespace offloadcc::runtime

#endif
