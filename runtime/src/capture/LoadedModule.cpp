#include "capture/LoadedModule.h"

#include "capture/CaptureFile.h"
#include "memory/HostRead.h"

#include <algorithm>
#include <dlfcn.h>
#include <link.h>
#include <span>

namespace offloadcc::runtime {

uint64_t LoadedModule::hash() const {
  std::string Bytes;
  for (const Span &Segment : Constant) {
    Bytes.resize(Bytes.size() + Segment.size());
    readHost(Segment, &Bytes[Bytes.size() - Segment.size()]);
  }
  return hashBytes(Bytes);
}

static int addModule(dl_phdr_info *Object, size_t, void *List) {
  LoadedModule New{{UINT64_MAX, 0}, {}, {}};
  Span Relocated;
  for (const auto &Header : std::span(Object->dlpi_phdr, Object->dlpi_phnum)) {
    const uint64_t Begin = Object->dlpi_addr + Header.p_vaddr;
    const Span Segment{Begin, Begin + Header.p_memsz, Span::MayFault};
    if (Header.p_type == PT_GNU_RELRO)
      Relocated = Segment;
    if (Header.p_type != PT_LOAD)
      continue;
    New.Image = {std::min(New.Image.Begin, Begin),
                 std::max(New.Image.End, Segment.End)};
    (Header.p_flags & PF_W ? New.Writable : New.Constant).push_back(Segment);
  }
  New.Writable = subtract(New.Writable, {Relocated});
  static_cast<std::vector<LoadedModule> *>(List)->push_back(std::move(New));
  return 0;
}

bool isOverridden(const char *Function) {
  Dl_info Own, Used;
  return dladdr(reinterpret_cast<void *>(&addModule), &Own) &&
         dladdr(dlsym(RTLD_DEFAULT, Function), &Used) &&
         Own.dli_fbase != Used.dli_fbase;
}

std::vector<LoadedModule> loadedModules() {
  std::vector<LoadedModule> Modules;
  dl_iterate_phdr(addModule, &Modules);
  return Modules;
}

} // namespace offloadcc::runtime
