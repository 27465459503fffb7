// What driver.c calls, over kernels.cl. Each call copies its arrays in and out, and prints the
// microseconds from its launch to the end of the wait. GROUP is the size of a work-group.
#include "bare_api.h"

#include <cstring>
#include <map>
#include <vector>

namespace {

// An int64_t or a double.
struct Scalar {
    template <typename Number> Scalar(Number value) { memcpy(bytes, &value, sizeof bytes); }
    char bytes[8];
};

void call(const char *name, size_t items, const std::vector<Scalar> &scalars,
          const std::vector<Array> &arrays) {
    static const BareApi cl;
    static const cl_kernel kernel = cl.find(name);
    static std::map<void *, cl_mem> copies;
    cl_uint index = 0;
    for (const Scalar &scalar : scalars) check(clSetKernelArg(kernel, index++, 8, &scalar));
    for (const Array &array : arrays) {
        cl_mem &copy = copies[array.host];
        if (!copy) copy = cl.buffer(array.bytes);
        cl.write(copy, array.bytes, array.host);
        check(clSetKernelArg(kernel, index++, sizeof copy, &copy));
    }
    cl.wait();
    const size_t group = atoi(getenv("GROUP") ? getenv("GROUP") : "0");
    printf("%f\n", microseconds([&] {
        cl.launch(kernel, items, group);
        cl.wait();
    }));
    for (const Array &array : arrays)
        if (array.written) cl.read(copies[array.host], 0, array.bytes, array.host);
    cl.wait();
}

} // namespace

extern "C" {

void triad(int64_t n, double scale, const double *b, const double *c, double *a) {
    call("triad", n, {n, scale}, {{b, n}, {c, n}, {a, n}});
}

void stencil(int64_t nx, int64_t ny, double alpha, const double *src, double *dst) {
    call("stencil", nx * ny, {nx, ny, alpha}, {{src, nx * ny}, {dst, nx * ny}});
}

void black_scholes(int64_t n, double rate, double vol, const double *spot, const double *strike,
                   const double *years, double *price) {
    call("black_scholes", n, {n, rate, vol}, {{spot, n}, {strike, n}, {years, n}, {price, n}});
}

void mandelbrot(int64_t n, int64_t max_iter, const double *c_re, const double *c_im,
                int64_t *count) {
    call("mandelbrot", n, {n, max_iter}, {{c_re, n}, {c_im, n}, {count, n}});
}

void nbody(int64_t n, double softening2, const double *position, const double *mass,
           double *acceleration) {
    call("nbody", n, {n, softening2}, {{position, 3 * n}, {mass, n}, {acceleration, 3 * n}});
}

void track(int64_t n, int64_t n_turns, int64_t n_elements, const int8_t *lattice, double *x,
           double *px, double *y, double *py, double *zeta, double *delta, int64_t *lost_at_turn) {
    int64_t bytes = 0;
    for (int64_t e = 0; e < n_elements; e++) bytes += ((const int64_t *)(lattice + bytes))[1];
    call("track", n, {n, n_turns, n_elements},
         {{lattice, bytes}, {x, n}, {px, n}, {y, n}, {py, n}, {zeta, n}, {delta, n},
          {lost_at_turn, n}});
}
}
