#include "cuda/CudaApi.h"

#include "Error.h"
#include "SharedLibrary.h"

#include <cstdlib>

namespace offloadcc::runtime::cuda {

#define OFFLOADCC_BIND(Name, ...) Library.bind(Loaded.Name, #Name);

static const char *namedLibrary(const char *Variable) {
  const char *File = secure_getenv(Variable);
  return File && *File ? File : nullptr;
}

const DriverApi &driver() {
  static const DriverApi Api = [] {
    const char *Named = namedLibrary("OFFLOADCC_CUDA_DRIVER");
    const SharedLibrary Library(Named ? Named : "libcuda.so.1",
                                "the CUDA driver");
    DriverApi Loaded{};
    OFFLOADCC_CUDA_FUNCTIONS(OFFLOADCC_BIND)
    return Loaded;
  }();
  return Api;
}

int driverVersion() {
  int Version = 0;
  OFFLOADCC_CUDA_CALL(cuDriverGetVersion, &Version);
  return Version;
}

/// The newest NVRTC whose output the driver can load: one of its own major
/// version, or of an earlier one.
static SharedLibrary loadCompiler() {
  if (const char *Named = namedLibrary("OFFLOADCC_NVRTC"))
    return {Named, "NVRTC"};
  std::string Reason;
  for (int Major = driverVersion() / 1000; Major >= 11; --Major) {
    try {
      // Every release from 11.2 to 11.8 has the one name.
      return {"libnvrtc.so." + (Major == 11 ? "11.2" : std::to_string(Major)),
              "NVRTC"};
    } catch (const Error &Failure) {
      if (Reason.empty())
        Reason = Failure.what();
    }
  }
  throw Error(Reason + "; install it, or name it in OFFLOADCC_NVRTC");
}

const CompilerApi &nvrtc() {
  static const CompilerApi Api = [] {
    const SharedLibrary Library = loadCompiler();
    CompilerApi Loaded{};
    OFFLOADCC_NVRTC_FUNCTIONS(OFFLOADCC_BIND)
    return Loaded;
  }();
  return Api;
}

void check(Status Result, const char *Call) {
  if (Result == Success)
    return;
  const char *Text = nullptr;
  if (driver().cuGetErrorString(Result, &Text) != Success)
    Text = "unknown error";
  throw Error("CUDA: " + std::string(Call) + " failed: " + Text + " (error " +
              std::to_string(Result) + ")");
}

} // namespace offloadcc::runtime::cuda
