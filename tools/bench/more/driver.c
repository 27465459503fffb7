// Times one of the kernels in this folder.
#include "../harness.h"

extern void blur(int width, int height, const float *weights, const float *in, float *out);
extern void waves(int64_t n, int n_sources, const float *sources, const float *x, const float *y,
                  float *height);
extern void hash(int64_t n, int rounds, uint32_t n_buckets, const uint32_t *key, uint32_t *bucket);
extern void lookup(int64_t n, int64_t size, const double *grid, const double *table,
                   const double *x, double *y);
extern void kepler(int64_t n, const double *mean, const double *eccentricity, double *anomaly);
extern void moments(int64_t n, double threshold, const double *x, double *result);
extern void sparse(int64_t n_rows, const int32_t *row_start, const int32_t *column,
                   const double *value, const double *x, double *y);
extern void bounce(int64_t n, float dt, float drag, void *balls);

#define TIME(runs, n_passes, call)                                                                 \
    for (int run = 0; run < (runs); run++) {                                                       \
        start_timer();                                                                             \
        for (int pass = 0; pass < passes(n_passes); pass++) call;                                  \
        stop_timer();                                                                              \
    }

static float *new_random_floats(int64_t n, double low, double high, uint64_t seed) {
    const double *wide = new_random_array(n, low, high, seed);
    float *values = allocate(n * sizeof *values);
    for (int64_t i = 0; i < n; i++) values[i] = (float)wide[i];
    return values;
}

static double checksum_floats(const float *values, int64_t n) {
    double sum = 0.0;
    for (int64_t i = 0; i < n; i++) sum += weight(i) * fabs(values[i]);
    return sum;
}

static double bench_blur(int runs) {
    const int width = scaled_side(600), height = scaled_side(400), n = width * height;
    const float *weights = new_random_floats(9, 0.0, 0.2, 1);
    const float *in = new_random_floats(n, -1.0, 1.0, 2);
    float *out = allocate(n * sizeof *out);
    TIME(runs, 20, blur(width, height, weights, in, out));
    return checksum_floats(out, n);
}

static double bench_waves(int runs) {
    const int64_t n = scaled(200000);
    const float *sources = new_random_floats(2 * 12, -1.0, 1.0, 1);
    const float *x = new_random_floats(n, -2.0, 2.0, 2), *y = new_random_floats(n, -2.0, 2.0, 3);
    float *height = allocate(n * sizeof *height);
    TIME(runs, 1, waves(n, 12, sources, x, y, height));
    return checksum_floats(height, n);
}

static double bench_hash(int runs) {
    const int64_t n = scaled(200000);
    uint32_t *key = allocate(n * sizeof *key), *bucket = allocate(n * sizeof *bucket);
    for (int64_t i = 0; i < n; i++) key[i] = 2654435761u * (uint32_t)i;
    TIME(runs, 10, hash(n, 8, 100003, key, bucket));
    double sum = 0.0;
    for (int64_t i = 0; i < n; i++) sum += weight(i) * bucket[i];
    return sum;
}

static double bench_lookup(int runs) {
    const int64_t n = scaled(400000), size = 1000;
    double *grid = new_array(size), *y = new_array(n);
    for (int64_t k = 0; k < size; k++) grid[k] = pow((double)k / (double)(size - 1), 2.0);
    const double *table = new_random_array(size, 0.0, 1.0, 1);
    const double *x = new_random_array(n, 0.0, 1.0, 2);
    TIME(runs, 1, lookup(n, size, grid, table, x, y));
    return checksum_doubles(y, n);
}

static double bench_kepler(int runs) {
    const int64_t n = scaled(200000);
    const double *mean = new_random_array(n, 0.0, 6.28, 1);
    const double *eccentricity = new_random_array(n, 0.0, 0.95, 2);
    double *anomaly = new_array(n);
    TIME(runs, 1, kepler(n, mean, eccentricity, anomaly));
    return checksum_doubles(anomaly, n);
}

static double bench_moments(int runs) {
    const int64_t n = scaled(200000);
    const double *x = new_random_array(n, 0.0, 1.0, 1);
    double result[4];
    TIME(runs, 100, moments(n, 0.75, x, result));
    result[2] *= (double)n;
    return checksum_doubles(result, 4);
}

// Rows have 4 to 27 entries, in a band around the diagonal.
static double bench_sparse(int runs) {
    const int64_t n = scaled(40000);
    const double *lengths = new_random_array(n, 4.0, 28.0, 1);
    int32_t *row_start = allocate((n + 1) * sizeof *row_start);
    for (int64_t row = 0; row < n; row++) row_start[row + 1] = row_start[row] + (int32_t)lengths[row];
    const int32_t entries = row_start[n];
    const double *offsets = new_random_array(entries, 0.0, 2000.0, 2);
    int32_t *column = allocate(entries * sizeof *column);
    for (int64_t row = 0; row < n; row++)
        for (int32_t k = row_start[row]; k < row_start[row + 1]; k++)
            column[k] = (int32_t)((row + (int64_t)offsets[k]) % n);
    const double *value = new_random_array(entries, -1.0, 1.0, 3);
    const double *x = new_random_array(n, -1.0, 1.0, 4);
    double *y = new_array(n);
    TIME(runs, 10, sparse(n, row_start, column, value, x, y));
    return checksum_doubles(y, n);
}

static double bench_bounce(int runs) {
    const int64_t n = scaled(50000);
    const float *start = new_random_floats(6 * n, 0.0, 2.0, 1);
    float *balls = allocate(6 * n * sizeof *balls);
    for (int run = 0; run < runs; run++) {
        memcpy(balls, start, 6 * n * sizeof *balls);
        TIME(1, 100, bounce(n, 0.01f, 0.1f, balls));
    }
    return checksum_floats(balls, 6 * n);
}

static const Benchmark benchmarks[] = {
    {"blur", bench_blur},     {"waves", bench_waves},   {"hash", bench_hash},
    {"lookup", bench_lookup}, {"kepler", bench_kepler}, {"moments", bench_moments},
    {"sparse", bench_sparse}, {"bounce", bench_bounce},
};

int main(int argc, char **argv) {
    return run_named(benchmarks, sizeof benchmarks / sizeof *benchmarks, argc, argv);
}
