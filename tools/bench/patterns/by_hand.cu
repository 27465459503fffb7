// The peers: CUB where it has the algorithm, and otherwise kernels as one writes them by hand.
// Every result is the same on each run, as ours are.
#include "patterns.h"

#include <cstdio>
#include <cub/cub.cuh>
#include <map>

static void check(cudaError_t status) {
    if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(1);
}

static void finish() { check(cudaGetLastError()), check(cudaDeviceSynchronize()); }

static std::map<const void *, std::pair<void *, size_t>> copies;

void keep(void *start, size_t bytes) {
    auto &[copy, size] = copies[start];
    check(cudaMalloc(&copy, size = bytes));
    check(cudaMemcpy(copy, start, bytes, cudaMemcpyHostToDevice));
}

void release(void *start) {
    const auto [copy, size] = copies.extract(start).mapped();
    check(cudaMemcpy(start, copy, size, cudaMemcpyDeviceToHost));
    check(cudaFree(copy));
}

template <typename T> static T *on(T *host) { return (T *)copies.at(host).first; }

constexpr size_t ScratchBytes = 64 << 20;
static void *scratch() {
    static void *memory;
    if (!memory) check(cudaMalloc(&memory, ScratchBytes));
    return memory;
}

constexpr int Block = 256;
static int blocks(long threads) { return (threads + Block - 1) / Block; }

void sum(int repeats, int n, const double *x, double *total) {
    size_t bytes = ScratchBytes;
    for (int k = 0; k < repeats; k++) check(cub::DeviceReduce::Sum(scratch(), bytes, on(x), on(total), n));
    finish();
}

void scan(int repeats, int n, const int *x, int *before) {
    size_t bytes = ScratchBytes;
    for (int k = 0; k < repeats; k++) check(cub::DeviceScan::ExclusiveSum(scratch(), bytes, on(x), on(before), n));
    finish();
}

void histogram(int repeats, int n, const int *x, int *counts) {
    size_t bytes = ScratchBytes;
    for (int k = 0; k < repeats; k++)
        check(cub::DeviceHistogram::HistogramEven(scratch(), bytes, on(x), on(counts), 257, 0, 256, n));
    finish();
}

// A warp or a thread for each row.
template <int Team>
__global__ void sparse_rows(int rows, const int *__restrict__ starts, const int *__restrict__ columns,
                            const double *__restrict__ values, const double *__restrict__ x,
                            double *__restrict__ y) {
    const int thread = blockIdx.x * Block + threadIdx.x, row = thread / Team;
    if (row >= rows) return;
    double s = 0;
    for (int j = starts[row] + thread % Team; j < starts[row + 1]; j += Team) s += values[j] * x[columns[j]];
    for (int distance = Team / 2; distance; distance /= 2) s += __shfl_down_sync(~0u, s, distance);
    if (thread % Team == 0) y[row] = s;
}

void sparse(int repeats, int rows, const int *starts, const int *columns, const double *values,
            const double *x, double *y) {
    const bool are_long = starts[rows] / rows >= 16;
    for (int k = 0; k < repeats; k++)
        (are_long ? sparse_rows<32> : sparse_rows<1>)<<<blocks(are_long ? 32L * rows : rows), Block>>>(
            rows, on(starts), on(columns), on(values), on(x), on(y));
    finish();
}

// A block for each row.
template <int Team>
__global__ void softmax_rows(int width, const float *__restrict__ x, float *__restrict__ y) {
    using Reduce = cub::BlockReduce<float, Team>;
    __shared__ typename Reduce::TempStorage storage;
    __shared__ float most, scale;
    x += (long)blockIdx.x * width, y += (long)blockIdx.x * width;
    float own = -INFINITY;
    for (int j = threadIdx.x; j < width; j += Team) own = fmaxf(own, x[j]);
    own = Reduce(storage).Reduce(own, cuda::maximum<>());
    if (threadIdx.x == 0) most = own;
    __syncthreads();
    own = 0;
    for (int j = threadIdx.x; j < width; j += Team) own += expf(x[j] - most);
    own = Reduce(storage).Sum(own);
    if (threadIdx.x == 0) scale = 1 / own;
    __syncthreads();
    for (int j = threadIdx.x; j < width; j += Team) y[j] = expf(x[j] - most) * scale;
}

