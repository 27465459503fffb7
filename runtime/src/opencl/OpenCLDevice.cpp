#include "opencl/OpenCLDevice.h"

#include "device/Features.h"
#include "opencl/OpenCLChoice.h"
#include "opencl/OpenCLCompiler.h"
#include "opencl/OpenCLQueue.h"

#include <map>
#include <mutex>

namespace offloadcc::runtime {

namespace {

class OpenCLDevice final : public Device {
public:
  explicit OpenCLDevice(cl_device_id Id)
      : Id(Id), IsGpu(isGpuDevice(Id)),
        Largest(deviceInfo<cl_ulong>(Id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
        IsOclgrind(isOclgrind(Id)),
        Features{{"fp64", deviceInfo<cl_device_fp_config>(
                              Id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0},
                 {"fp16", hasExtension(Id, "cl_khr_fp16")},
                 {"atomic64", hasExtension(Id, "cl_khr_int64_base_atomics")},
                 {"subnormals", hasFloatAbility(Id, CL_FP_DENORM)}} {}

  std::string name() const override { return deviceText(Id, CL_DEVICE_NAME); }
  bool isGpu() const override { return IsGpu; }
  bool needsTurns() const override { return IsOclgrind; }
  uint64_t largestBuffer() const override { return Largest; }
  bool hasFeature(std::string_view Name) const override {
    return Features.at(Name);
  }
  Program *compile(const Image &Source) override {
    return new OpenCLProgram(buildOpenCLProgram(Source, context(), Id));
  }
  std::unique_ptr<Queue> createQueue() override {
    return createOpenCLQueue(context(), Id, IsGpu);
  }
  cl_device_id id() const { return Id; }

private:
  cl_context context();

  cl_device_id Id;
  bool IsGpu;
  uint64_t Largest;
  bool IsOclgrind;
  std::map<std::string_view, bool> Features;
  std::mutex Lock;
  /// Made on first use: a device that is no GPU is often only looked at.
  cl_context Context = nullptr;
};

} // namespace

cl_context OpenCLDevice::context() {
  const std::scoped_lock Guard(Lock);
  if (!Context)
    Context = createOpenCLContext(Id);
  return Context;
}

Device *openOpenCLDevice(std::optional<unsigned> Platform,
                         std::optional<unsigned> Index) {
  return new OpenCLDevice(chooseOpenCLDevice(Platform, Index));
}

std::string whyOpenCLCannotRun(const Device &Opened, const Image &Code) {
  const std::string Lack = whyFeaturesLack(Opened, Code);
  return Lack.empty()
             ? whyNoOpenCLCodeFor(
                   Code, static_cast<const OpenCLDevice &>(Opened).id())
             : Lack;
}

} // namespace offloadcc::runtime
