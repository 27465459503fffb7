// Stresses table look-ups: a binary search in an uneven grid, and interpolation in an even one.
#include "xobjects/headers/common.h"

GPUFUN int64_t interval_of(GPUGLMEM const double *grid, const int64_t size, const double x) {
    int64_t low = 0, high = size - 1;
    while (high - low > 1) {
        const int64_t middle = (low + high) / 2;
        if (grid[middle] <= x) low = middle;
        else high = middle;
    }
    return low;
}

GPUKERN void lookup(const int64_t n, const int64_t size, GPUGLMEM const double *RESTRICT grid,
                    GPUGLMEM const double *RESTRICT table, GPUGLMEM const double *RESTRICT x,
                    GPUGLMEM double *RESTRICT y) {
    VECTORIZE_OVER(i, n);
        const int64_t k = interval_of(grid, size, x[i]);
        const double within = (x[i] - grid[k]) / (grid[k + 1] - grid[k]);
        const double position = within * (double)(size - 2);
        const int64_t cell = (int64_t)position;
        y[i] = table[cell] + (position - (double)cell) * (table[cell + 1] - table[cell]);
    END_VECTORIZE;
}