void softmax(int repeats, int rows, int width, const float *x, float *y) {
    for (int k = 0; k < repeats; k++)
        if (width > 4096) softmax_rows<1024><<<rows, 1024>>>(width, on(x), on(y));
        else softmax_rows<128><<<rows, 128>>>(width, on(x), on(y));
    finish();
}

__global__ void stencil_points(int n, const float *__restrict__ from, float *__restrict__ to) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x + 1, y = blockIdx.y * blockDim.y + threadIdx.y + 1,
              z = blockIdx.z + 1, at = (z * n + y) * n + x;
    if (x < n - 1 && y < n - 1)
        to[at] = from[at - 1] + from[at + 1] + from[at - n] + from[at + n] + from[at - n * n] +
                 from[at + n * n] - 5 * from[at];
}

void stencil(int repeats, int n, const float *from, float *to) {
    const dim3 block(64, 4), grid((n + 61) / 64, (n + 1) / 4, n - 2);
    for (int k = 0; k < repeats; k++) stencil_points<<<grid, block>>>(n, on(from), on(to));
    finish();
}

// The solver keeps its scalars on the device, and each dot product is part of the kernel before it.
constexpr int MostParts = 2048;
struct Scalars { double rr, alpha, beta, parts[MostParts]; };

static __device__ double block_sum(double own) {
    __shared__ cub::BlockReduce<double, Block>::TempStorage storage;
    return cub::BlockReduce<double, Block>(storage).Sum(own);
}

template <typename Work> __global__ void each_with_sum(int count, Scalars *scalars, Work work) {
    double own = 0;
    for (int i = blockIdx.x * Block + threadIdx.x; i < count; i += gridDim.x * Block) own += work(i);
    own = block_sum(own);
    if (threadIdx.x == 0) scalars->parts[blockIdx.x] = own;
}

template <typename Work> __global__ void with_total(int parts, Scalars *scalars, Work work) {
    double own = 0;
    for (int k = threadIdx.x; k < parts; k += Block) own += scalars->parts[k];
    own = block_sum(own);
    if (threadIdx.x == 0) work(own);
}

__global__ void turn(int count, const Scalars *__restrict__ scalars, const double *__restrict__ r,
                     double *__restrict__ p) {
    const int i = blockIdx.x * Block + threadIdx.x;
    if (i < count) p[i] = r[i] + scalars->beta * p[i];
}

void solve(int steps, int n, const double *b, double *x, double *r, double *p, double *q) {
    b = on(b), x = on(x), r = on(r), p = on(p), q = on(q);
    Scalars *s = (Scalars *)scratch();
    const int count = n * n, parts = std::min(blocks(count), MostParts);
    each_with_sum<<<parts, Block>>>(count, s, [=] __device__(int i) {
        x[i] = 0, r[i] = p[i] = b[i];
        return b[i] * b[i];
    });
    with_total<<<1, Block>>>(parts, s, [=] __device__(double total) { s->rr = total; });
    for (int step = 0; step < steps; step++) {
        each_with_sum<<<parts, Block>>>(count, s, [=] __device__(int i) {
            const int row = i / n, column = i - row * n;
            const double own = p[i],
                         product = 4.01 * own - (column > 0 ? p[i - 1] : 0) - (column < n - 1 ? p[i + 1] : 0) -
                                   (row > 0 ? p[i - n] : 0) - (row < n - 1 ? p[i + n] : 0);
            q[i] = product;
            return own * product;
        });
        with_total<<<1, Block>>>(parts, s, [=] __device__(double total) { s->alpha = s->rr / total; });
        each_with_sum<<<parts, Block>>>(count, s, [=] __device__(int i) {
            const double alpha = s->alpha, next = x[i] + alpha * p[i], rest = r[i] - alpha * q[i];
            x[i] = next, r[i] = rest;
            return rest * rest;
        });
        with_total<<<1, Block>>>(parts, s, [=] __device__(double total) { s->beta = total / s->rr, s->rr = total; });
        turn<<<blocks(count), Block>>>(count, s, r, p);
    }
    finish();
}
