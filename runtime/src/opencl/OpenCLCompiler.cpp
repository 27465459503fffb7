#include "opencl/OpenCLCompiler.h"

#include "Error.h"
#include "device/Features.h"

#include <utility>

namespace offloadcc::runtime {

cl_context createOpenCLContext(cl_device_id Id) {
  const cl_context_properties Properties[] = {
      CL_CONTEXT_PLATFORM,
      reinterpret_cast<cl_context_properties>(
          deviceInfo<cl_platform_id>(Id, CL_DEVICE_PLATFORM)),
      0};
  cl_int Status = CL_SUCCESS;
  cl_context Context =
      openCL().clCreateContext(Properties, 1, &Id, nullptr, nullptr, &Status);
  checkOpenCL(Status, "clCreateContext");
  return Context;
}

std::string driverOf(cl_device_id Id) {
  std::string Text = deviceText(Id, CL_DEVICE_NAME);
  for (const cl_device_info Key :
       {CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION})
    Text += "; " + deviceText(Id, Key);
  // The CPUs of a cluster may differ under one name.
  if (deviceInfo<cl_device_type>(Id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU)
    Text += "; " + cpuFeatures();
  return Text;
}

OpenCLCompiler::OpenCLCompiler(cl_context Context, cl_device_id Id,
                               std::string Given)
    : Context(Context), Id(Id), Options(std::move(Given)) {
  // The macro is that of device/float_division.cl.
  Options += hasFloatAbility(Id, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
                 ? " -cl-fp32-correctly-rounded-divide-sqrt"
                 : " -DOFFLOADCC_INEXACT_DIVISION";
  // Oclgrind lacks intrinsics that its own optimiser brings in.
  if (isOclgrind(Id))
    Options += " -cl-opt-disable";
}

cl_program OpenCLCompiler::build(cl_program Program) const {
  std::string Tried = Options;
  const auto Try = [&] {
    return openCL().clBuildProgram(Program, 1, &Id, Tried.c_str(), nullptr,
                                   nullptr);
  };
  const auto IsRefusal = [](cl_int Status) {
    return Status == CL_BUILD_PROGRAM_FAILURE ||
           Status == CL_INVALID_BUILD_OPTIONS || Status == CL_INVALID_BINARY;
  };
  cl_int Status = Try();
  // The option came with OpenCL 2.0, and not every later driver has it.
  if (const size_t Debug = (Tried + " ").find(" -g ");
      IsRefusal(Status) && Debug != std::string::npos) {
    Tried.erase(Debug, 3);
    Status = Try();
  }
  if (!IsRefusal(Status)) {
    checkOpenCL(Status, "clBuildProgram");
    return Program;
  }
  const std::string Log =
      queryText([&](size_t Size, char *Text, size_t *Needed) {
        OFFLOADCC_OPENCL_CALL(clGetProgramBuildInfo, Program, Id,
                              CL_PROGRAM_BUILD_LOG, Size, Text, Needed);
      });
  openCL().clReleaseProgram(Program);
  throw Error("the OpenCL compiler of device '" +
              deviceText(Id, CL_DEVICE_NAME) +
              "' refused the code, with options '" + Tried + "':\n" + Log);
}

cl_program OpenCLCompiler::fromSource(std::string_view Text) const {
  const std::string Ended(Text);
  const char *Start = Ended.c_str();
  cl_int Status = CL_SUCCESS;
  cl_program Program =
      openCL().clCreateProgramWithSource(Context, 1, &Start, nullptr, &Status);
  checkOpenCL(Status, "clCreateProgramWithSource");
  return build(Program);
}

cl_program OpenCLCompiler::fromSpirv(std::string_view Bytes) const {
  if (!openCL().clCreateProgramWithIL)
    throw Error("the OpenCL loader is too old: it lacks clCreateProgramWithIL");
  cl_int Status = CL_SUCCESS;
  cl_program Program = openCL().clCreateProgramWithIL(Context, Bytes.data(),
                                                      Bytes.size(), &Status);
  checkOpenCL(Status, "clCreateProgramWithIL");
  return build(Program);
}

cl_program OpenCLCompiler::fromBinary(std::string_view Bytes) const {
  const auto *Start = reinterpret_cast<const unsigned char *>(Bytes.data());
  const size_t Size = Bytes.size();
  cl_int Status = CL_SUCCESS;
  cl_program Program = openCL().clCreateProgramWithBinary(
      Context, 1, &Id, &Size, &Start, nullptr, &Status);
  checkOpenCL(Status, "clCreateProgramWithBinary");
  return build(Program);
}

std::string binaryOf(cl_program Program) {
  size_t Size = 0;
  if (openCL().clGetProgramInfo(Program, CL_PROGRAM_BINARY_SIZES, sizeof Size,
                                &Size, nullptr) != CL_SUCCESS)
    return "";
  std::string Bytes(Size, '\0');
  char *Start = Bytes.data();
  return openCL().clGetProgramInfo(Program, CL_PROGRAM_BINARIES, sizeof Start,
                                   static_cast<void *>(&Start),
                                   nullptr) == CL_SUCCESS
             ? Bytes
             : "";
}

} // namespace offloadcc::runtime
