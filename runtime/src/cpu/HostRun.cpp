#include "cpu/HostRun.h"

#include "calls/Caller.h"
#include "trace/Trace.h"

namespace offloadcc::runtime {

void runOnHost(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
               void **Arguments) {
  auto *Output = reinterpret_cast<offloadcc_region *>(caller().Output);
  if (!isTracing()) {
    Variant.run(Output, Arguments);
    return;
  }
  TraceEvent Event("launch", Entry.name,
                   {Variant.target, Entry.name, Entry.location});
  Variant.run(Output, Arguments);
  Event.finish(/*IsOnHost=*/true);
}

} // namespace offloadcc::runtime
