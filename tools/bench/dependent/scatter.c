// Stresses a scatter of reals: each edge of a mesh moves a flux from one of its cells to the other.
#include "xobjects/headers/common.h"

GPUKERN void scatter(const int64_t n_edges, const int32_t n_cells, GPUGLMEM const int32_t *left,
                     GPUGLMEM const int32_t *right, GPUGLMEM const double *area,
                     GPUGLMEM const double *u, GPUGLMEM double *change) {
    VECTORIZE_OVER(e, n_edges);
        const double flux = area[e] * (u[left[e]] - u[right[e]]);
        change[left[e]] -= flux;
        change[right[e]] += flux;
    END_VECTORIZE;
}
