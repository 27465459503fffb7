#include "cuda/CudaDevice.h"

#include "Error.h"
#include "cuda/CudaCode.h"
#include "cuda/CudaQueue.h"
#include "device/Features.h"
#include "process/DriverCall.h"
#include "process/Rank.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <mutex>

namespace offloadcc::runtime::cuda {
namespace {

class CudaDevice final : public Device {
public:
  explicit CudaDevice(int Ordinal) {
    OFFLOADCC_CUDA_CALL(cuDeviceGet, &Id, Ordinal);
    OFFLOADCC_CUDA_CALL(cuDeviceTotalMem_v2, &Memory, Id);
    OFFLOADCC_CUDA_CALL(cuDeviceGetName, Name, sizeof Name, Id);
    Capability = (10 * attribute(CapabilityMajor)) + attribute(CapabilityMinor);
    IsWatched = attribute(HasWatchdog) != 0;
  }

  std::string name() const override { return Name; }
  bool isGpu() const override { return true; }
  uint64_t largestBuffer() const override { return Memory; }
  uint64_t mostPrivateBytes() const override { return NvidiaPrivateBytes; }
  void claim() override;
  std::string whyCannotRun(const Image &Code) const override {
    return askDriver([&] { return whyNoCodeFor(Code, Capability); });
  }
  Program *compile(const Image &Code) override {
    return askDriver([&] { return load(Code); });
  }
  std::unique_ptr<Queue> createQueue() override {
    return askDriver([&] { return createStreamQueue(*this, Primary); });
  }
  bool hasWatchdog() const { return IsWatched; }

private:
  int attribute(Attribute Key) const {
    int Value = 0;
    OFFLOADCC_CUDA_CALL(cuDeviceGetAttribute, &Value, Key, Id);
    return Value;
  }

  size_t stackForRecursion() const;
  Program *load(const Image &Code);

  int Id = 0;
  char Name[256] = "";
  int Capability = 0;
  size_t Memory = 0;
  bool IsWatched = false;
  std::mutex Lock;
  /// Set by `claim`, since a context takes memory on the device.
  Context Primary = nullptr;
};

} // namespace

void CudaDevice::claim() {
  const DriverApi &Api = driver();
  const std::scoped_lock Guard(Lock);
  if (Primary)
    return;
  callDriver([&] {
    const Status Result = Api.cuDevicePrimaryCtxRetain(&Primary, Id);
    if (Result == DeviceUnavailable)
      throw Error("the CUDA device '" + name() +
                  "' is busy: another process has it in exclusive mode, or "
                  "its compute mode is prohibited");
    check(Result, "cuDevicePrimaryCtxRetain");
  });
}

/// The driver reserves a stack for every thread that the device can hold.
size_t CudaDevice::stackForRecursion() const {
  const char *Given = std::getenv("OFFLOADCC_CUDA_STACK");
  if (!Given || !*Given)
    return std::min<size_t>(64 << 10, Memory / 16 / attribute(Multiprocessors) /
                                          attribute(ThreadsPerMultiprocessor));
  size_t Bytes = 0;
  const char *End = Given + std::strlen(Given);
  const auto Parsed = std::from_chars(Given, End, Bytes);
  if (Parsed.ec != std::errc() || Parsed.ptr != End)
    throw Error("OFFLOADCC_CUDA_STACK is '" + std::string(Given) +
                "', which is not a number of bytes");
  return Bytes;
}

/// The limit is the context's, so what the program has asked for is kept.
static void raiseStack(size_t Wanted) {
  size_t Present = 0;
  OFFLOADCC_CUDA_CALL(cuCtxGetLimit, &Present, StackSize);
  if (Present < Wanted)
    check(driver().cuCtxSetLimit(StackSize, Wanted),
          ("cuCtxSetLimit, for the " + std::to_string(Wanted) +
           " bytes of OFFLOADCC_CUDA_STACK,")
              .c_str());
}

Program *CudaDevice::load(const Image &Code) {
  const CurrentContext Scope(Primary);
  CudaProgram Loaded = loadProgram(Code, Capability);
  // The driver sizes the stack itself unless calls form a cycle.
  if (!Code.get("recursive").empty())
    raiseStack(stackForRecursion());
  return new CudaProgram(std::move(Loaded));
}

static int countDevices() {
  const int Version = driverVersion();
  if (Version < 11020)
    throw Error("the CUDA driver is too old: it has version " +
                versionText(Version) + ", and 11.2 is needed");
  int Count = 0;
  if (const Status Result = driver().cuInit(0); Result != NoDevice) {
    check(Result, "cuInit");
    OFFLOADCC_CUDA_CALL(cuDeviceGetCount, &Count);
  }
  if (Count == 0)
    throw Error("the CUDA driver finds no device");
  return Count;
}

/// One broken device does not hide the others.
static std::vector<Device *> inOrderOfPreference(int Count) {
  std::vector<Device *> Found, Watched;
  for (int Ordinal = 0; Ordinal < Count; ++Ordinal) {
    try {
      auto *New = new CudaDevice(Ordinal);
      (New->hasWatchdog() ? Watched : Found).push_back(New);
    } catch (const Error &) {
      if (Found.empty() && Watched.empty() && Ordinal == Count - 1)
        throw;
    }
  }
  Found.insert(Found.end(), Watched.begin(), Watched.end());
  rotateByRank(Found);
  return Found;
}

std::vector<Device *> findDevices(std::optional<unsigned> Index) {
  return askDriver([&]() -> std::vector<Device *> {
    const int Count = countDevices();
    if (!Index)
      return inOrderOfPreference(Count);
    if (*Index >= static_cast<unsigned>(Count))
      throw Error("there is no CUDA device " + std::to_string(*Index) +
                  "; the last one is " + std::to_string(Count - 1));
    return {new CudaDevice(static_cast<int>(*Index))};
  });
}

} // namespace offloadcc::runtime::cuda
