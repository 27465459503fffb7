#include "opencl/OpenCLApi.h"

#include "Error.h"
#include "process/Fork.h"
#include "process/SharedLibrary.h"

#include <CL/cl_ext.h>

namespace offloadcc::runtime {

const OpenCLApi &openCL() {
  static const OpenCLApi Api = [] {
    const SharedLibrary Loader("libOpenCL.so.1", "the OpenCL loader");
    OpenCLApi Loaded{};
#define OFFLOADCC_BIND(Name) Loader.bind(Loaded.Name, #Name);
    OFFLOADCC_OPENCL_FUNCTIONS(OFFLOADCC_BIND)
#undef OFFLOADCC_BIND
    if (Loader.has("clCreateProgramWithIL"))
      Loader.bind(Loaded.clCreateProgramWithIL, "clCreateProgramWithIL");
    return Loaded;
  }();
  static const OpeningProcess Opener;
  Opener.require("OpenCL");
  return Api;
}

std::string describeOpenCLStatus(cl_int Status) {
  switch (Status) {
#define OFFLOADCC_NAME(Code)                                                   \
  case Code:                                                                   \
    return #Code;
    OFFLOADCC_NAME(CL_DEVICE_NOT_AVAILABLE)
    OFFLOADCC_NAME(CL_COMPILER_NOT_AVAILABLE)
    OFFLOADCC_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE)
    OFFLOADCC_NAME(CL_OUT_OF_RESOURCES)
    OFFLOADCC_NAME(CL_OUT_OF_HOST_MEMORY)
    OFFLOADCC_NAME(CL_BUILD_PROGRAM_FAILURE)
    OFFLOADCC_NAME(CL_INVALID_VALUE)
    OFFLOADCC_NAME(CL_INVALID_COMMAND_QUEUE)
    OFFLOADCC_NAME(CL_INVALID_BINARY)
    OFFLOADCC_NAME(CL_INVALID_BUILD_OPTIONS)
    OFFLOADCC_NAME(CL_INVALID_KERNEL_NAME)
    OFFLOADCC_NAME(CL_INVALID_ARG_INDEX)
    OFFLOADCC_NAME(CL_INVALID_ARG_SIZE)
    OFFLOADCC_NAME(CL_INVALID_KERNEL_ARGS)
    OFFLOADCC_NAME(CL_INVALID_WORK_GROUP_SIZE)
    OFFLOADCC_NAME(CL_INVALID_WORK_ITEM_SIZE)
    OFFLOADCC_NAME(CL_INVALID_BUFFER_SIZE)
    OFFLOADCC_NAME(CL_INVALID_GLOBAL_WORK_SIZE)
#undef OFFLOADCC_NAME
  default:
    return "error " + std::to_string(Status);
  }
}

void checkOpenCL(cl_int Status, const char *Function) {
  if (Status != CL_SUCCESS)
    throw Error("OpenCL: " + std::string(Function) + " failed with " +
                describeOpenCLStatus(Status));
}

std::string deviceText(cl_device_id Id, cl_device_info Key) {
  return queryText([&](size_t Size, char *Text, size_t *Needed) {
    OFFLOADCC_OPENCL_CALL(clGetDeviceInfo, Id, Key, Size, Text, Needed);
  });
}

bool isGpuDevice(cl_device_id Id) {
  return (deviceInfo<cl_device_type>(Id, CL_DEVICE_TYPE) &
          CL_DEVICE_TYPE_GPU) != 0;
}

bool hasExtension(cl_device_id Id, std::string_view Name) {
  const std::string All = " " + deviceText(Id, CL_DEVICE_EXTENSIONS) + " ";
  return All.find(" " + std::string(Name) + " ") != std::string::npos;
}

bool hasFloatAbility(cl_device_id Id, cl_device_fp_config Flags) {
  return (deviceInfo<cl_device_fp_config>(Id, CL_DEVICE_SINGLE_FP_CONFIG) &
          Flags) == Flags;
}

std::string amdArchitecture(cl_device_id Id) {
  // AMD's name for a device is like "gfx90a:sramecc+:xnack-".
  const std::string Name = deviceText(Id, CL_DEVICE_NAME);
  return Name.starts_with("gfx") ? Name.substr(0, Name.find(':')) : "";
}

bool isNvidias(cl_device_id Id) {
  return hasExtension(Id, "cl_nv_device_attribute_query");
}

bool hasWatchdog(cl_device_id Id) {
  return isNvidias(Id) &&
         deviceInfo<cl_bool>(Id, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV);
}

bool isOclgrind(cl_device_id Id) {
  return deviceText(Id, CL_DEVICE_NAME).starts_with("Oclgrind");
}

std::string intermediateLanguages(cl_device_id Id) {
  // CL_DEVICE_IL_VERSION, which a driver from before OpenCL 2.1 does not know.
  constexpr cl_device_info Key = 0x105B;
  size_t Size = 0;
  return openCL().clGetDeviceInfo(Id, Key, 0, nullptr, &Size) == CL_SUCCESS &&
                 Size != 0
             ? deviceText(Id, Key)
             : "";
}

} // namespace offloadcc::runtime
