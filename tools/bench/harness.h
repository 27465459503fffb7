// What the benchmark's drivers share. Usage: DRIVER KERNEL [RUNS [SCALE]]. It prints
// "name best_seconds checksum". SCALE multiplies the number of elements, and then a run is one pass.
//
// Times are wall-clock. For one thread on a busy machine, build with
// -DBENCH_CLOCK=CLOCK_PROCESS_CPUTIME_ID.
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef BENCH_CLOCK
#define BENCH_CLOCK CLOCK_MONOTONIC
#endif

// ---- Timing ----

static double started;
static double best_seconds = INFINITY;

static double now(void) {
    struct timespec t;
    clock_gettime(BENCH_CLOCK, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

static void start_timer(void) { started = now(); }

static void stop_timer(void) { best_seconds = fmin(best_seconds, now() - started); }

// ---- Inputs and checksums (buffers live until the process exits) ----

// Returns zeroed memory, aligned to 128 bytes.
static void *allocate(size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, 128, bytes) != 0) {
        fprintf(stderr, "out of memory\n");
        exit(1);
    }
    return memset(memory, 0, bytes);
}

static void fill_random(double *values, int64_t n, double low, double high, uint64_t seed) {
    uint64_t state = seed * 0x9e3779b97f4a7c15u;
    for (int64_t i = 0; i < n; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        values[i] = low + (high - low) * ((double)(state >> 11) * 0x1p-53);
    }
}

static double *new_array(int64_t n) { return allocate(n * sizeof(double)); }

static double *new_random_array(int64_t n, double low, double high, uint64_t seed) {
    double *values = new_array(n);
    fill_random(values, n, low, high, seed);
    return values;
}

// Positive terms cannot cancel, and the weights expose results stored in the wrong lane.
static double weight(int64_t i) { return 1.0 + (double)(i % 61) / 61.0; }

static double checksum_doubles(const double *values, int64_t n) {
    double sum = 0.0;
    for (int64_t i = 0; i < n; i++) sum += weight(i) * fabs(values[i]);
    return sum;
}

static double checksum_integers(const int64_t *values, int64_t n) {
    double sum = 0.0;
    for (int64_t i = 0; i < n; i++) sum += weight(i) * fabs((double)values[i]);
    return sum;
}

// ---- Running ----

static double scale = 1.0;

static int64_t scaled(int64_t n) { return (int64_t)ceil((double)n * scale); }

static int64_t scaled_side(int64_t n) { return (int64_t)ceil((double)n * sqrt(scale)); }

static int passes(int n) { return scale == 1.0 ? n : 1; }

// Times `runs` identical runs, and returns the checksum.
typedef struct {
    const char *name;
    double (*run)(int runs);
} Benchmark;

static int run_named(const Benchmark *benchmarks, size_t n_benchmarks, int argc, char **argv) {
    const int runs = argc > 2 ? atoi(argv[2]) : 7;
    if (argc > 3) scale = atof(argv[3]);
    for (size_t i = 0; i < n_benchmarks; i++) {
        if (argc > 1 && runs > 0 && scale > 0 && strcmp(argv[1], benchmarks[i].name) == 0) {
            const double checksum = benchmarks[i].run(runs);
            printf("%s %.6f %.10e\n", benchmarks[i].name, best_seconds, checksum);
            return 0;
        }
    }
    fprintf(stderr, "usage: %s KERNEL [RUNS [SCALE]]\nkernels:", argv[0]);
    for (size_t i = 0; i < n_benchmarks; i++) fprintf(stderr, " %s", benchmarks[i].name);
    fprintf(stderr, "\n");
    return 2;
}
