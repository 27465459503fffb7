#include "cuda/CudaQueue.h"

#include "Error.h"
#include "cuda/CudaCode.h"
#include "device/Features.h"
#include "image/Schedule.h"
#include "process/DriverCall.h"

#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>
#include <map>
#include <set>
#include <unistd.h>
#include <utility>
#include <vector>

namespace offloadcc::runtime::cuda {
namespace {

struct Kernel {
  Function Handle = nullptr;
  /// The shape that just fills the device.
  int Blocks = 0;
  int BlockSize = 0;
  /// For each argument, 'p' if its offset is to become a pointer.
  std::string_view Kinds;
  /// A faster form that needs a thread for each iteration, or null.
  const Kernel *Once = nullptr;
  /// The only size of a block that its code is for, or zero.
  uint64_t Group = 0;
};

struct Grid {
  uint64_t Blocks;
  uint64_t BlockSize;
};

class StreamQueue final : public Queue {
public:
  StreamQueue(const Device &Owner, Context Primary)
      : Owner(Owner), Primary(Primary) {
    const CurrentContext Scope(Primary);
    OFFLOADCC_CUDA_CALL(cuStreamCreate, &Commands, NonBlockingStream);
  }

  void allocate(uint64_t Size) override;
  void grow(uint64_t Size, uint64_t Kept) override;
  void write(uint64_t Offset, uint64_t Size, const void *From) override {
    const CurrentContext Scope(Primary);
    OFFLOADCC_CUDA_CALL(cuMemcpyHtoDAsync_v2, Buffer + Offset, From, Size,
                        Commands);
  }
  void read(uint64_t Offset, uint64_t Size, void *Into) override {
    const CurrentContext Scope(Primary);
    OFFLOADCC_CUDA_CALL(cuMemcpyDtoHAsync_v2, Into, Buffer + Offset, Size,
                        Commands);
  }
  void launch(const Launch &Work) override;
  void wait() override {
    const CurrentContext Scope(Primary);
    OFFLOADCC_CUDA_CALL(cuStreamSynchronize, Commands);
  }
  void adoptStaging(std::span<std::byte> Memory) override;
  void dropStaging(std::span<std::byte> Memory) override;

private:
  Pointer newBuffer(uint64_t Size) const;
  void enqueue(const Kernel &Named, const Launch &Work);
  const Kernel &findKernel(const Program &Code, const char *Name,
                           int Scheduled = 0);

