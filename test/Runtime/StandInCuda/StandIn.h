#ifndef OFFLOADCC_TEST_STANDINCUDA_STANDIN_H
#define OFFLOADCC_TEST_STANDINCUDA_STANDIN_H

#include "cuda/CudaApi.h"

#include <cstdint>
#include <cstdlib>
#include <string_view>

// Declared from the runtime's own lists, so a definition cannot differ.
// NOLINTBEGIN(readability-identifier-naming)
namespace offloadcc::runtime::cuda {
extern "C" {
#define OFFLOADCC_DECLARE(Name, ...)                                           \
  [[gnu::visibility("default")]] Status Name(__VA_ARGS__);
OFFLOADCC_CUDA_FUNCTIONS(OFFLOADCC_DECLARE)
// A program's own CUDA code uses these.
OFFLOADCC_DECLARE(cuCtxCreate_v2, Context *, unsigned, int)
OFFLOADCC_DECLARE(cuCtxGetCurrent, Context *)
OFFLOADCC_DECLARE(cuDevicePrimaryCtxGetState, int, unsigned *, int *)
#undef OFFLOADCC_DECLARE
#define OFFLOADCC_DECLARE(Name, ...)                                           \
  [[gnu::visibility("default")]] CompilerStatus Name(__VA_ARGS__);
OFFLOADCC_NVRTC_FUNCTIONS(OFFLOADCC_DECLARE)
#undef OFFLOADCC_DECLARE
}
// NOLINTEND(readability-identifier-naming)

/// The stand-in's cubin or PTX is this, and then a host shared library.
struct BinaryHeader {
  static constexpr uint64_t Expected = 0x6e692d646e617473;
  uint64_t Magic;
  uint64_t Size;
  int Capability;
  bool IsPtx;
};

inline constexpr int DeviceCount = 2;

/// Whether the calling thread has a current context.
bool hasContext();

/// The devices' compute capability, such as 90.
int capability();
size_t memoryOf(int Device);
/// The device of the current context.
int currentDevice();

/// Whether STAND_IN_CUDA_FAULT asks for this failure.
inline bool injects(std::string_view Fault) {
  const char *Wanted = std::getenv("STAND_IN_CUDA_FAULT");
  return Wanted && Fault == Wanted;
}

/// The number in a variable.
inline int setting(const char *Variable, int Otherwise) {
  const char *Given = std::getenv(Variable);
  return Given ? std::atoi(Given) : Otherwise;
}

/// Starts each function of the driver, so that a test can make any one fail.
#define STAND_IN_MAY_FAIL                                                      \
  if (injects(__func__))                                                       \
  return InvalidValue

} // namespace offloadcc::runtime::cuda

#endif
