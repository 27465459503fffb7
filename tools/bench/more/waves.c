// Stresses single-precision math: damped waves from several sources, added up at each point.
#include "xobjects/headers/common.h"

GPUKERN void waves(const int64_t n, const int n_sources, GPUGLMEM const float *RESTRICT sources,
                   GPUGLMEM const float *RESTRICT x, GPUGLMEM const float *RESTRICT y,
                   GPUGLMEM float *RESTRICT height) {
    VECTORIZE_OVER(i, n);
        float sum = 0.0f;
        for (int s = 0; s < n_sources; s++) {
            const float dx = x[i] - sources[2 * s], dy = y[i] - sources[2 * s + 1];
            const float r = sqrtf(dx * dx + dy * dy);
            sum += expf(-0.5f * r) * sinf(20.0f * r);
        }
        height[i] = sum;
    END_VECTORIZE;
}
