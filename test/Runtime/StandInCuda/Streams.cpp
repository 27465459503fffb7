// Device memory, and the work that touches it. Work is done as it is queued,
// under one lock, and device memory is unreadable at every other time.

#include "Modules.h"

#include <climits>
#include <cstring>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <utility>
#include <vector>

struct CUstream_st {
  /// Copies to the host, which arrive only when the stream is waited for.
  std::vector<std::pair<void *, std::vector<char>>> Arriving;
};

namespace offloadcc::runtime::cuda {

static std::mutex Lock;
/// Never destroyed, for programs that launch from static destructors.
static auto &Allocations = *new std::map<Pointer, size_t>;
static Status Fault = Success;

static char *bytesAt(Pointer Address) {
  return reinterpret_cast<char *>(Address);
}

static void setAccess(int Access) {
  for (const auto &[Start, Size] : Allocations)
    mprotect(bytesAt(Start), Size, Access);
}

template <typename Work> static Status onDevice(Work Do) {
  if (!hasContext())
    return InvalidContext;
  const std::scoped_lock Guard(Lock);
  if (Fault != Success)
    return Fault;
  setAccess(PROT_READ | PROT_WRITE);
  const Status Result = Do();
  setAccess(PROT_NONE);
  return Result;
}

static bool isAllocated(Pointer Start, size_t Size) {
  auto After = Allocations.upper_bound(Start);
  if (After == Allocations.begin())
    return false;
  --After;
  return Start + Size <= After->first + After->second;
}

Status cuMemAlloc_v2(Pointer *Start, size_t Size) {
  return onDevice([&] {
    if (injects("out-of-memory"))
      return OutOfMemory;
    void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Pages == MAP_FAILED)
      return OutOfMemory;
    // Real memory does not start as zeros. The start of it is enough to show.
    std::memset(Pages, 0xa5, std::min<size_t>(Size, 1 << 20));
    *Start = reinterpret_cast<Pointer>(Pages);
    Allocations[*Start] = Size;
    return Success;
  });
}

Status cuMemFree_v2(Pointer Start) {
  return onDevice([&] {
    const auto Freed = Allocations.extract(Start);
    return Freed && munmap(bytesAt(Start), Freed.mapped()) == 0 ? Success
                                                                : InvalidValue;
  });
}

Status cuMemHostRegister_v2(void *, size_t, unsigned) {
  return onDevice([] { return injects("no-pinning") ? OutOfMemory : Success; });
}

Status cuMemHostUnregister(void *) {
  return onDevice(
      [] { return injects("no-pinning") ? InvalidValue : Success; });
}

Status cuStreamCreate(Stream *Created, unsigned) {
  return onDevice([&] {
    *Created = new CUstream_st;
    return Success;
  });
}

Status cuMemcpyHtoDAsync_v2(Pointer To, const void *From, size_t Size, Stream) {
  return onDevice([&] {
    if (!isAllocated(To, Size))
      return InvalidValue;
    std::memcpy(bytesAt(To), From, Size);
    return Success;
  });
}

Status cuMemcpyDtoHAsync_v2(void *To, Pointer From, size_t Size, Stream Queue) {
  return onDevice([&] {
    if (!isAllocated(From, Size))
      return InvalidValue;
    Queue->Arriving.emplace_back(
        To, std::vector(bytesAt(From), bytesAt(From) + Size));
    return Success;
  });
}

Status cuStreamSynchronize(Stream Queue) {
  return onDevice([&] {
    for (const auto &[To, Bytes] : std::exchange(Queue->Arriving, {}))
      std::memcpy(To, Bytes.data(), Bytes.size());
    return Success;
  });
}

Status cuLaunchKernel(Function Kernel, unsigned GridX, unsigned GridY,
                      unsigned GridZ, unsigned BlockX, unsigned BlockY,
                      unsigned BlockZ, unsigned, Stream, void **Arguments,
                      void **) {
  if (!GridX || GridX > INT_MAX || !BlockX || BlockX > 1024 || GridY != 1 ||
      GridZ != 1 || BlockY != 1 || BlockZ != 1)
    return InvalidValue;
  return onDevice([&] {
    // As on hardware, the launch succeeds and every later call fails.
    if (injects("kernel-fault"))
      Fault = IllegalAddress;
    else
      runGrid(Kernel->Run, Arguments, *Kernel->View, GridX, BlockX);
    return Success;
  });
}

} // namespace offloadcc::runtime::cuda
