#include "cpu/HostRun.h"

#include "Trace.h"

namespace offloadcc::runtime {

void runOnHost(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
               void **Arguments) {
  if (!isTracing()) {
    Variant.run(nullptr, Arguments);
    return;
  }
  TraceEvent Event("launch", Entry.name, Entry, Variant);
  Variant.run(nullptr, Arguments);
  Event.finish();
}

} // namespace offloadcc::runtime
