typedef unsigned uint32_t;
typedef unsigned long long uint64_t;
typedef long long int64_t;

#define KERNEL extern "C" __global__ void
#define FUNCTION static __device__
#define GLOBAL
#define THREAD ((int64_t)blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS ((int64_t)gridDim.x * blockDim.x)
#define CLAIM(counter, amount) atomicAdd(counter, amount)

namespace offloadcc_device {
KERNEL reverse_blocks(char *arena, uint64_t values) {
  __shared__ int block[1024];
  int *value = (int *)(arena + values) + THREAD;
  block[threadIdx.x] = *value;
  __syncthreads();
  *value = block[blockDim.x - 1 - threadIdx.x];
}
}
