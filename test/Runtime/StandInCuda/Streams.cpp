// Device memory, and the work that touches it. Work is done as late as the
// driver may do it, when its stream is waited for. It runs under one lock, and
// device memory is unreadable at every other time.

#include "Modules.h"

#include <climits>
#include <cstdio>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <utility>
#include <vector>

struct CUstream_st {
  std::vector<std::function<void()>> Pending;
};

namespace offloadcc::runtime::cuda {

static std::mutex Lock;
/// Never destroyed, for programs that launch from static destructors.
static auto &Allocations = *new std::map<Pointer, size_t>;
static auto &Pinned = *new std::map<Pointer, size_t>;
static size_t BytesInUse[DeviceCount];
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
  return Do();
}

static bool holds(const std::map<Pointer, size_t> &Blocks, Pointer Start,
                  size_t Size) {
  auto After = Blocks.upper_bound(Start);
  if (After == Blocks.begin())
    return false;
  --After;
  return Start + Size <= After->first + After->second;
}

Status cuMemAlloc_v2(Pointer *Start, size_t Size) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    if (injects("out-of-memory") ||
        BytesInUse[currentDevice()] + Size > memoryOf(currentDevice()))
      return OutOfMemory;
    void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (Pages == MAP_FAILED)
      return OutOfMemory;
    // Real memory does not start as zeros. The start of it is enough to show.
    std::memset(Pages, 0xa5, std::min<size_t>(Size, 1 << 20));
    mprotect(Pages, Size, PROT_NONE);
    BytesInUse[currentDevice()] += Size;
    *Start = reinterpret_cast<Pointer>(Pages);
    Allocations[*Start] = Size;
    return Success;
  });
}

Status cuMemFree_v2(Pointer Start) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    const auto Freed = Allocations.extract(Start);
    if (!Freed)
      return InvalidValue;
    BytesInUse[currentDevice()] -= Freed.mapped();
    munmap(bytesAt(Start), Freed.mapped());
    return Success;
  });
}

Status cuMemGetInfo_v2(size_t *Free, size_t *Total) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    *Total = memoryOf(currentDevice());
    *Free = *Total - BytesInUse[currentDevice()];
    return Success;
  });
}

Status cuMemHostRegister_v2(void *Start, size_t Size, unsigned) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    if (injects("no-pinning"))
      return OutOfMemory;
    Pinned[reinterpret_cast<Pointer>(Start)] = Size;
    if (std::getenv("STAND_IN_CUDA_VERBOSE"))
      std::fprintf(stderr, "stand-in: pins %zu bytes\n", Size);
    return Success;
  });
}

Status cuMemHostUnregister(void *Start) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    return Pinned.erase(reinterpret_cast<Pointer>(Start)) ? Success
                                                          : InvalidValue;
  });
}

Status cuStreamCreate(Stream *Created, unsigned) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    *Created = new CUstream_st;
    return Success;
  });
}

Status cuMemcpyHtoDAsync_v2(Pointer To, const void *From, size_t Size,
                            Stream Queue) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    if (!holds(Allocations, To, Size))
      return InvalidValue;
    // Only memory that is not pinned is read at once.
    const auto *First = static_cast<const char *>(From);
    if (holds(Pinned, reinterpret_cast<Pointer>(From), Size))
      Queue->Pending.emplace_back(
          [=] { std::memcpy(bytesAt(To), First, Size); });
    else
      Queue->Pending.emplace_back(
          [To, Bytes = std::vector(First, First + Size)] {
            std::memcpy(bytesAt(To), Bytes.data(), Bytes.size());
          });
    return Success;
  });
}

Status cuMemcpyDtoDAsync_v2(Pointer To, Pointer From, size_t Size,
                            Stream Queue) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    if (!holds(Allocations, To, Size) || !holds(Allocations, From, Size))
      return InvalidValue;
    Queue->Pending.emplace_back(
        [=] { std::memcpy(bytesAt(To), bytesAt(From), Size); });
    return Success;
  });
}

Status cuMemcpyDtoHAsync_v2(void *To, Pointer From, size_t Size, Stream Queue) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    if (!holds(Allocations, From, Size))
      return InvalidValue;
    Queue->Pending.emplace_back([=] { std::memcpy(To, bytesAt(From), Size); });
    return Success;
  });
}

Status cuStreamSynchronize(Stream Queue) {
  STAND_IN_MAY_FAIL;
  return onDevice([&] {
    setAccess(PROT_READ | PROT_WRITE);
    for (const auto &Work : std::exchange(Queue->Pending, {}))
      if (Fault == Success)
        Work();
    setAccess(PROT_NONE);
    return Fault;
  });
}

Status cuLaunchKernel(Function Kernel, unsigned GridX, unsigned GridY,
                      unsigned GridZ, unsigned BlockX, unsigned BlockY,
                      unsigned BlockZ, unsigned, Stream Queue, void **Arguments,
                      void **) {
  STAND_IN_MAY_FAIL;
  if (!GridX || GridX > INT_MAX || !BlockX || BlockX > 1024 || GridY != 1 ||
      GridZ != 1 || BlockY != 1 || BlockZ != 1)
    return InvalidValue;
  std::vector<std::vector<char>> Values;
  for (const size_t *Size = Kernel->Sizes; *Size; ++Size) {
    const auto *First = static_cast<const char *>(Arguments[Values.size()]);
    Values.emplace_back(First, First + *Size);
  }
  return onDevice([&] {
    Queue->Pending.emplace_back([=]() mutable {
      std::vector<void *> Addresses(Values.size());
      for (size_t I = 0; I < Values.size(); ++I)
        Addresses[I] = Values[I].data();
      // As on hardware, the launch succeeds and every later call fails.
      if (injects("kernel-fault"))
        Fault = IllegalAddress;
      else if (injects("timeout"))
        Fault = LaunchTimeout;
      else
        runGrid(Kernel->Run, Addresses.data(), *Kernel->View, GridX, BlockX);
    });
    return Success;
  });
}

} // namespace offloadcc::runtime::cuda
