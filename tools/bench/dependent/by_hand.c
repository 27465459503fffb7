// The kernels of this folder in OpenMP. FORM, from 1 to 3, chooses among the ways to write each.
// All give the same bits at any number of threads, which rules out atomics on reals.
#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { WORTH_THREADS = 20000, BLOCK = 8192, PARTS = 8 };

static int64_t least_of(int64_t a, int64_t b) { return a < b ? a : b; }

// Kept between calls, as a program that cares would keep it.
static void *workspace(size_t bytes) {
    static void *memory;
    static size_t size;
    if (bytes > size) free(memory), memory = malloc(size = bytes);
    return memory;
}

// ---- Histogram: a copy for each thread; each thread keeps to its own bins; atomics ----

void histogram(int64_t n, int32_t n_bins, const int32_t *bin, int32_t *count) {
    if (n < WORTH_THREADS || omp_get_max_threads() == 1) {
        for (int64_t i = 0; i < n; i++) count[bin[i]]++;
        return;
    }
#if FORM == 1
    const size_t pitch = n_bins + 64;
    int32_t *copies = workspace(omp_get_max_threads() * pitch * sizeof *count);
#pragma omp parallel
    {
        int32_t *own = omp_get_thread_num() ? copies + omp_get_thread_num() * pitch : count;
        if (own != count) memset(own, 0, n_bins * sizeof *own);
#pragma omp for
        for (int64_t i = 0; i < n; i++) own[bin[i]]++;
        const int threads = omp_get_num_threads(), t = omp_get_thread_num();
        const int64_t begin = (int64_t)n_bins * t / threads, end = (int64_t)n_bins * (t + 1) / threads;
        for (int other = 1; other < threads; other++)
            for (int64_t k = begin; k < end; k++) count[k] += copies[other * pitch + k];
    }
#elif FORM == 2
#pragma omp parallel
    {
        const uint32_t share = n_bins / omp_get_num_threads() + 1;
        const uint32_t first = share * omp_get_thread_num();
        for (int64_t i = 0; i < n; i++)
            if (bin[i] - first < share) count[bin[i]]++;
    }
#else
#pragma omp parallel for
    for (int64_t i = 0; i < n; i++)
#pragma omp atomic
        count[bin[i]]++;
#endif
}

// ---- Scatter: each thread keeps to its own cells; fixed parts, each with a copy of the cells
// that it touches; the same, but a part updates in place the cells that no later one touches ----

void scatter(int64_t n_edges, int32_t n_cells, const int32_t *left, const int32_t *right,
             const double *area, const double *u, double *change) {
    if (n_edges < WORTH_THREADS) {
        for (int64_t e = 0; e < n_edges; e++) {
            const double flux = area[e] * (u[left[e]] - u[right[e]]);
            change[left[e]] -= flux;
            change[right[e]] += flux;
        }
        return;
    }
#if FORM == 1
#pragma omp parallel
    {
        const uint32_t share = n_cells / omp_get_num_threads() + 1;
        const uint32_t first = share * omp_get_thread_num();
        for (int64_t e = 0; e < n_edges; e++) {
            const int has_left = left[e] - first < share, has_right = right[e] - first < share;
            if (!has_left && !has_right) continue;
            const double flux = area[e] * (u[left[e]] - u[right[e]]);
            if (has_left) change[left[e]] -= flux;
            if (has_right) change[right[e]] += flux;
        }
    }
#else
    double *copies = workspace((size_t)PARTS * n_cells * sizeof *change);
    int32_t begin[PARTS], end[PARTS], in_place_end[PARTS];
#pragma omp parallel
    {
#pragma omp for
        for (int part = 0; part < PARTS; part++) {
            int32_t low = n_cells, high = 0;
            for (int64_t e = n_edges * part / PARTS; e < n_edges * (part + 1) / PARTS; e++) {
                const int32_t a = left[e], b = right[e], min = a < b ? a : b, max = a < b ? b : a;
                low = min < low ? min : low;
                high = max > high ? max : high;
            }
            begin[part] = low, end[part] = high + 1;
        }
#pragma omp for
        for (int part = 0; part < PARTS; part++) {
            int32_t split = FORM == 2 ? begin[part] : end[part];
            for (int later = part + 1; later < PARTS; later++) split = least_of(split, begin[later]);
            in_place_end[part] = split = split < begin[part] ? begin[part] : split;
            double *own = copies + (size_t)part * n_cells;
            memset(own + split, 0, (end[part] - split) * sizeof *own);
            for (int64_t e = n_edges * part / PARTS; e < n_edges * (part + 1) / PARTS; e++) {
                const double flux = area[e] * (u[left[e]] - u[right[e]]);
                (FORM == 3 && left[e] < split ? change : own)[left[e]] -= flux;
                (FORM == 3 && right[e] < split ? change : own)[right[e]] += flux;
            }
        }
        for (int part = 0; part < PARTS; part++)
#pragma omp for simd
            for (int32_t k = in_place_end[part]; k < end[part]; k++)
                change[k] += copies[(size_t)part * n_cells + k];
    }
#endif
}

