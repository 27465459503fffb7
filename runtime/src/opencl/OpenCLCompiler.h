#ifndef OFFLOADCC_RUNTIME_OPENCL_OPENCLCOMPILER_H
#define OFFLOADCC_RUNTIME_OPENCL_OPENCLCOMPILER_H

#include "opencl/OpenCLApi.h"

#include <string_view>

namespace offloadcc::runtime {

cl_context createOpenCLContext(cl_device_id Id);

/// What a binary must have been built by, to be of use on this device.
std::string driverOf(cl_device_id Id);

/// Builds programs for one device. A refusal is thrown, with the log.
class OpenCLCompiler {
public:
  /// Adds the options that this device needs.
  OpenCLCompiler(cl_context Context, cl_device_id Id, std::string Options);

  const std::string &options() const { return Options; }
  cl_program fromSource(std::string_view Text) const;
  cl_program fromSpirv(std::string_view Bytes) const;
  cl_program fromBinary(std::string_view Bytes) const;

private:
  cl_program build(cl_program Program) const;

  cl_context Context;
  cl_device_id Id;
  std::string Options;
};

/// What `fromBinary` takes. It is empty if the driver gives none.
std::string binaryOf(cl_program Program);

} // namespace offloadcc::runtime

#endif
