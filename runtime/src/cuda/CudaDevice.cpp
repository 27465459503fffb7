#include "cuda/CudaDevice.h"

#include "Error.h"
#include "cuda/CudaCompiler.h"
#include "cuda/CudaQueue.h"
#include "memory/Span.h"

namespace offloadcc::runtime::cuda {
namespace {

class CudaDevice final : public Device {
public:
  explicit CudaDevice(int Ordinal) {
    OFFLOADCC_CUDA_CALL(cuDeviceGet, &Id, Ordinal);
    OFFLOADCC_CUDA_CALL(cuDeviceTotalMem_v2, &Memory, Id);
    OFFLOADCC_CUDA_CALL(cuDevicePrimaryCtxRetain, &Primary, Id);
  }

  std::string name() const override {
    char Name[256];
    OFFLOADCC_CUDA_CALL(cuDeviceGetName, Name, sizeof Name, Id);
    return Name;
  }
  bool isGpu() const override { return true; }
  uint64_t largestBuffer() const override { return Memory; }
  Program compile(const Image &Code) override;
  std::unique_ptr<Queue> createQueue() override {
    return createStreamQueue(Primary);
  }

private:
  int attribute(Attribute Key) const {
    int Value = 0;
    OFFLOADCC_CUDA_CALL(cuDeviceGetAttribute, &Value, Key, Id);
    return Value;
  }

  int Id = 0;
  size_t Memory = 0;
  Context Primary = nullptr;
};

} // namespace

Program CudaDevice::compile(const Image &Code) {
  Code.requireFormat("cuda-c");
  const std::string Binary = compileSource(
      Code, (10 * attribute(CapabilityMajor)) + attribute(CapabilityMinor));

  char Log[4096] = "";
  JitOption Options[] = {JitErrorLog, JitErrorLogSize};
  void *Values[] = {Log, toPointer(sizeof Log)};
  const CurrentContext Scope(Primary);
  Module Loaded = nullptr;
  try {
    OFFLOADCC_CUDA_CALL(cuModuleLoadDataEx, &Loaded, Binary.data(),
                        std::size(Options), Options, Values);
  } catch (const Error &Failure) {
    throw Error(Failure.what() + std::string(*Log ? "\n" : "") + Log);
  }
  return Loaded;
}

Device *openDevice(std::optional<unsigned> Index) {
  const int Version = driverVersion();
  if (Version < 11020)
    throw Error("the CUDA driver is too old: it has version " +
                std::to_string(Version / 1000) + "." +
                std::to_string(Version % 1000 / 10) + ", and 11.2 is needed");
  int Count = 0;
  if (const Status Result = driver().cuInit(0); Result != NoDevice) {
    check(Result, "cuInit");
    OFFLOADCC_CUDA_CALL(cuDeviceGetCount, &Count);
  }
  if (Count == 0)
    throw Error("the CUDA driver finds no device");
  if (Index.value_or(0) >= static_cast<unsigned>(Count))
    throw Error("there is no CUDA device " + std::to_string(Index.value_or(0)) +
                "; the last one is " + std::to_string(Count - 1));
  nvrtc();
  return new CudaDevice(static_cast<int>(Index.value_or(0)));
}

} // namespace offloadcc::runtime::cuda
