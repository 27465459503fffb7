// Maps that are inspected, tested or repaired, and whose iterations are too brief to hide that.
#include "xobjects/headers/common.h"

#define MAX(a, b) ((a) > (b) ? (a) : (b))

GPUKERN void permutation(int64_t n, const int32_t *order, const double *x, double *y) {
    VECTORIZE_OVER(i, n);
        y[order[i]] = x[i];
    END_VECTORIZE;
}

GPUKERN void sparse_rows(int64_t n, const int32_t *start, const double *x, double *y) {
    VECTORIZE_OVER(row, n);
        for (int32_t k = start[row]; k < start[row + 1]; k++) y[k] += x[row];
    END_VECTORIZE;
}

GPUKERN void counting_sort(int64_t n, const int32_t *key, int32_t *next, double *y) {
    VECTORIZE_OVER(i, n);
        y[next[key[i]]++] = (double)i;
    END_VECTORIZE;
}

GPUKERN void expansion(int64_t n, const int32_t *size, const double *x, double *y) {
    int64_t used = 0;
    VECTORIZE_OVER(i, n);
        for (int32_t k = 0; k < size[i]; k++) y[used++] = x[i];
    END_VECTORIZE;
}

GPUKERN void butterflies(int64_t n, int32_t half, const double *x, double *y) {
    VECTORIZE_OVER(i, n / 2);
        const int64_t low = i / half * 2 * half + i % half;
        const double turned = x[i % half] * y[low + half] + 1.0;
        y[low + half] = y[low] - turned;
        y[low] += turned;
    END_VECTORIZE;
}

GPUKERN void red_black(int64_t side, int32_t colour, const double *x, double *y) {
    VECTORIZE_OVER(row, side - 2);
        for (int64_t column = 1 + (row + colour) % 2; column < side - 1; column += 2) {
            const int64_t at = (row + 1) * side + column;
            y[at] = 0.25 * (y[at - 1] + y[at + 1] + y[at - side] + y[at + side]) + x[at];
        }
    END_VECTORIZE;
}

GPUKERN void triangle(int64_t side, const double *x, double *y) {
    VECTORIZE_OVER(i, side);
        for (int64_t j = 0; j <= i; j++) y[i * (i + 1) / 2 + j] += x[i] * x[j];
    END_VECTORIZE;
}

// Of the weights in a product of matrices.
GPUKERN void gradient(int64_t samples, int32_t width, const double *x, double *y) {
    VECTORIZE_OVER(i, samples);
        for (int32_t row = 0; row < width; row++) {
            const double error = x[i * width + row];
            for (int32_t k = 0; k < width; k++) y[row * width + k] += error * x[i * width + k];
        }
    END_VECTORIZE;
}

GPUKERN double product(int64_t n, const double *x) {
    double all = 1.0;
    VECTORIZE_OVER(i, n);
        all *= x[i];
    END_VECTORIZE;
    return all;
}

GPUKERN double maximum(int64_t n, const double *x) {
    double most = 0.0;
    VECTORIZE_OVER(i, n);
        most = MAX(most, x[i]);
    END_VECTORIZE;
    return most;
}