  const Device &Owner;
  Context Primary;
  Stream Commands = nullptr;
  Pointer Buffer = 0;
  std::map<const Program *, std::map<std::string, Kernel, std::less<>>> Kernels;
  std::set<std::byte *> Pinned;
  std::vector<void *> Parameters;
  std::vector<Pointer> Pointers;
};

} // namespace

Pointer StreamQueue::newBuffer(uint64_t Size) const {
  Pointer Start = 0;
  if (const Status Result = askDriver([&] {
        const CurrentContext Scope(Primary);
        return driver().cuMemAlloc_v2(&Start, Size);
      });
      Result != OutOfMemory) {
    check(Result, "cuMemAlloc_v2");
    return Start;
  }
  size_t Free = 0;
  size_t Total = 0;
  OFFLOADCC_CUDA_CALL(cuMemGetInfo_v2, &Free, &Total);
  throw OutOfDeviceMemory("out of device memory: cannot allocate " +
                          std::to_string(Size) + " bytes on '" + Owner.name() +
                          "', which has " + std::to_string(Free) + " of " +
                          std::to_string(Total) + " free");
}

void StreamQueue::allocate(uint64_t Size) {
  const CurrentContext Scope(Primary);
  if (Buffer)
    OFFLOADCC_CUDA_CALL(cuMemFree_v2, std::exchange(Buffer, 0));
  Buffer = newBuffer(Size);
}

void StreamQueue::grow(uint64_t Size, uint64_t Kept) {
  if (!Kept) {
    allocate(Size);
    return;
  }
  const CurrentContext Scope(Primary);
  const Pointer Old = std::exchange(Buffer, newBuffer(Size));
  OFFLOADCC_CUDA_CALL(cuMemcpyDtoDAsync_v2, Buffer, Old, Kept, Commands);
  wait();
  OFFLOADCC_CUDA_CALL(cuMemFree_v2, Old);
}

void StreamQueue::adoptStaging(std::span<std::byte> Memory) {
  // Pinned pages copy faster, but are lost to the rest of the machine. Copies
  // work without them, so a refusal to pin is no error.
  static const size_t MostPinned =
      sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4;
  const CurrentContext Scope(Primary);
  if (Memory.size() <= MostPinned &&
      driver().cuMemHostRegister_v2(Memory.data(), Memory.size(), 0) == Success)
    Pinned.insert(Memory.data());
}

void StreamQueue::dropStaging(std::span<std::byte> Memory) {
  const CurrentContext Scope(Primary);
  if (Pinned.erase(Memory.data()))
    OFFLOADCC_CUDA_CALL(cuMemHostUnregister, Memory.data());
}

const Kernel &StreamQueue::findKernel(const Program &Code, const char *Name,
                                      int Scheduled) {
  auto &OfProgram = Kernels[&Code];
  if (const auto Found = OfProgram.find(Name); Found != OfProgram.end())
    return Found->second;
  const auto &Loaded = static_cast<const CudaProgram &>(Code);
  Kernel New;
  New.Kinds = Loaded.Description.get("parameters." + std::string(Name));
  New.Group = Loaded.Description.groupSize(Name);
  const Status Result =
      driver().cuModuleGetFunction(&New.Handle, Loaded.Handle, Name);
  if (Result == NotFound)
    throw Error("the device image has no kernel '" + std::string(Name) + "'");
  check(Result, "cuModuleGetFunction");
  int Private = 0;
  OFFLOADCC_CUDA_CALL(cuFuncGetAttribute, &Private, LocalBytes, New.Handle);
  requirePrivateMemory(Owner, Name, Private);
  // A twin is given the schedule of the kernel that strides.
  if (!Scheduled)
    Scheduled =
        static_cast<int>(scheduled(Loaded.Description, Name, "group_size"));
  // Larger blocks would leave a small launch on few multiprocessors.
  constexpr int LargestBlock = 256;
  OFFLOADCC_CUDA_CALL(cuOccupancyMaxPotentialBlockSize, &New.Blocks,
                      &New.BlockSize, New.Handle, nullptr, 0,
                      Scheduled ? Scheduled : LargestBlock);
  if (Scheduled) {
    int Most = 0;
    OFFLOADCC_CUDA_CALL(cuFuncGetAttribute, &Most, MostThreadsPerBlock,
                        New.Handle);
    New.BlockSize = std::min(Scheduled, Most);
  } else {
    // A size such as 192 loads the multiprocessors unevenly.
    const int Threads = New.Blocks * New.BlockSize;
    New.BlockSize = static_cast<int>(std::bit_floor<unsigned>(New.BlockSize));
    New.Blocks = Threads / New.BlockSize;
  }
  if (const std::string_view Twin =
          Loaded.Description.get("once." + std::string(Name));
      !Twin.empty())
    New.Once = &findKernel(Code, std::string(Twin).c_str(), Scheduled);
  return OfProgram[Name] = New;
}

/// Such a kernel has 31 bits for the index of a thread.
static bool hasThreadsFor(const Kernel &Code, uint64_t Count) {
  constexpr uint64_t MostRounds = 4096, MostThreads = 1 << 30;
  return Count <=
         std::min(MostThreads, MostRounds * Code.Blocks * Code.BlockSize);
}

static Grid coveringGrid(const Kernel &Code, uint64_t Count) {
  const uint64_t BlockSize = std::min<uint64_t>(Count, Code.BlockSize);
  return {(Count + BlockSize - 1) / BlockSize, BlockSize};
}

static Grid stridingGrid(const Kernel &Code, uint64_t Count) {
  // Enough rounds of blocks that an uneven last one does not matter.
  constexpr uint64_t Rounds = 32;
  const Grid Covering = coveringGrid(Code, Count);
  return {std::min(Covering.Blocks, Rounds * Code.Blocks), Covering.BlockSize};
}

static Grid exactGrid(const Kernel &Code, uint64_t Threads) {
  uint64_t BlockSize = Code.BlockSize;
  while (Threads % BlockSize != 0)
    --BlockSize;
  if (Threads / BlockSize > INT_MAX)
    throw Error(std::to_string(Threads) +
                " threads are more than one launch can have");
  return {Threads / BlockSize, BlockSize};
}

void StreamQueue::launch(const Launch &Work) {
  const auto Enqueue = [&](const Kernel *Known) {
    const CurrentContext Scope(Primary);
    enqueue(Known ? *Known : findKernel(Work.Code, Work.Kernel), Work);
  };
  const auto &OfProgram = Kernels[&Work.Code];
  // The driver finishes loading a kernel when that is first used.
  if (const auto Found = OfProgram.find(Work.Kernel); Found != OfProgram.end())
    Enqueue(&Found->second);
  else
    callDriver([&] { Enqueue(nullptr); });
}

void StreamQueue::enqueue(const Kernel &Named, const Launch &Work) {
  const bool IsOnce = Named.Once && hasThreadsFor(*Named.Once, Work.Count);
  const Kernel &Code = IsOnce ? *Named.Once : Named;
  const Grid Shape = Code.Group ? Grid{Work.Count / Code.Group, Code.Group}
                     : Work.IsThreadCount ? exactGrid(Code, Work.Count)
                     : IsOnce             ? coveringGrid(Code, Work.Count)
                                          : stridingGrid(Code, Work.Count);
  Parameters = {&Buffer};
  Pointers.resize(Work.Arguments.size());
  for (size_t I = 0; I < Work.Arguments.size(); ++I) {
    void *Value = const_cast<void *>(Work.Arguments[I].value);
    if (I < Code.Kinds.size() && Code.Kinds[I] == 'p') {
      uint64_t Offset = 0;
      std::memcpy(&Offset, Value, sizeof Offset);
      Pointers[I] = Offset ? Buffer + Offset : 0;
      Value = &Pointers[I];
    }
    Parameters.push_back(Value);
  }
  OFFLOADCC_CUDA_CALL(cuLaunchKernel, Code.Handle, Shape.Blocks, 1, 1,
                      Shape.BlockSize, 1, 1, 0, Commands, Parameters.data(),
                      nullptr);
}

std::unique_ptr<Queue> createStreamQueue(const Device &Owner, Context Primary) {
  return std::make_unique<StreamQueue>(Owner, Primary);
}

} // namespace offloadcc::runtime::cuda
