#include "process/DriverLibraries.h"

#include "memory/OwnAllocations.h"
#include "memory/Span.h"

#include <atomic>
#include <link.h>
#include <map>
#include <mutex>
#include <pthread.h>
#include <span>
#include <string>

namespace offloadcc::runtime {
namespace {

struct Libraries {
  std::mutex Lock;
  unsigned Loading = 0;
  /// By file name.
  std::map<std::string, bool, std::less<>> IsDrivers;

  /// One that is seen for the first time belongs to whoever is loading.
  bool classify(const dl_phdr_info &Module) {
    const auto Known = IsDrivers.find(Module.dlpi_name);
    return Known != IsDrivers.end()
               ? Known->second
               : IsDrivers[Module.dlpi_name] = Loading != 0;
  }
};

} // namespace

/// Null until a driver is first looked for.
static std::atomic<Libraries *> Seen;

template <typename Visitor> static void forEachModule(Visitor Visit) {
  const OwnAllocations Own;
  dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *Data) {
        (*static_cast<Visitor *>(Data))(*Module);
        return 0;
      },
      &Visit);
}

static void changeLoading(int By) {
  static Libraries &All = *[] {
    Seen = new Libraries;
    const auto Unlock = [] { Seen.load()->Lock.unlock(); };
    pthread_atfork([] { Seen.load()->Lock.lock(); }, Unlock, Unlock);
    return Seen.load();
  }();
  const std::scoped_lock Guard(All.Lock);
  forEachModule([](const dl_phdr_info &Module) { All.classify(Module); });
  All.Loading += By;
}

LoadingDrivers::LoadingDrivers() { changeLoading(1); }
LoadingDrivers::~LoadingDrivers() { changeLoading(-1); }

bool isInDriverLibrary(const void *Address) {
  Libraries *All = Seen;
  if (!All)
    return false;
  const std::scoped_lock Guard(All->Lock);
  bool IsDrivers = false;
  // dladdr would wait for a thread that is in dlopen.
  forEachModule([&](const dl_phdr_info &Module) {
    for (const auto &Segment : std::span(Module.dlpi_phdr, Module.dlpi_phnum))
      if (Segment.p_type == PT_LOAD &&
          toAddress(Address) - (Module.dlpi_addr + Segment.p_vaddr) <
              Segment.p_memsz)
        IsDrivers = All->classify(Module);
  });
  return IsDrivers;
}

} // namespace offloadcc::runtime
