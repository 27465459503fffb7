// Stresses single precision and rows: a 3 x 3 filter whose coordinates are clamped at the edges.
#include "xobjects/headers/common.h"

GPUFUN int clamp(const int value, const int last) {
    return value < 0 ? 0 : value > last ? last : value;
}

GPUKERN void blur(const int width, const int height, GPUGLMEM const float *RESTRICT weights,
                  GPUGLMEM const float *RESTRICT in, GPUGLMEM float *RESTRICT out) {
    VECTORIZE_OVER(i, width * height);
        const int x = i % width, y = i / width;
        float sum = 0.0f;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                sum += weights[3 * dy + dx + 4] *
                       in[clamp(y + dy, height - 1) * width + clamp(x + dx, width - 1)];
        out[i] = sum;
    END_VECTORIZE;
}
