// Stresses a value that each iteration hands to the next: running sums, and a compaction.
#include "xobjects/headers/common.h"

GPUKERN void scan_int(const int64_t n, GPUGLMEM const int32_t *x, GPUGLMEM int32_t *y) {
    int32_t sum = 0;
    VECTORIZE_OVER(i, n);
        sum += x[i];
        y[i] = sum;
    END_VECTORIZE;
}

GPUKERN void scan_double(const int64_t n, GPUGLMEM const double *x, GPUGLMEM double *y) {
    double sum = 0.0;
    VECTORIZE_OVER(i, n);
        sum += x[i];
        y[i] = sum;
    END_VECTORIZE;
}

GPUKERN int64_t compact(const int64_t n, const int32_t least, GPUGLMEM const int32_t *x,
                        GPUGLMEM int32_t *y) {
    int64_t kept = 0;
    VECTORIZE_OVER(i, n);
        if (x[i] >= least) y[kept++] = x[i];
    END_VECTORIZE;
    return kept;
}