// ---- Scans: two passes over all blocks; two passes over each block while it is in the cache;
// for integers, a part more than there are threads, of which the first and last take one pass.
// Clang's `omp scan` keeps a copy of the input on the stack, and so cannot take a large one. ----

#define EACH_OF_BLOCK(i, b) for (int64_t i = b * BLOCK; i < least_of((b + 1) * BLOCK, n); i++)
#define PRAGMA(...) _Pragma(#__VA_ARGS__)

// ADD adds element `i` to `sum`. FINISH does a block's work, from the `sum` of those before it.
#if FORM == 1
#define SCAN(Type, total, ADD, FINISH)                                                             \
    const int64_t blocks = (n + BLOCK - 1) / BLOCK;                                                \
    Type *sums = workspace(blocks * sizeof *sums);                                                 \
    PRAGMA(omp parallel) {                                                                         \
        PRAGMA(omp for) for (int64_t b = 0; b < blocks; b++) {                                     \
            Type sum = 0;                                                                          \
            const int64_t end = least_of((b + 1) * BLOCK, n);                                      \
            PRAGMA(omp simd reduction(+ : sum)) for (int64_t i = b * BLOCK; i < end; i++) ADD;     \
            sums[b] = sum;                                                                         \
        }                                                                                          \
        PRAGMA(omp single) for (int64_t b = 0; b < blocks; b++) {                                  \
            const Type own = sums[b];                                                              \
            sums[b] = total, total += own;                                                         \
        }                                                                                          \
        PRAGMA(omp for) for (int64_t b = 0; b < blocks; b++) {                                     \
            Type sum = sums[b];                                                                    \
            FINISH;                                                                                \
        }                                                                                          \
    }
#else
#define SCAN(Type, total, ADD, FINISH)                                                             \
    PRAGMA(omp parallel for ordered schedule(static, 1))                                           \
    for (int64_t b = 0; b < (n + BLOCK - 1) / BLOCK; b++) {                                        \
        Type sum = 0;                                                                              \
        const int64_t end = least_of((b + 1) * BLOCK, n);                                          \
        PRAGMA(omp simd reduction(+ : sum)) for (int64_t i = b * BLOCK; i < end; i++) ADD;         \
        PRAGMA(omp ordered) {                                                                      \
            const Type own = sum;                                                                  \
            sum = total, total += own;                                                             \
        }                                                                                          \
        FINISH;                                                                                    \
    }
#endif

void scan_int(int64_t n, const int32_t *x, int32_t *y) {
    int32_t total = 0;
    if (n < WORTH_THREADS || omp_get_max_threads() == 1) {
        for (int64_t i = 0; i < n; i++) y[i] = total += x[i];
        return;
    }
#if FORM == 3
    int32_t *sums = workspace(omp_get_max_threads() * sizeof *sums);
#pragma omp parallel
    {
        const int own = omp_get_thread_num(), parts = omp_get_num_threads() + 1;
        const int64_t begin = n * own / parts, middle = n * (own + 1) / parts;
        int32_t sum = 0;
        if (own == 0)
            for (int64_t i = begin; i < middle; i++) y[i] = sum += x[i];
        else
            for (int64_t i = begin; i < middle; i++) sum += x[i];
        sums[own] = sum;
#pragma omp barrier
        for (int part = 0; part < own; part++) sum += sums[part];
        for (int64_t i = middle, end = n * (own + 2) / parts; i < end; i++) y[i] = sum += x[i];
    }
#else
    SCAN(int32_t, total, sum += x[i], EACH_OF_BLOCK(i, b) y[i] = sum += x[i])
#endif
}

void scan_double(int64_t n, const double *x, double *y) {
    double total = 0.0;
    if (n < WORTH_THREADS) {
        for (int64_t i = 0; i < n; i++) y[i] = total += x[i];
        return;
    }
    SCAN(double, total, sum += x[i], EACH_OF_BLOCK(i, b) y[i] = sum += x[i])
}

// It has no branch to mispredict, and so stores one element too many, into a buffer.
static int64_t compact_block(int64_t n, int64_t b, int32_t least, const int32_t *x, int32_t *y) {
    int32_t buffer[BLOCK];
    int64_t kept = 0;
    EACH_OF_BLOCK(i, b) buffer[kept] = x[i], kept += x[i] >= least;
    memcpy(y, buffer, kept * sizeof *y);
    return kept;
}

int64_t compact(int64_t n, int32_t least, const int32_t *x, int32_t *y) {
    int64_t total = 0;
    if (n < WORTH_THREADS || omp_get_max_threads() == 1) {
        for (int64_t b = 0; b * BLOCK < n; b++) total += compact_block(n, b, least, x, y + total);
        return total;
    }
#if FORM == 3
    SCAN(int64_t, total, sum += x[i] >= least, EACH_OF_BLOCK(i, b) if (x[i] >= least) y[sum++] = x[i])
#else
    SCAN(int64_t, total, sum += x[i] >= least, compact_block(n, b, least, x, y + sum))
#endif
    return total;
}
