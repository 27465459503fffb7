#include "opencl/OpenCLDevice.h"

#include "Error.h"
#include "opencl/OpenCLQueue.h"

#include <CL/cl_ext.h>
#include <algorithm>
#include <mutex>
#include <vector>

namespace offloadcc::runtime {

template <typename Type>
static Type deviceInfo(cl_device_id Id, cl_device_info Key) {
  Type Value{};
  OFFLOADCC_OPENCL_CALL(clGetDeviceInfo, Id, Key, sizeof(Type),
                        static_cast<void *>(&Value), nullptr);
  return Value;
}

/// Reads a string by the protocol that all of OpenCL's queries share.
template <typename Query> static std::string queryText(Query Ask) {
  size_t Size = 0;
  Ask(0, nullptr, &Size);
  std::string Text(Size, '\0');
  Ask(Size, Text.data(), nullptr);
  Text.erase(Text.find_last_not_of(std::string_view("\0\n ", 3)) + 1);
  return Text;
}

static std::string deviceName(cl_device_id Id) {
  return queryText([&](size_t Size, char *Text, size_t *Needed) {
    OFFLOADCC_OPENCL_CALL(clGetDeviceInfo, Id, CL_DEVICE_NAME, Size, Text,
                          Needed);
  });
}

static bool isGpuDevice(cl_device_id Id) {
  return (deviceInfo<cl_device_type>(Id, CL_DEVICE_TYPE) &
          CL_DEVICE_TYPE_GPU) != 0;
}

namespace {

class OpenCLDevice final : public Device {
public:
  explicit OpenCLDevice(cl_device_id Id)
      : Id(Id), IsGpu(isGpuDevice(Id)),
        Largest(deviceInfo<cl_ulong>(Id, CL_DEVICE_MAX_MEM_ALLOC_SIZE)) {}

  std::string name() const override { return deviceName(Id); }
  bool isGpu() const override { return IsGpu; }
  uint64_t largestBuffer() const override { return Largest; }
  Program compile(const Image &Source) override;
  std::unique_ptr<Queue> createQueue() override {
    return createOpenCLQueue(context(), Id, IsGpu);
  }

private:
  cl_context context();

  cl_device_id Id;
  bool IsGpu;
  uint64_t Largest;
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
  if (name().starts_with("Oclgrind"))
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
  return Built;
}

static std::vector<cl_device_id> listDevices() {
  cl_uint Count = 0;
  cl_int Status = openCL().clGetPlatformIDs(0, nullptr, &Count);
  if (Status == CL_PLATFORM_NOT_FOUND_KHR || (Status == CL_SUCCESS && !Count))
    throw Error("no OpenCL platform is installed");
  checkOpenCL(Status, "clGetPlatformIDs");
  std::vector<cl_platform_id> Platforms(Count);
  OFFLOADCC_OPENCL_CALL(clGetPlatformIDs, Count, Platforms.data(), nullptr);

  std::vector<cl_device_id> Devices;
  for (cl_platform_id Platform : Platforms) {
    Status = openCL().clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 0, nullptr,
                                     &Count);
    if (Status == CL_DEVICE_NOT_FOUND || (Status == CL_SUCCESS && !Count))
      continue;
    checkOpenCL(Status, "clGetDeviceIDs");
    Devices.resize(Devices.size() + Count);
    OFFLOADCC_OPENCL_CALL(clGetDeviceIDs, Platform, CL_DEVICE_TYPE_ALL, Count,
                          &Devices[Devices.size() - Count], nullptr);
  }
  if (Devices.empty())
    throw Error("no OpenCL platform has a device");
  return Devices;
}

Device *openOpenCLDevice(std::optional<unsigned> Index) {
  const std::vector<cl_device_id> Devices = listDevices();
  if (!Index) {
    const auto Gpu = std::ranges::find_if(Devices, isGpuDevice);
    return new OpenCLDevice(Gpu == Devices.end() ? Devices.front() : *Gpu);
  }
  if (*Index < Devices.size())
    return new OpenCLDevice(Devices[*Index]);
  std::string List;
  for (size_t I = 0; I < Devices.size(); ++I)
    List += (I ? ", " : "") + std::to_string(I) + " (" +
            deviceName(Devices[I]) + ")";
  throw Error("there is no OpenCL device " + std::to_string(*Index) +
              "; the devices are " + List);
}

} // namespace offloadcc::runtime
