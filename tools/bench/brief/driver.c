// Times one of the kernels in maps.c.
#include "../harness.h"

extern void permutation(int64_t n, const int32_t *order, const double *x, double *y);
extern void sparse_rows(int64_t n, const int32_t *start, const double *x, double *y);
extern void counting_sort(int64_t n, const int32_t *key, int32_t *next, double *y);
extern void expansion(int64_t n, const int32_t *size, const double *x, double *y);
extern void butterflies(int64_t n, int32_t half, const double *x, double *y);
extern void red_black(int64_t side, int32_t colour, const double *x, double *y);
extern void triangle(int64_t side, const double *x, double *y);
extern void gradient(int64_t samples, int32_t width, const double *x, double *y);
extern double product(int64_t n, const double *x);
extern double maximum(int64_t n, const double *x);

enum { SIDE = 1024, N = SIDE * SIDE, ROWS = N / 8, KEYS = 256 };
static double *x, *y;
static int32_t *order, *key, *size, *start, first[KEYS + 1], next[KEYS];

static void prepare(void) {
    const double *chance = new_random_array(N, 0.0, 1.0, 1);
    x = new_random_array(N, 0.999, 1.001, 2), y = new_array(N);
    order = allocate(N * sizeof *order), key = allocate(N * sizeof *key);
    size = allocate(ROWS * sizeof *size), start = allocate((ROWS + 1) * sizeof *start);
    for (int32_t i = 0; i < N; i++) {
        const int32_t other = (int32_t)(chance[i] * (i + 1));
        order[i] = order[other], order[other] = i;
        first[(key[i] = (int32_t)(chance[i] * KEYS)) + 1]++;
    }
    for (int k = 0; k < KEYS; k++) first[k + 1] += first[k];
    for (int row = 0; row < ROWS; row++) start[row + 1] = start[row] + (size[row] = key[row] % 9);
}

// A map may time its forms in the first calls, so each run of the harness is four.
#define BENCHMARK(name, call)                                                                      \
    static double bench_##name(int runs) {                                                         \
        prepare();                                                                                 \
        for (int run = 0; run < 4 * runs; run++) {                                                 \
            memcpy(next, first, sizeof next);                                                      \
            start_timer();                                                                         \
            call;                                                                                  \
            stop_timer();                                                                          \
        }                                                                                          \
        return checksum_doubles(y, N);                                                             \
    }

BENCHMARK(permutation, permutation(N, order, x, y))
BENCHMARK(sparse_rows, sparse_rows(ROWS, start, x, y))
BENCHMARK(counting_sort, counting_sort(N, key, next, y))
BENCHMARK(expansion, expansion(ROWS, size, x, y))
BENCHMARK(butterflies, butterflies(N, 256, x, y))
BENCHMARK(red_black, red_black(SIDE, run % 2, x, y))
BENCHMARK(triangle, triangle(SIDE, x, y))
BENCHMARK(gradient, gradient(1024, 96, x, y))
BENCHMARK(product, *y = product(N, x))
BENCHMARK(maximum, *y = maximum(N, x))

static const Benchmark benchmarks[] = {
    {"permutation", bench_permutation},     {"sparse_rows", bench_sparse_rows},
    {"counting_sort", bench_counting_sort}, {"expansion", bench_expansion},
    {"butterflies", bench_butterflies},     {"red_black", bench_red_black},
    {"triangle", bench_triangle},           {"gradient", bench_gradient},
    {"product", bench_product},             {"maximum", bench_maximum},
};

int main(int argc, char **argv) {
    return run_named(benchmarks, sizeof benchmarks / sizeof *benchmarks, argc, argv);
}
