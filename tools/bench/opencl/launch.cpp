// Times a triad of 32 elements, which is all overhead. Usage: launch REPEATS. Each line has a
// name, our microseconds and those of the bare API.
#include "bare_api.h"

#include "../launches.h"

#include <cstdlib>

int main(int argc, char **argv) {
    const int repeats = argc > 1 ? atoi(argv[1]) : 1000;
    constexpr size_t Bytes = 3 * N * sizeof(double);
    double *const host = (double *)malloc(Bytes);
    double theirs[3 * N];
    std::fill_n(host, 3 * N, 1.0);
    std::fill_n(theirs, 3 * N, 1.0);

    const BareApi cl;
    const cl_kernel triad = cl.find("triad");
    const cl_mem arrays[] = {cl.buffer(Bytes / 3), cl.buffer(Bytes / 3), cl.buffer(Bytes / 3)};
    const double scale = 3;
    for (int k = 0; k < 3; k++) {
        cl.write(arrays[k], Bytes / 3, theirs);
        check(clSetKernelArg(triad, 2 + k, sizeof(cl_mem), &arrays[k]));
    }
    check(clSetKernelArg(triad, 0, sizeof N, &N));

    const auto launch = [&] {
        check(clSetKernelArg(triad, 1, sizeof scale, &scale));
        cl.launch(triad, N, 0);
    };
    const auto repeated = [&](auto work) {
        return [=] { for (int k = 0; k < repeats; k++) work(); };
    };
    const auto calls = repeated([&] { add_once(scale, host, host + N, host + 2 * N); });
    compare("launch in a block; clEnqueueNDRangeKernel", repeats,
            [&] { add_many_times(repeats, host, host + N, host + 2 * N); },
            [&] { repeated(launch)(); cl.wait(); });
    compare("whole call; copies, launch and wait", repeats, calls, repeated([&] {
        cl.write(arrays[0], Bytes / 3, theirs);
        cl.write(arrays[1], Bytes / 3, theirs + N);
        launch();
        cl.read(arrays[2], 0, Bytes / 3, theirs + 2 * N);
        cl.wait();
    }));
    const auto launches = repeated([&] { launch(); cl.wait(); });
    compare("whole call; launch and wait", repeats, calls, launches);
    {
        const offloadcc::resident lent(host, 3 * N, OFFLOADCC_LENT);
        compare("call on lent data; launch and wait", repeats, calls, launches);
    }
    if (!std::equal(host, host + 3 * N, theirs) || host[2 * N] != 4.0) {
        fputs("the results differ\n", stderr);
        return 1;
    }
}
