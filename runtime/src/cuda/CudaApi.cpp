#include "cuda/CudaApi.h"

#include "Error.h"
#include "device/Features.h"
#include "process/Fork.h"
#include "process/SharedLibrary.h"

namespace offloadcc::runtime::cuda {

#define OFFLOADCC_BIND(Name, ...) Library.bind(Loaded.Name, #Name);

const DriverApi &driver() {
  static const DriverApi Api = [] {
    const char *Named = pathInVariable("OFFLOADCC_CUDA_DRIVER");
    const SharedLibrary Library(Named ? Named : "libcuda.so.1",
                                "the CUDA driver");
    DriverApi Loaded{};
    OFFLOADCC_CUDA_FUNCTIONS(OFFLOADCC_BIND)
    return Loaded;
  }();
  static const OpeningProcess Opener;
  Opener.require("CUDA");
  return Api;
}

int driverVersion() {
  int Version = 0;
  OFFLOADCC_CUDA_CALL(cuDriverGetVersion, &Version);
  return Version;
}

std::string versionText(int Version) {
  return std::to_string(Version / 1000) + "." +
         std::to_string(Version % 1000 / 10);
}

void check(Status Result, const char *Call) {
  if (Result == Success)
    return;
  const bool IsFault = Result == IllegalAddress || Result == LaunchTimeout ||
                       Result == AssertionFailed ||
                       (Result >= StackError && Result <= LaunchFailed);
  const char *Text = nullptr;
  if (driver().cuGetErrorString(Result, &Text) != Success)
    Text = "unknown error";
  const std::string Message =
      "CUDA: " + std::string(IsFault ? "a kernel" : Call) + " failed: " + Text +
      " (error " + std::to_string(Result) + ")";
  if (IsFault)
    throw KernelFailure(Message +
                        (Result == LaunchTimeout ? WatchdogAdvice : ""));
  throw Error(Message);
}

} // namespace offloadcc::runtime::cuda
