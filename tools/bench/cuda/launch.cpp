// Times a triad of 32 elements, which is all overhead. Usage: launch REPEATS. Each line has a
// name, our microseconds and those of the bare driver.
#include "bare_driver.h"

#include "../launches.h"

#include <cstdlib>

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
