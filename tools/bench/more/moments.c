// Stresses reductions: two sums, a maximum and a conditional count, over data that is in cache.
#include "xobjects/headers/common.h"

GPUKERN void moments(const int64_t n, const double threshold, GPUGLMEM const double *RESTRICT x,
                     GPUGLMEM double *RESTRICT result) {
    double sum = 0.0, squares = 0.0, largest = x[0];
    int64_t above = 0;
    VECTORIZE_OVER(i, n);
        sum += x[i];
        squares += x[i] * x[i];
        if (x[i] > largest) largest = x[i];
        if (x[i] > threshold) above++;
    END_VECTORIZE;
    result[0] = sum;
    result[1] = squares;
    result[2] = largest;
    result[3] = (double)above;
}
