#ifndef OFFLOADCC_RUNTIME_CUDA_CUDAQUEUE_H
#define OFFLOADCC_RUNTIME_CUDA_CUDAQUEUE_H

#include "cuda/CudaApi.h"
#include "device/Device.h"

namespace offloadcc::runtime::cuda {

/// A queue on a stream of its own, which does not wait for the default stream.
std::unique_ptr<Queue> createStreamQueue(const Device &Owner, Context Primary);

} // namespace offloadcc::runtime::cuda

#endif
