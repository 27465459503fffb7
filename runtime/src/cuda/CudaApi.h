#ifndef OFFLOADCC_RUNTIME_CUDA_CUDAAPI_H
#define OFFLOADCC_RUNTIME_CUDA_CUDAAPI_H

// The part of CUDA's driver and NVRTC interfaces that the runtime uses. It is
// declared here so that the runtime builds without the toolkit.

#include <cstddef>
#include <exception>
#include <string>

// The opaque types have the toolkit's tags, so that a test can compare each
// signature with the toolkit's.
// NOLINTBEGIN(readability-identifier-naming)
struct CUctx_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;
struct _nvrtcProgram;
// NOLINTEND(readability-identifier-naming)

namespace offloadcc::runtime::cuda {

using Context = CUctx_st *;
using Function = CUfunc_st *;
using Module = CUmod_st *;
using Stream = CUstream_st *;
using Source = _nvrtcProgram *;
using Pointer = unsigned long long;

enum Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  DeviceUnavailable = 46,
  NoDevice = 100,
  InvalidImage = 200,
  InvalidContext = 201,
  NoBinaryForGpu = 209,
  InvalidPtx = 218,
  NotFound = 500,
  IllegalAddress = 700,
  LaunchTimeout = 702,
  AssertionFailed = 710,
  // These two, and all between them, are exceptions in a kernel.
  StackError = 714,
  LaunchFailed = 719
};

enum Attribute : int {
  Multiprocessors = 16,
  HasWatchdog = 17,
  ThreadsPerMultiprocessor = 39,
  CapabilityMajor = 75,
  CapabilityMinor = 76
};
enum FunctionAttribute : int { MostThreadsPerBlock = 0, LocalBytes = 3 };
enum Limit : int { StackSize = 0 };
enum JitOption : int { JitErrorLog = 5, JitErrorLogSize = 6 };
enum CompilerStatus : int { Compiled = 0, CompileFailed = 6 };

inline constexpr unsigned NonBlockingStream = 1;

/// Each entry has the symbol and then the parameters. All return a `Status`.
#define OFFLOADCC_CUDA_FUNCTIONS(X)                                            \
  X(cuCtxGetLimit, size_t *, Limit)                                            \
  X(cuCtxPopCurrent_v2, Context *)                                             \
  X(cuCtxPushCurrent_v2, Context)                                              \
  X(cuCtxSetLimit, Limit, size_t)                                              \
  X(cuDeviceGet, int *, int)                                                   \
  X(cuDeviceGetAttribute, int *, Attribute, int)                               \
  X(cuDeviceGetCount, int *)                                                   \
  X(cuDeviceGetName, char *, int, int)                                         \
  X(cuDevicePrimaryCtxRetain, Context *, int)                                  \
  X(cuDeviceTotalMem_v2, size_t *, int)                                        \
  X(cuDriverGetVersion, int *)                                                 \
  X(cuFuncGetAttribute, int *, FunctionAttribute, Function)                    \
  X(cuGetErrorString, Status, const char **)                                   \
  X(cuInit, unsigned)                                                          \
  X(cuLaunchKernel, Function, unsigned, unsigned, unsigned, unsigned,          \
    unsigned, unsigned, unsigned, Stream, void **, void **)                    \
  X(cuMemAlloc_v2, Pointer *, size_t)                                          \
  X(cuMemFree_v2, Pointer)                                                     \
  X(cuMemGetInfo_v2, size_t *, size_t *)                                       \
  X(cuMemHostRegister_v2, void *, size_t, unsigned)                            \
  X(cuMemHostUnregister, void *)                                               \
  X(cuMemcpyDtoDAsync_v2, Pointer, Pointer, size_t, Stream)                    \
  X(cuMemcpyDtoHAsync_v2, void *, Pointer, size_t, Stream)                     \
  X(cuMemcpyHtoDAsync_v2, Pointer, const void *, size_t, Stream)               \
  X(cuModuleGetFunction, Function *, Module, const char *)                     \
  X(cuModuleLoadDataEx, Module *, const void *, unsigned, JitOption *,         \
    void **)                                                                   \
  X(cuOccupancyMaxPotentialBlockSize, int *, int *, Function, size_t (*)(int), \
    size_t, int)                                                               \
  X(cuStreamCreate, Stream *, unsigned)                                        \
  X(cuStreamSynchronize, Stream)

/// All return a `CompilerStatus`.
#define OFFLOADCC_NVRTC_FUNCTIONS(X)                                           \
  X(nvrtcCompileProgram, Source, int, const char *const *)                     \
  X(nvrtcCreateProgram, Source *, const char *, const char *, int,             \
    const char *const *, const char *const *)                                  \
  X(nvrtcDestroyProgram, Source *)                                             \
  X(nvrtcGetCUBIN, Source, char *)                                             \
  X(nvrtcGetCUBINSize, Source, size_t *)                                       \
  X(nvrtcGetNumSupportedArchs, int *)                                          \
  X(nvrtcGetPTX, Source, char *)                                               \
  X(nvrtcGetPTXSize, Source, size_t *)                                         \
  X(nvrtcGetProgramLog, Source, char *)                                        \
  X(nvrtcGetProgramLogSize, Source, size_t *)                                  \
  X(nvrtcGetSupportedArchs, int *)                                             \
  X(nvrtcVersion, int *, int *)

/// Calls a function of the driver, and throws if it fails.
#define OFFLOADCC_CUDA_CALL(Name, ...) check(driver().Name(__VA_ARGS__), #Name)

struct DriverApi {
#define OFFLOADCC_DECLARE(Name, ...) Status (*Name)(__VA_ARGS__);
  OFFLOADCC_CUDA_FUNCTIONS(OFFLOADCC_DECLARE)
#undef OFFLOADCC_DECLARE
};

struct CompilerApi {
#define OFFLOADCC_DECLARE(Name, ...) CompilerStatus (*Name)(__VA_ARGS__);
  OFFLOADCC_NVRTC_FUNCTIONS(OFFLOADCC_DECLARE)
#undef OFFLOADCC_DECLARE
};

/// Loads the library on first use, and throws if it cannot.
const DriverApi &driver();

/// 1000 times the major version of CUDA that the driver has, plus 10 times the
/// minor one.
int driverVersion();
/// Such a number as people write it, like "12.4".
std::string versionText(int Version);

/// Throws unless the call succeeded. A fault in a kernel comes back from
/// whichever call is next, and is reported as the kernel's.
void check(Status Result, const char *Call);

/// Makes a context current while it exists, and so leaves the program's own
/// CUDA code with the context that it had.
class CurrentContext {
public:
  explicit CurrentContext(Context Primary) {
    OFFLOADCC_CUDA_CALL(cuCtxPushCurrent_v2, Primary);
  }
  CurrentContext(const CurrentContext &) = delete;
  CurrentContext &operator=(const CurrentContext &) = delete;
  // NOLINTNEXTLINE(bugprone-exception-escape)
  ~CurrentContext() noexcept(false) {
    Context Popped = nullptr;
    const Status Result = driver().cuCtxPopCurrent_v2(&Popped);
    // A failure that is already on its way is the one to report.
    if (Result != Success && std::uncaught_exceptions() == 0)
      check(Result, "cuCtxPopCurrent_v2");
  }
};

} // namespace offloadcc::runtime::cuda

#endif
