#include "memory/HostPages.h"

#include "Error.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <sys/mman.h>

namespace offloadcc::runtime {

uint64_t withHeadroom(uint64_t Size) {
  const uint64_t Step = std::max<uint64_t>(std::bit_floor(Size) / 8, 1 << 16);
  return (Size + Step - 1) / Step * Step;
}

static std::mutex PagesLock;

static std::vector<Span> &pages() {
  static auto *const Instance = new std::vector<Span>;
  return *Instance;
}

std::vector<Span> HostPages::all() {
  const std::scoped_lock Guard(PagesLock);
  return pages();
}

void HostPages::replaceDriversPages(Span Old, Span New) {
  const std::scoped_lock Guard(PagesLock);
  std::erase(pages(), Old);
  if (New.size())
    pages().push_back(New);
  sortSpans(pages());
}

void HostPages::resize(uint64_t Size) {
  if (Bytes.empty() && !Size)
    return;
  const std::scoped_lock Guard(PagesLock);
  if (!Bytes.empty())
    munmap(Bytes.data(), Bytes.size());
  std::erase_if(pages(), [&](const Span &Each) {
    return Each.Begin == toAddress(Bytes.data());
  });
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
  pages().push_back({toAddress(Start), toAddress(Start) + Size});
  sortSpans(pages());
}

} // namespace offloadcc::runtime
