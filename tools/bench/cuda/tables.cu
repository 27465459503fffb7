// Reads of a table in constant memory and in global memory. With a spread of 1 all threads read
// the same element, and with a spread of N a warp reads N different ones.
#define FOUR(k) k, k + 1, k + 2, k + 3
#define SIXTEEN(k) FOUR(k), FOUR(k + 4), FOUR(k + 8), FOUR(k + 12)

static __constant__ const double constant_table[32] = {SIXTEEN(0.5), SIXTEEN(16.5)};
static __device__ const double global_table[32] = {SIXTEEN(0.5), SIXTEEN(16.5)};

#define READ(table)                                                                  \
    const unsigned first = threadIdx.x % spread;                                     \
    double sum = 0;                                                                  \
    for (unsigned k = 0; k < 64; k++) sum = 0.5 * sum + table[(first + k * k) % 32]; \
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;

extern "C" __global__ void read_constant(unsigned spread, double *out) { READ(constant_table) }
extern "C" __global__ void read_global(unsigned spread, double *out) { READ(global_table) }
