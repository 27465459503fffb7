// Times a triad of 32 elements, which is all overhead. Usage: launch REPEATS. Each line has a
// name, our microseconds and those of the bare driver.
#include "bare_driver.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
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

int main(int argc, char **argv) {
    const int repeats = argc > 1 ? atoi(argv[1]) : 1000;
    constexpr size_t Bytes = 3 * N * sizeof(double);
    double *const host = (double *)malloc(Bytes);
    double *const pinned = (double *)aligned_alloc(4096, 4096);
    std::fill_n(host, 3 * N, 1.0);
    std::fill_n(pinned, 3 * N, 1.0);

    const BareDriver cuda;
    const Function triad = cuda.find("triad");
    Pointer b;
    OFFLOADCC_CUDA_CALL(cuMemAlloc_v2, &b, Bytes);
    OFFLOADCC_CUDA_CALL(cuMemHostRegister_v2, pinned, 4096, 0);
    Pointer c = b + Bytes / 3, a = c + Bytes / 3;
    int64_t n = N;
    double scale = 3;
    void *arguments[] = {&n, &scale, &b, &c, &a};

    const auto launch = [&] { cuda.launch(triad, N, arguments); };
    const auto repeated = [&](auto work) {
        return [=] { for (int k = 0; k < repeats; k++) work(); };
    };
    const auto calls = repeated([&] { add_once(scale, host, host + N, host + 2 * N); });
    compare("launch in a block; cuLaunchKernel", repeats,
            [&] { add_many_times(repeats, host, host + N, host + 2 * N); },
            [&] { repeated(launch)(); cuda.wait(); });
    compare("whole call; launch and wait", repeats, calls,
            repeated([&] { launch(); cuda.wait(); }));
    compare("whole call; two copies, launch and wait", repeats, calls, repeated([&] {
        OFFLOADCC_CUDA_CALL(cuMemcpyHtoDAsync_v2, b, pinned, Bytes, cuda.stream);
        launch();
        OFFLOADCC_CUDA_CALL(cuMemcpyDtoHAsync_v2, pinned + 2 * N, a, Bytes / 3, cuda.stream);
        cuda.wait();
    }));
    if (!std::equal(host, host + 3 * N, pinned) || host[2 * N] != 4.0) {
        fputs("the results differ\n", stderr);
        return 1;
    }
}
