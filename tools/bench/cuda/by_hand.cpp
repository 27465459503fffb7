// What driver.c calls, over kernels.cu. Each call copies its arrays in and out, and prints the
// microseconds from its launch to the end of the wait.
#include "bare_driver.h"

#include <cstdio>
#include <map>
#include <vector>

namespace {

// The kernel takes the scalars, and then the arrays.
void call(const char *name, int64_t threads, std::vector<void *> arguments,
          const std::vector<Array> &arrays) {
    static const BareDriver cuda;
    static std::map<void *, Pointer> copies;
    for (const Array &array : arrays) {
        Pointer &copy = copies[array.host];
        if (!copy) OFFLOADCC_CUDA_CALL(cuMemAlloc_v2, &copy, array.bytes);
        OFFLOADCC_CUDA_CALL(cuMemcpyHtoDAsync_v2, copy, array.host, array.bytes, cuda.stream);
        arguments.push_back(&copy);
    }
    const Function kernel = cuda.find(name);
    cuda.wait();
    printf("%f\n", microseconds([&] {
        cuda.launch(kernel, threads, arguments.data());
        cuda.wait();
    }));
    for (const Array &array : arrays)
        if (array.written)
            OFFLOADCC_CUDA_CALL(cuMemcpyDtoHAsync_v2, array.host, copies[array.host], array.bytes,
                                cuda.stream);
    cuda.wait();
}

} // namespace

extern "C" {

void triad(int64_t n, double scale, const double *b, const double *c, double *a) {
    call("triad", n, {&n, &scale}, {{b, n}, {c, n}, {a, n}});
}

void stencil(int64_t nx, int64_t ny, double alpha, const double *src, double *dst) {
    call("stencil", nx * ny, {&nx, &ny, &alpha}, {{src, nx * ny}, {dst, nx * ny}});
}

void black_scholes(int64_t n, double rate, double vol, const double *spot, const double *strike,
                   const double *years, double *price) {
    call("black_scholes", n, {&n, &rate, &vol}, {{spot, n}, {strike, n}, {years, n}, {price, n}});
}

void mandelbrot(int64_t n, int64_t max_iter, const double *c_re, const double *c_im,
                int64_t *count) {
    call("mandelbrot", n, {&n, &max_iter}, {{c_re, n}, {c_im, n}, {count, n}});
}

void nbody(int64_t n, double softening2, const double *position, const double *mass,
           double *acceleration) {
    call("nbody", n, {&n, &softening2}, {{position, 3 * n}, {mass, n}, {acceleration, 3 * n}});
}

void track(int64_t n, int64_t n_turns, int64_t n_elements, const int8_t *lattice, double *x,
           double *px, double *y, double *py, double *zeta, double *delta, int64_t *lost_at_turn) {
    int64_t bytes = 0;
    for (int64_t e = 0; e < n_elements; e++) bytes += ((const int64_t *)(lattice + bytes))[1];
    call("track", n, {&n, &n_turns, &n_elements},
         {{lattice, bytes}, {x, n}, {px, n}, {y, n}, {py, n}, {zeta, n}, {delta, n},
          {lost_at_turn, n}});
}
}
