// Times one of the kernels in this folder. Its name may go on with "_small", for a small input,
// and then with "_bits", for a checksum that changes with any bit of the result.
#include "../harness.h"

extern void histogram(int64_t n, int32_t n_bins, const int32_t *bin, int32_t *count);
extern void scatter(int64_t n_edges, int32_t n_cells, const int32_t *left, const int32_t *right,
                    const double *area, const double *u, double *change);
extern void scan_int(int64_t n, const int32_t *x, int32_t *y);
extern void scan_double(int64_t n, const double *x, double *y);
extern int64_t compact(int64_t n, int32_t least, const int32_t *x, int32_t *y);

enum { LARGE = 4000000, SMALL = 2000 };
static int is_small, wants_bits;

static int64_t size(void) { return scaled(is_small ? SMALL : LARGE); }

// A run has as many iterations at either size.
#define TIME(runs, output, bytes, call)                                                            \
    for (int run = 0; run < (runs); run++) {                                                       \
        memset(output, 0, bytes);                                                                  \
        start_timer();                                                                             \
        for (int pass = 0; pass < passes(is_small ? LARGE / SMALL : 1); pass++) call;              \
        stop_timer();                                                                              \
    }

static int32_t *new_random_ints(int64_t n, int32_t end, uint64_t seed) {
    const double *wide = new_random_array(n, 0.0, end, seed);
    int32_t *values = allocate(n * sizeof *values);
    for (int64_t i = 0; i < n; i++) values[i] = (int32_t)wide[i];
    return values;
}

static double hash_of(const void *data, size_t bytes) {
    uint32_t hash = 0;
    for (size_t k = 0; k < bytes; k++) hash = (hash ^ ((const uint8_t *)data)[k]) * 16777619u;
    return hash;
}

// Integers must be exact.
static double result_of_ints(const int32_t *values, int64_t n) {
    return hash_of(values, n * sizeof *values);
}

static double result_of_doubles(const double *values, int64_t n) {
    return wants_bits ? hash_of(values, n * sizeof *values) : checksum_doubles(values, n);
}

static double bench_histogram(int runs, int32_t n_bins) {
    const int64_t n = size();
    const int32_t *bin = new_random_ints(n, n_bins, 1);
    int32_t *count = allocate(n_bins * sizeof *count);
    TIME(runs, count, n_bins * sizeof *count, histogram(n, n_bins, bin, count));
    return result_of_ints(count, n_bins);
}

static double bench_histogram_256(int runs) { return bench_histogram(runs, 256); }

static double bench_histogram_1m(int runs) { return bench_histogram(runs, 1 << 20); }

// Triangles on a square of cells. The edges are shuffled within stretches of 64.
static double bench_scatter(int runs) {
    const int32_t side = (int32_t)sqrt((double)size() / 3.0) + 1, n_cells = side * (side + 1) + 1;
    const int64_t n = size();
    int32_t *left = allocate(n * sizeof *left), *right = allocate(n * sizeof *right);
    const int32_t *chance = new_random_ints(n, 1 << 20, 1), steps[] = {1, side, side + 1};
    for (int64_t e = 0; e < n; e++) {
        const int64_t other = e - chance[e] % (e % 64 + 1);
        left[e] = left[other], right[e] = right[other];
        left[other] = (int32_t)(e / 3), right[other] = (int32_t)(e / 3) + steps[e % 3];
    }
    const double *area = new_random_array(n, 0.5, 1.0, 2);
    const double *u = new_random_array(n_cells, 0.0, 1.0, 3);
    double *change = new_array(n_cells);
    TIME(runs, change, n_cells * sizeof *change, scatter(n, n_cells, left, right, area, u, change));
    return result_of_doubles(change, n_cells);
}

static double bench_scan_int(int runs) {
    const int64_t n = size();
    const int32_t *x = new_random_ints(n, 100, 1);
    int32_t *y = allocate(n * sizeof *y);
    TIME(runs, y, n * sizeof *y, scan_int(n, x, y));
    return result_of_ints(y, n);
}

static double bench_scan_double(int runs) {
    const int64_t n = size();
    const double *x = new_random_array(n, 0.0, 1.0, 1);
    double *y = new_array(n);
    TIME(runs, y, n * sizeof *y, scan_double(n, x, y));
    return result_of_doubles(y, n);
}

// It keeps three in ten.
static double bench_compact(int runs) {
    const int64_t n = size();
    const int32_t *x = new_random_ints(n, 100, 1);
    int32_t *y = allocate(n * sizeof *y);
    int64_t kept = 0;
    TIME(runs, y, n * sizeof *y, kept = compact(n, 70, x, y));
    return result_of_ints(y, n) + (double)kept;
}

static const Benchmark benchmarks[] = {
    {"histogram_256", bench_histogram_256}, {"histogram_1m", bench_histogram_1m},
    {"scatter", bench_scatter},             {"scan_int", bench_scan_int},
    {"scan_double", bench_scan_double},     {"compact", bench_compact},
};

static int cut_suffix(char *name, const char *suffix) {
    char *found = strstr(name, suffix);
    if (found) *found = '\0';
    return found != NULL;
}

int main(int argc, char **argv) {
    wants_bits = argc > 1 && cut_suffix(argv[1], "_bits");
    is_small = argc > 1 && cut_suffix(argv[1], "_small");
    return run_named(benchmarks, sizeof benchmarks / sizeof *benchmarks, argc, argv);
}
