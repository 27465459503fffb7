// Compares the runtime's declarations of CUDA with the toolkit's headers.

#include "cuda/CudaApi.h"

#include <cuda.h>
#include <gtest/gtest.h>
#include <nvrtc.h>

namespace cuda = offloadcc::runtime::cuda;

/// The toolkit's type for one of ours.
template <typename Type> struct Theirs {
  using Is = Type;
};
template <> struct Theirs<cuda::Status> {
  using Is = CUresult;
};
template <> struct Theirs<cuda::CompilerStatus> {
  using Is = nvrtcResult;
};
template <> struct Theirs<cuda::Attribute> {
  using Is = CUdevice_attribute;
};
template <> struct Theirs<cuda::FunctionAttribute> {
  using Is = CUfunction_attribute;
};
template <> struct Theirs<cuda::Limit> {
  using Is = CUlimit;
};
template <> struct Theirs<cuda::JitOption *> {
  using Is = CUjit_option *;
};

template <typename Result, typename... Parameters>
struct Theirs<Result (*)(Parameters...)> {
  using Is =
      typename Theirs<Result>::Is (*)(typename Theirs<Parameters>::Is...);
};

TEST(CudaApi, SignaturesMatch) {
#define OFFLOADCC_COMPARE(Name, ...)                                           \
  EXPECT_TRUE(                                                                 \
      (std::is_same_v<Theirs<decltype(Api::Name)>::Is, decltype(&::Name)>))    \
      << #Name;
  {
    using Api = cuda::DriverApi;
    OFFLOADCC_CUDA_FUNCTIONS(OFFLOADCC_COMPARE)
  }
  using Api = cuda::CompilerApi;
  OFFLOADCC_NVRTC_FUNCTIONS(OFFLOADCC_COMPARE)
}

TEST(CudaApi, ConstantsMatch) {
#define OFFLOADCC_SAME(Ours, Theirs)                                           \
  EXPECT_EQ(static_cast<int>(cuda::Ours), static_cast<int>(Theirs))
  OFFLOADCC_SAME(Success, CUDA_SUCCESS);
  OFFLOADCC_SAME(InvalidValue, CUDA_ERROR_INVALID_VALUE);
  OFFLOADCC_SAME(OutOfMemory, CUDA_ERROR_OUT_OF_MEMORY);
  OFFLOADCC_SAME(DeviceUnavailable, CUDA_ERROR_DEVICE_UNAVAILABLE);
  OFFLOADCC_SAME(HasWatchdog, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT);
  OFFLOADCC_SAME(LocalBytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  OFFLOADCC_SAME(NoDevice, CUDA_ERROR_NO_DEVICE);
  OFFLOADCC_SAME(InvalidImage, CUDA_ERROR_INVALID_IMAGE);
  OFFLOADCC_SAME(InvalidContext, CUDA_ERROR_INVALID_CONTEXT);
  OFFLOADCC_SAME(NoBinaryForGpu, CUDA_ERROR_NO_BINARY_FOR_GPU);
  OFFLOADCC_SAME(InvalidPtx, CUDA_ERROR_INVALID_PTX);
  OFFLOADCC_SAME(StackSize, CU_LIMIT_STACK_SIZE);
  OFFLOADCC_SAME(Multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  OFFLOADCC_SAME(ThreadsPerMultiprocessor,
                 CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  OFFLOADCC_SAME(MostThreadsPerBlock, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  OFFLOADCC_SAME(NotFound, CUDA_ERROR_NOT_FOUND);
  OFFLOADCC_SAME(IllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS);
  OFFLOADCC_SAME(LaunchTimeout, CUDA_ERROR_LAUNCH_TIMEOUT);
  OFFLOADCC_SAME(AssertionFailed, CUDA_ERROR_ASSERT);
  OFFLOADCC_SAME(StackError, CUDA_ERROR_HARDWARE_STACK_ERROR);
  OFFLOADCC_SAME(LaunchFailed, CUDA_ERROR_LAUNCH_FAILED);
  OFFLOADCC_SAME(CapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  OFFLOADCC_SAME(CapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  OFFLOADCC_SAME(JitErrorLog, CU_JIT_ERROR_LOG_BUFFER);
  OFFLOADCC_SAME(JitErrorLogSize, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  OFFLOADCC_SAME(NonBlockingStream, CU_STREAM_NON_BLOCKING);
  OFFLOADCC_SAME(Compiled, NVRTC_SUCCESS);
  OFFLOADCC_SAME(CompileFailed, NVRTC_ERROR_COMPILATION);
}
