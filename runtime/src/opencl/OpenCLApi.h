#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLAPI_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLAPI_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define OFFLOADCC_OPENCL_FUNCTIONS(X)                                          \
  X(clBuildProgram)                                                            \
  X(clCreateBuffer)                                                            \
  X(clCreateCommandQueue)                                                      \
  X(clCreateContext)                                                           \
  X(clCreateKernel)                                                            \
  X(clCreateProgramWithSource)                                                 \
  X(clEnqueueNDRangeKernel)                                                    \
  X(clEnqueueReadBuffer)                                                       \
  X(clEnqueueWriteBuffer)                                                      \
  X(clFinish)                                                                  \
  X(clGetDeviceIDs)                                                            \
  X(clGetDeviceInfo)                                                           \
  X(clGetKernelWorkGroupInfo)                                                  \
  X(clGetPlatformIDs)                                                          \
  X(clGetProgramBuildInfo)                                                     \
  X(clReleaseMemObject)                                                        \
  X(clSetKernelArg)

/// Calls a function that returns its status, and throws if that is an error.
#define OFFLOADCC_OPENCL_CALL(Name, ...)                                       \
  checkOpenCL(openCL().Name(__VA_ARGS__), #Name)

namespace offloadcc::runtime {

struct OpenCLApi {
#define OFFLOADCC_DECLARE(Name) decltype(::Name) *Name;
  OFFLOADCC_OPENCL_FUNCTIONS(OFFLOADCC_DECLARE)
#undef OFFLOADCC_DECLARE
};

/// Loads the ICD loader on first use, and throws if there is none.
const OpenCLApi &openCL();

void checkOpenCL(cl_int Status, const char *Function);

} // namespace offloadcc::runtime

#endif
