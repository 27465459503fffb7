#include "cpu/HostRun.h"

#include "calls/Caller.h"
#include "process/CallerState.h"
#include "trace/Trace.h"

namespace offloadcc::runtime {

void runOnHost(const offloadcc_entry &Entry, const offloadcc_variant &Variant,
               void **Arguments) {
  auto *Output = reinterpret_cast<offloadcc_region *>(caller().Output);
  const auto Run = [&] {
    ++caller().RunsOnHost;
    KeptErrno::lend([&] { Variant.run(Output, Arguments); });
    --caller().RunsOnHost;
  };
  if (!isTracing())
    return Run();
  TraceEvent Event("launch", Entry.name,
                   {Variant.target, Entry.name, Entry.location});
  Run();
  if (!caller().HasDeclined)
    Event.finish(/*IsOnHost=*/true);
}

} // namespace offloadcc::runtime
