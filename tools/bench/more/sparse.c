// Stresses indirection: a matrix in compressed rows of uneven length, times a vector.
#include "xobjects/headers/common.h"

GPUKERN void sparse(const int64_t n_rows, GPUGLMEM const int32_t *RESTRICT row_start,
                    GPUGLMEM const int32_t *RESTRICT column, GPUGLMEM const double *RESTRICT value,
                    GPUGLMEM const double *RESTRICT x, GPUGLMEM double *RESTRICT y) {
    VECTORIZE_OVER(row, n_rows);
        double sum = 0.0;
        for (int32_t k = row_start[row]; k < row_start[row + 1]; k++) sum += value[k] * x[column[k]];
        y[row] = sum;
    END_VECTORIZE;
}
