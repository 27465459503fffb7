#ifndef OFFLOADCC_RUNTIME_CUDA_CUDAAPI_H
#define OFFLOADCC_RUNTIME_CUDA_CUDAAPI_H

// The part of CUDA's driver and NVRTC interfaces that the runtime uses. It is
// declared here so that the runtime builds without the toolkit.

#include <cstddef>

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
  NoDevice = 100,
  InvalidImage = 200,
  InvalidContext = 201,
  NotFound = 500,
  IllegalAddress = 700,
  LaunchTimeout = 702,
  AssertionFailed = 710,
  // These two, and all between them, are exceptions in a kernel.
  StackError = 714,
  LaunchFailed = 719
};

enum Attribute : int { CapabilityMajor = 75, CapabilityMinor = 76 };
enum JitOption : int { JitErrorLog = 5, JitErrorLogSize = 6 };
enum CompilerStatus : int { Compiled = 0, CompileFailed = 6 };

inline constexpr unsigned NonBlockingStream = 1;

/// Each entry has the symbol and then the parameters. All return a `Status`.
#define OFFLOADCC_CUDA_FUNCTIONS(X)                                            \
  X(cuCtxPopCurrent_v2, Context *)                                             \
  X(cuCtxPushCurrent_v2, Context)                                              \
  X(cuDeviceGet, int *, int)                                                   \
  X(cuDeviceGetAttribute, int *, Attribute, int)                               \
  X(cuDeviceGetCount, int *)                                                   \
  X(cuDeviceGetName, char *, int, int)                                         \
  X(cuDevicePrimaryCtxRetain, Context *, int)                                  \
  X(cuDeviceTotalMem_v2, size_t *, int)                                        \
  X(cuDriverGetVersion, int *)                                                 \
  X(cuGetErrorString, Status, const char **)                                   \
  X(cuInit, unsigned)                                                          \
  X(cuLaunchKernel, Function, unsigned, unsigned, unsigned, unsigned,          \
    unsigned, unsigned, unsigned, Stream, void **, void **)                    \
  X(cuMemAlloc_v2, Pointer *, size_t)                                          \
  X(cuMemFree_v2, Pointer)                                                     \
  X(cuMemHostRegister_v2, void *, size_t, unsigned)                            \
  X(cuMemHostUnregister, void *)                                               \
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
  X(nvrtcGetSupportedArchs, int *)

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

/// Each loads its library on first use, and throws if it cannot.
const DriverApi &driver();
const CompilerApi &nvrtc();

/// 1000 times the major version of CUDA that the driver has, plus 10 times the
/// minor one.
int driverVersion();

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
  ~CurrentContext() {
    // This fails only with an earlier fault, which the next wait reports.
    Context Popped = nullptr;
    driver().cuCtxPopCurrent_v2(&Popped);
  }
};

} // namespace offloadcc::runtime::cuda

#endif
