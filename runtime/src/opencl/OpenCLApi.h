#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLAPI_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLAPI_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string>
#include <string_view>

#define OFFLOADCC_OPENCL_FUNCTIONS(X)                                          \
  X(clBuildProgram)                                                            \
  X(clCreateBuffer)                                                            \
  X(clCreateCommandQueue)                                                      \
  X(clCreateContext)                                                           \
  X(clCreateKernel)                                                            \
  X(clCreateProgramWithBinary)                                                 \
  X(clCreateProgramWithSource)                                                 \
  X(clEnqueueCopyBuffer)                                                       \
  X(clEnqueueNDRangeKernel)                                                    \
  X(clEnqueueReadBuffer)                                                       \
  X(clEnqueueWriteBuffer)                                                      \
  X(clFinish)                                                                  \
  X(clGetDeviceIDs)                                                            \
  X(clGetDeviceInfo)                                                           \
  X(clGetEventInfo)                                                            \
  X(clGetKernelWorkGroupInfo)                                                  \
  X(clGetPlatformIDs)                                                          \
  X(clGetProgramBuildInfo)                                                     \
  X(clGetProgramInfo)                                                          \
  X(clReleaseEvent)                                                            \
  X(clReleaseMemObject)                                                        \
  X(clReleaseProgram)                                                          \
  X(clSetKernelArg)

/// Calls a function that returns its status, and throws if that is an error.
#define OFFLOADCC_OPENCL_CALL(Name, ...)                                       \
  checkOpenCL(openCL().Name(__VA_ARGS__), #Name)

namespace offloadcc::runtime {

struct OpenCLApi {
#define OFFLOADCC_DECLARE(Name) decltype(::Name) *Name;
  OFFLOADCC_OPENCL_FUNCTIONS(OFFLOADCC_DECLARE)
#undef OFFLOADCC_DECLARE
  /// Null in a loader from before OpenCL 2.1.
  cl_program (*clCreateProgramWithIL)(cl_context, const void *, size_t,
                                      cl_int *);
};

/// Loads the ICD loader on first use, and throws if there is none.
const OpenCLApi &openCL();

std::string describeOpenCLStatus(cl_int Status);
void checkOpenCL(cl_int Status, const char *Function);

/// Reads a string by the protocol that all of OpenCL's queries share.
template <typename Query> std::string queryText(Query Ask) {
  size_t Size = 0;
  Ask(0, nullptr, &Size);
  std::string Text(Size, '\0');
  Ask(Size, Text.data(), nullptr);
  Text.erase(Text.find_last_not_of(std::string_view("\0\n ", 3)) + 1);
  return Text;
}

template <typename Type> Type deviceInfo(cl_device_id Id, cl_device_info Key) {
  Type Value{};
  OFFLOADCC_OPENCL_CALL(clGetDeviceInfo, Id, Key, sizeof(Type),
                        static_cast<void *>(&Value), nullptr);
  return Value;
}
std::string deviceText(cl_device_id Id, cl_device_info Key);
/// Such as "gfx90a", or the empty string for a device of another maker.
std::string amdArchitecture(cl_device_id Id);
bool isGpuDevice(cl_device_id Id);
bool hasExtension(cl_device_id Id, std::string_view Name);
/// Whether its arithmetic on floats has all of these `CL_FP_` flags.
bool hasFloatAbility(cl_device_id Id, cl_device_fp_config Flags);
/// Whether it stops a long launch. Only NVIDIA's driver tells.
bool hasWatchdog(cl_device_id Id);
bool isNvidias(cl_device_id Id);
bool isOclgrind(cl_device_id Id);
/// Such as "SPIR-V_1.0 SPIR-V_1.2", or the empty string.
std::string intermediateLanguages(cl_device_id Id);

} // namespace offloadcc::runtime

#endif
