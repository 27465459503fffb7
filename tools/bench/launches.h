// Our side of the timing of launches, which is the same for CUDA and OpenCL.
#ifndef BENCH_LAUNCHES_H
#define BENCH_LAUNCHES_H

#include "by_hand.h"

#include <algorithm>
#include <cstdio>
#include <functional>
#include <liboffload>

constexpr int64_t N = 32;
constexpr int Rounds = 15;

static void add_many_times(int repeats, const double *b, const double *c, double *a) {
    __blockingoffload {
        for (int k = 0; k < repeats; k++) {
            VECTORIZE_OVER(i, N);
                a[i] = b[i] + k * c[i];
            END_VECTORIZE;
        }
    };
}

GPUKERN void add_once(double scale, const double *b, const double *c, double *a) {
    VECTORIZE_OVER(i, N);
        a[i] = b[i] + scale * c[i];
    END_VECTORIZE;
}

// The two take turns, and each keeps its best round.
static void compare(const char *name, int repeats, const std::function<void()> &ours,
                    const std::function<void()> &bare) {
    double best[2] = {INFINITY, INFINITY};
    for (int round = 0; round < Rounds; round++) {
        best[0] = std::min(best[0], microseconds(ours) / repeats);
        best[1] = std::min(best[1], microseconds(bare) / repeats);
    }
    printf("%s\t%f\t%f\n", name, best[0], best[1]);
}

#endif
