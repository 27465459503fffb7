#include "opencl/OpenCLDevice.h"

#include "device/Features.h"
#include "opencl/OpenCLChoice.h"
#include "opencl/OpenCLCompiler.h"
#include "opencl/OpenCLQueue.h"
#include "process/DriverCall.h"

#include <map>
#include <mutex>

namespace offloadcc::runtime {

/// OpenCL has no query for it. AMD's limits are those of LLVM's back end.
static uint64_t privateLimitOf(cl_device_id Id) {
  if (isNvidias(Id))
    return NvidiaPrivateBytes;
  const std::string Architecture = amdArchitecture(Id);
  if (Architecture.empty())
    return UINT64_MAX;
  // The last two characters are the minor version and the stepping.
  const std::string Family = Architecture.substr(0, Architecture.size() - 2);
  return Family.size() == 4  ? 131056
         : Family == "gfx10" ? 262112
         : Family == "gfx11" ? 262136
                             : 2097144;
}

namespace {

class OpenCLDevice final : public Device {
public:
  explicit OpenCLDevice(cl_device_id Id)
      : Id(Id), Name(deviceText(Id, CL_DEVICE_NAME)), IsGpu(isGpuDevice(Id)),
        Largest(deviceInfo<cl_ulong>(Id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
        MostPrivate(privateLimitOf(Id)), IsOclgrind(isOclgrind(Id)),
        Features{{"fp64", deviceInfo<cl_device_fp_config>(
                              Id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0},
                 {"fp16", hasExtension(Id, "cl_khr_fp16")},
                 {"atomic64", hasExtension(Id, "cl_khr_int64_base_atomics")},
                 {"subnormals", hasFloatAbility(Id, CL_FP_DENORM)}} {}

  std::string name() const override { return Name; }
  bool isGpu() const override { return IsGpu; }
  void claim() override;
  bool needsTurns() const override { return IsOclgrind; }
  uint64_t largestBuffer() const override { return Largest; }
  uint64_t mostPrivateBytes() const override { return MostPrivate; }
  bool hasFeature(std::string_view Feature) const override {
    return Features.at(Feature);
  }
  std::string whyCannotRun(const Image &Code) const override {
    const std::string Lack = whyFeaturesLack(*this, Code);
    return Lack.empty() ? whyNoOpenCLCodeFor(Code, Id) : Lack;
  }
  Program *compile(const Image &Source) override {
    return askDriver([&] {
      return new OpenCLProgram(buildOpenCLProgram(Source, Context, Id));
    });
  }
  std::unique_ptr<Queue> createQueue() override {
    return askDriver([&] { return createOpenCLQueue(*this, Context, Id); });
  }

private:
  cl_device_id Id;
  std::string Name;
  bool IsGpu;
  uint64_t Largest, MostPrivate;
  bool IsOclgrind;
  std::map<std::string_view, bool> Features;
  std::mutex Lock;
  /// Made by `claim`: most devices are only looked at.
  cl_context Context = nullptr;
};

} // namespace

void OpenCLDevice::claim() {
  // This throws after a fork.
  openCL();
  const std::scoped_lock Guard(Lock);
  if (!Context)
    Context = askDriver([&] { return createOpenCLContext(Id); });
}

std::vector<Device *> findOpenCLDevices(std::optional<unsigned> Platform,
                                        std::optional<unsigned> Index) {
  return askDriver([&] {
    std::vector<Device *> Found;
    for (cl_device_id Id : listOpenCLDevices(Platform, Index))
      Found.push_back(new OpenCLDevice(Id));
    return Found;
  });
}

} // namespace offloadcc::runtime
