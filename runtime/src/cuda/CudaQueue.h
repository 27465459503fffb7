#ifndef OFFLOADCC_RUNTIME_CUDA_CUDAQUEUE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDAQUEUE_H

#include "Device.h"
#include "cuda/CudaApi.h"

namespace offloadcc::runtime::cuda {

/// A queue on a stream of its own, which does not wait for the default stream.
std::unique_ptr<Queue> createStreamQueue(Context Primary);

} // namespace offloadcc::runtime::cuda

#endif
