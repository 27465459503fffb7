/* One kernel for each feature, in C or in C++. All read x, and write y or out. */
#include <xobjects/headers/atomicadd.h>
#include <xobjects/headers/common.h>

/* The plain program has one thread, so it needs no atomic instruction. */
#ifdef PLAIN
#undef atomicAdd
#define atomicAdd(pointer, amount) (*(pointer) += (amount))
#endif

#ifdef __cplusplus
#include <algorithm>
#include <complex>
#else
#include <complex.h>
#endif

#define KERNEL(name)                                                           \
  GPUKERN void name(int64_t n, GPUGLMEM const double *x, GPUGLMEM double *y,   \
                    GPUGLMEM double *out)

double smooth(double x);

KERNEL(reduction) {
  double sum = 0, most = 0;
  VECTORIZE_OVER(i, n);
    sum += x[i] * x[i];
#ifdef __cplusplus
    most = std::max(most, x[i]);
#else
    most = x[i] > most ? x[i] : most;
#endif
  END_VECTORIZE;
  out[0] = sum + most;
}

#ifdef __cplusplus

struct Curve {
  virtual double at(double x) const = 0;
};
struct Line : Curve {
  double at(double x) const override { return 2 * x + 1; }
};
struct Bell : Curve {
  double at(double x) const override { return 1 / (1 + x * x); }
};
const Curve *curves[] = {new Line, new Bell};
#define CURVE(k, x) curves[k]->at(x)

#else

static double line(double x) { return 2 * x + 1; }
static double bell(double x) { return 1 / (1 + x * x); }
double (*const curves[])(double) = {line, bell};
#define CURVE(k, x) curves[k](x)

#endif

KERNEL(indirect_call) {
  VECTORIZE_OVER(i, n);
    y[i] = CURVE(x[i] > 0.5, x[i]);
  END_VECTORIZE;
}

KERNEL(complex_numbers) {
  VECTORIZE_OVER(i, n);
#ifdef __cplusplus
    std::complex<double> z(x[i], 0.25);
    y[i] = std::abs((z * z + 1.0) / (z - 2.0));
#else
    double complex z = x[i] + 0.25 * I;
    y[i] = cabs((z * z + 1) / (z - 2));
#endif
  END_VECTORIZE;
}

KERNEL(other_file) {
  VECTORIZE_OVER(i, n);
    y[i] = smooth(x[i]);
  END_VECTORIZE;
}

KERNEL(atomic_sum) {
  VECTORIZE_OVER(i, n);
    atomicAdd(out, x[i]);
  END_VECTORIZE;
}

KERNEL(atomic_histogram) {
  VECTORIZE_OVER(i, n);
    atomicAdd(&out[(int)(x[i] * 64)], 1.0);
  END_VECTORIZE;
}
