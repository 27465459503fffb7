// Stresses updates at addresses that come from data, into few bins or many.
#include "xobjects/headers/common.h"

GPUKERN void histogram(const int64_t n, const int32_t n_bins, GPUGLMEM const int32_t *bin,
                       GPUGLMEM int32_t *count) {
    VECTORIZE_OVER(i, n);
        count[bin[i]]++;
    END_VECTORIZE;
}
