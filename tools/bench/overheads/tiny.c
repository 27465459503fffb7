// Times calls of small maps. With -DSERIAL this is only the kernels, under other names.
#define _POSIX_C_SOURCE 200809L
#include "xobjects/headers/common.h"
#include <math.h>
#include <stdio.h>
#include <time.h>

#ifdef SERIAL
#define NAMED(name) name##_serial
#else
#define NAMED(name) name
#endif

GPUKERN void NAMED(scale)(const int64_t n, const int terms, const double *RESTRICT x,
                          double *RESTRICT y) {
    VECTORIZE_OVER(i, n);
        y[i] = 2.0 * x[i] + terms;
    END_VECTORIZE;
}

GPUKERN void NAMED(series)(const int64_t n, const int terms, const double *RESTRICT x,
                           double *RESTRICT y) {
    VECTORIZE_OVER(i, n);
        double sum = 0.0;
        for (int k = 0; k < terms; k++) sum = sum * x[i] + k;
        y[i] = sum;
    END_VECTORIZE;
}

#ifndef SERIAL

typedef void Kernel(int64_t n, int terms, const double *x, double *y);
Kernel scale_serial, series_serial;

static double nanoseconds_per_call(Kernel *kernel, int64_t n) {
    enum { CALLS = 2000 };
    static double x[1000], y[1000];
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int call = 0; call < CALLS; call++) kernel(n, 10, x, y);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return (1e9 * (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec)) / CALLS;
}

static void compare(const char *name, Kernel *ours, Kernel *serial) {
    for (int64_t n = 1; n <= 1000; n *= 10) {
        double best[2] = {INFINITY, INFINITY};
        for (int round = 0; round < 15; round++) {
            best[0] = fmin(best[0], nanoseconds_per_call(ours, n));
            best[1] = fmin(best[1], nanoseconds_per_call(serial, n));
        }
        printf("%s, %d\t%.1f\t%.1f\t%.2f\n", name, (int)n, best[0], best[1], best[0] / best[1]);
    }
}

int main(void) {
    puts("Nanoseconds\toffloadcc\tserial\tratio");
    compare("2x + c", scale, scale_serial);
    compare("A series of 10 terms", series, series_serial);
}

#endif
