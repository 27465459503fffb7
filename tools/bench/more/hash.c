// Stresses integers: rounds of 32-bit mixing, and a remainder by a number known only at run time.
#include "xobjects/headers/common.h"

GPUFUN uint32_t mix(uint32_t h) {
    h = (h ^ h >> 16) * 0x85ebca6bu;
    h = (h ^ h >> 13) * 0xc2b2ae35u;
    return h ^ h >> 16;
}

GPUKERN void hash(const int64_t n, const int rounds, const uint32_t n_buckets,
                  GPUGLMEM const uint32_t *RESTRICT key, GPUGLMEM uint32_t *RESTRICT bucket) {
    VECTORIZE_OVER(i, n);
        uint32_t h = key[i];
        for (int round = 0; round < rounds; round++) h = mix(h + 0x9e3779b9u * round);
        bucket[i] = h % n_buckets;
    END_VECTORIZE;
}
