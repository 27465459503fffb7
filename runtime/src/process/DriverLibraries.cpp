#include "process/DriverLibraries.h"

#include "memory/OwnAllocations.h"
#include "memory/Span.h"
#include "process/DynamicSection.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <link.h>
#include <map>
#include <mutex>
#include <pthread.h>
#include <set>
#include <span>
#include <string>

namespace offloadcc::runtime {
namespace {

bool hasDriversEntryPoints(std::string_view Names) {
  return std::ranges::any_of(
      std::array{"clGetExtensionFunctionAddress", "clGetDeviceInfo", "cuInit",
                 "nvrtcVersion"},
      [&](const char *Name) { return Names.find(Name) != Names.npos; });
}

struct Libraries {
  std::mutex Lock;
  unsigned Loading = 0, LoadingBesideProgram = 0;
  /// By file name.
  std::map<std::string, bool, std::less<>> IsDrivers;
  /// The names of the libraries that drivers' are linked against.
  std::set<std::string, std::less<>> Needed;

  /// The loader lists a library after the one that needs it.
  bool classify(const dl_phdr_info &Module) {
    const auto [Known, IsNew] = IsDrivers.try_emplace(Module.dlpi_name);
    if (!IsNew || Loading == 0)
      return Known->second;
    const DynamicSection Links(Module);
    Known->second = LoadingBesideProgram == 0 ||
                    Needed.contains(basename(Module.dlpi_name)) ||
                    hasDriversEntryPoints(Links.Names);
    if (Known->second)
      Needed.insert(Links.Needed.begin(), Links.Needed.end());
    return Known->second;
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

static void changeLoading(int By, bool ProgramMayRun) {
  static Libraries &All = *[] {
    Seen = new Libraries;
    const auto Unlock = [] { Seen.load()->Lock.unlock(); };
    pthread_atfork([] { Seen.load()->Lock.lock(); }, Unlock, Unlock);
    return Seen.load();
  }();
  const std::scoped_lock Guard(All.Lock);
  forEachModule([](const dl_phdr_info &Module) { All.classify(Module); });
  All.Loading += By;
  All.LoadingBesideProgram += ProgramMayRun ? By : 0;
}

LoadingDrivers::LoadingDrivers(bool ProgramMayRun)
    : ProgramMayRun(ProgramMayRun) {
  changeLoading(1, ProgramMayRun);
}
LoadingDrivers::~LoadingDrivers() { changeLoading(-1, ProgramMayRun); }

bool isInDriverLibrary(const void *Address) {
  Libraries *All = Seen;
  if (!All)
    return false;
  const std::scoped_lock Guard(All->Lock);
  bool IsDrivers = false;
  // dladdr would wait for a thread that is in dlopen.
  forEachModule([&](const dl_phdr_info &Module) {
    const bool IsThisDrivers = All->classify(Module);
    for (const auto &Segment : std::span(Module.dlpi_phdr, Module.dlpi_phnum))
      if (Segment.p_type == PT_LOAD &&
          toAddress(Address) - (Module.dlpi_addr + Segment.p_vaddr) <
              Segment.p_memsz)
        IsDrivers = IsThisDrivers;
  });
  return IsDrivers;
}

} // namespace offloadcc::runtime
