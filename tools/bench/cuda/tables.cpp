// Times tables.cu. Usage: tables THREADS. Each line has a name, the microseconds with constant
// memory and those with global memory.
#include "bare_driver.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv) {
    const int64_t threads = argc > 1 ? atoll(argv[1]) : 1 << 22;
    const BareDriver cuda("tables.cu");
    Pointer out;
    OFFLOADCC_CUDA_CALL(cuMemAlloc_v2, &out, (threads + 256) * sizeof(double));
    for (unsigned spread = 1; spread <= 32; spread *= 2) {
        printf("addresses in a warp: %u", spread);
        for (const char *name : {"read_constant", "read_global"}) {
            const Function kernel = cuda.find(name);
            void *arguments[] = {&spread, &out};
            double best = INFINITY;
            for (int round = 0; round < 7; round++)
                best = std::min(best, microseconds([&] {
                    cuda.launch(kernel, threads, arguments);
                    cuda.wait();
                }));
            printf("\t%f", best);
        }
        putchar('\n');
    }
}
