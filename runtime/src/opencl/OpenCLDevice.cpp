#include "opencl/OpenCLDevice.h"

#include "Error.h"
#include "opencl/OpenCLChoice.h"
#include "opencl/OpenCLQueue.h"

#include <mutex>

namespace offloadcc::runtime {

namespace {

class OpenCLDevice final : public Device {
public:
  explicit OpenCLDevice(cl_device_id Id)
      : Id(Id), IsGpu(isGpuDevice(Id)),
        Largest(deviceInfo<cl_ulong>(Id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
        HasDouble(deviceInfo<cl_device_fp_config>(
                      Id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0),
        IsOclgrind(deviceText(Id, CL_DEVICE_NAME).starts_with("Oclgrind")) {}

  std::string name() const override { return deviceText(Id, CL_DEVICE_NAME); }
  bool isGpu() const override { return IsGpu; }
  bool needsTurns() const override { return IsOclgrind; }
  uint64_t largestBuffer() const override { return Largest; }
  Program compile(const Image &Source) override;
  std::unique_ptr<Queue> createQueue() override {
    return createOpenCLQueue(context(), Id, IsGpu);
  }
  bool hasDouble() const { return HasDouble; }

private:
  cl_context context();

  cl_device_id Id;
  bool IsGpu;
  uint64_t Largest;
  bool HasDouble;
  bool IsOclgrind;
  std::mutex Lock;
  /// Made on first use: a device that is no GPU is often only looked at.
  cl_context Context = nullptr;
};

} // namespace

cl_context OpenCLDevice::context() {
  const std::scoped_lock Guard(Lock);
  if (!Context) {
    const cl_context_properties Properties[] = {
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(
            deviceInfo<cl_platform_id>(Id, CL_DEVICE_PLATFORM)),
        0};
    cl_int Status = CL_SUCCESS;
    Context =
        openCL().clCreateContext(Properties, 1, &Id, nullptr, nullptr, &Status);
    checkOpenCL(Status, "clCreateContext");
  }
  return Context;
}

Program OpenCLDevice::compile(const Image &Source) {
  Source.requireFormat("opencl-c");
  const std::string Text(Source.payload());
  const char *Start = Text.c_str();
  cl_int Status = CL_SUCCESS;
  cl_program Built = openCL().clCreateProgramWithSource(context(), 1, &Start,
                                                        nullptr, &Status);
  checkOpenCL(Status, "clCreateProgramWithSource");

  std::string Options(Source.get("options"));
  if (deviceInfo<cl_device_fp_config>(Id, CL_DEVICE_SINGLE_FP_CONFIG) &
      CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
    Options += " -cl-fp32-correctly-rounded-divide-sqrt";
  // Oclgrind lacks intrinsics that its own optimiser brings in.
  if (IsOclgrind)
    Options += " -cl-opt-disable";
  Status =
      openCL().clBuildProgram(Built, 1, &Id, Options.c_str(), nullptr, nullptr);
  if (Status == CL_BUILD_PROGRAM_FAILURE || Status == CL_INVALID_BUILD_OPTIONS)
    throw Error("the OpenCL compiler of device '" + name() +
                "' refused the code, with options '" + Options + "':\n" +
                queryText([&](size_t Size, char *Log, size_t *Needed) {
                  OFFLOADCC_OPENCL_CALL(clGetProgramBuildInfo, Built, Id,
                                        CL_PROGRAM_BUILD_LOG, Size, Log,
                                        Needed);
                }));
  checkOpenCL(Status, "clBuildProgram");
  return new OpenCLProgram{Built, Source};
}

Device *openOpenCLDevice(std::optional<unsigned> Platform,
                         std::optional<unsigned> Index) {
  return new OpenCLDevice(chooseOpenCLDevice(Platform, Index));
}

std::string whyOpenCLCannotRun(const Device &Opened, const Image &Code) {
  if (Code.get("doubles").empty() ||
      static_cast<const OpenCLDevice &>(Opened).hasDouble())
    return "";
  return "the code uses double, and device '" + Opened.name() + "' lacks it";
}

} // namespace offloadcc::runtime
