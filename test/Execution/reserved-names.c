// RUN: %check-targets %s --gcc --nvcc

// Names that are free in C and are keywords, types or builtins in OpenCL C, CUDA or C++.
#include "Inputs/results.h"

enum { N = 11 };
static long out[N][8];

typedef struct { int x, y; } float2;
typedef struct class { int public, private, this; float2 half; } dim3;
typedef short uchar;
enum { CLK_LOCAL_MEM_FENCE = 40, warpSize = 3 };
static const int constant[2] = {5, 6};
static int global = 9, threadIdx = 2;

static int length(float2 vector) { return vector.x + vector.y; }
static int dot(int new, int delete) { return new * 10 + delete; }
static int min(int a, int b) { return a - b; }
static int select(int template) { return template + 1; }
static int barrier(int namespace) { return -namespace; }
static int get_global_id(int operator) { return operator + 50; }
static double rsqrt(double mix) { return mix * 2; }
static int step(const int *local) { return *local; }
// These look like the names of duplicates and of temporaries.
static int step_local(int tmp) { return tmp + 100; }
static int step_outer(int t0) { return t0 + 200; }

GPUKERN void normalize(int kernel, const int *read_only, int blockIdx) {
  VECTORIZE_OVER(local, N);
    dim3 image2d_t = {.public = local, .private = kernel, .this = 3, .half = {local, 4}};
    uchar uint = 300 + local;
    int bool = 2, true = 0, xor = 5, and = 6, int4 = 7, sampler_t = 8, mask = 1, lane = 4;
    long *generic = out[local];
    *generic++ = length(image2d_t.half) + image2d_t.public * image2d_t.private + image2d_t.this;
    *generic++ = dot(bool, true) + min(xor, and) + int4 * sampler_t;
    *generic++ = select(uint) + barrier(blockIdx) + get_global_id(0);
    *generic++ = rsqrt(local) + CLK_LOCAL_MEM_FENCE * warpSize;
    *generic++ = constant[local % 2] * global + threadIdx;
    *generic++ = step(&lane) + step(read_only) + step_local(mask) + step_outer(lane);
    // This variable hides a function that the emitted code still calls.
    const double fabs = __builtin_fabs(local - 5.0);
    *generic++ = fabs;
    if (local % 2)
      goto try;
    *generic = 1;
  try:;
  END_VECTORIZE;
}

int main(void) {
  const int write_only = 17;
  normalize(3, &write_only, 8);
  PRINT_TABLE(out);
}
