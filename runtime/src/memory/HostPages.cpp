#include "memory/HostPages.h"

#include "Error.h"

#include <sys/mman.h>

namespace offloadcc::runtime {

void HostPages::resize(uint64_t Size) {
  if (!Bytes.empty())
    munmap(Bytes.data(), Bytes.size());
  Bytes = {};
  if (!Size)
    return;
  void *Start = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Start == MAP_FAILED)
    throw Error("out of host memory: cannot allocate " + std::to_string(Size) +
                " bytes for the device's data");
  // Mappings that differ in this advice are not merged.
  madvise(Start, Size, MADV_DONTDUMP);
  Bytes = {static_cast<std::byte *>(Start), Size};
}

} // namespace offloadcc::runtime
