#include "cuda/CudaQueue.h"

#include "Error.h"

#include <algorithm>
#include <climits>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace offloadcc::runtime::cuda {
namespace {

struct Kernel {
  Function Handle = nullptr;
  /// The shape that just fills the device.
  int Blocks = 0;
  int BlockSize = 0;
};

struct Grid {
  uint64_t Blocks;
  uint64_t BlockSize;
};

class StreamQueue final : public Queue {
public:
  explicit StreamQueue(Context Primary) : Primary(Primary) {
    const CurrentContext Scope(Primary);
    OFFLOADCC_CUDA_CALL(cuStreamCreate, &Commands, NonBlockingStream);
  }

  void allocate(uint64_t Size) override;
  void write(uint64_t Offset, uint64_t Size, const void *From) override {
    const CurrentContext Scope(Primary);
    checkWork(
        driver().cuMemcpyHtoDAsync_v2(Buffer + Offset, From, Size, Commands),
        "cuMemcpyHtoDAsync");
  }
  void read(uint64_t Offset, uint64_t Size, void *Into) override {
    const CurrentContext Scope(Primary);
    checkWork(
        driver().cuMemcpyDtoHAsync_v2(Into, Buffer + Offset, Size, Commands),
        "cuMemcpyDtoHAsync");
  }
  void launch(const Launch &Work) override;
  void wait() override {
    const CurrentContext Scope(Primary);
    checkWork(driver().cuStreamSynchronize(Commands), "cuStreamSynchronize");
  }
  void adoptStaging(std::span<std::byte> Memory) override;
  void dropStaging(std::span<std::byte> Memory) override;

private:
  static void checkWork(Status Result, const char *Call);
  const Kernel &findKernel(Program Code, const char *Name);

  Context Primary;
  Stream Commands = nullptr;
  Pointer Buffer = 0;
  std::map<Program, std::map<std::string, Kernel, std::less<>>> Kernels;
  std::set<std::byte *> Pinned;
  std::vector<void *> Parameters;
};

} // namespace

/// A fault in a kernel comes back from whichever call is next.
void StreamQueue::checkWork(Status Result, const char *Call) {
  const bool IsFault = Result == IllegalAddress || Result == LaunchTimeout ||
                       Result == AssertionFailed ||
                       (Result >= StackError && Result <= LaunchFailed);
  check(Result, IsFault ? "a kernel" : Call);
}

void StreamQueue::allocate(uint64_t Size) {
  const CurrentContext Scope(Primary);
  if (Buffer)
    OFFLOADCC_CUDA_CALL(cuMemFree_v2, std::exchange(Buffer, 0));
  const Status Result = driver().cuMemAlloc_v2(&Buffer, Size);
  if (Result == OutOfMemory)
    throw Error("out of device memory: cannot allocate " +
                std::to_string(Size) + " bytes");
  check(Result, "cuMemAlloc");
}

void StreamQueue::adoptStaging(std::span<std::byte> Memory) {
  // Pinned pages copy faster, but are lost to the rest of the machine. Copies
  // work without them, so a refusal to pin is no error.
  constexpr size_t MostPinned = 1 << 30;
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

const Kernel &StreamQueue::findKernel(Program Code, const char *Name) {
  auto &OfProgram = Kernels[Code];
  if (const auto Found = OfProgram.find(Name); Found != OfProgram.end())
    return Found->second;
  Kernel New;
  const Status Result = driver().cuModuleGetFunction(
      &New.Handle, static_cast<Module>(Code), Name);
  if (Result == NotFound)
    throw Error("the device image has no kernel '" + std::string(Name) + "'");
  checkWork(Result, "cuModuleGetFunction");
  // Larger blocks would leave a small launch on few multiprocessors.
  constexpr int LargestBlock = 256;
  OFFLOADCC_CUDA_CALL(cuOccupancyMaxPotentialBlockSize, &New.Blocks,
                      &New.BlockSize, New.Handle, nullptr, 0, LargestBlock);
  return OfProgram[Name] = New;
}

static Grid stridingGrid(const Kernel &Code, uint64_t Count) {
  // Enough rounds of blocks that an uneven last one does not matter.
  constexpr uint64_t Rounds = 32;
  const uint64_t BlockSize = std::min<uint64_t>(Count, Code.BlockSize);
  return {std::min((Count + BlockSize - 1) / BlockSize, Rounds * Code.Blocks),
          BlockSize};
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
  const CurrentContext Scope(Primary);
  const Kernel &Code = findKernel(Work.Code, Work.Kernel);
  const Grid Shape = Work.IsThreadCount ? exactGrid(Code, Work.Count)
                                        : stridingGrid(Code, Work.Count);
  Parameters = {&Buffer};
  for (const offloadcc_argument &Argument : Work.Arguments)
    Parameters.push_back(const_cast<void *>(Argument.value));
  checkWork(driver().cuLaunchKernel(Code.Handle, Shape.Blocks, 1, 1,
                                    Shape.BlockSize, 1, 1, 0, Commands,
                                    Parameters.data(), nullptr),
            "cuLaunchKernel");
}

std::unique_ptr<Queue> createStreamQueue(Context Primary) {
  return std::make_unique<StreamQueue>(Primary);
}

} // namespace offloadcc::runtime::cuda
