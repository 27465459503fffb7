// RUN: %check-targets %s --targets cpu_openmp
// RUN: offloadcc -march=x86-64-v3 -Rpass=offload --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s

// What must keep a load in its place, a value out of a register, or a loop at its length.
#include "Inputs/results.h"
#include <math.h>
#include <string.h>
#include <sys/mman.h>

enum { N = 65, M = 20 };
typedef union {
  float real;
  unsigned bits;
} Word;
typedef struct {
  unsigned char r, g, b;
} Pixel;
typedef struct {
  int kind, pad[3], extra;
} Tagged;

// Its lanes could write past the caches, were it a map.
GPUKERN void roots(int width, float *out, const float *in) {
  VECTORIZE_OVER(y, 3);
    // CHECK: lane-corners.c:[[@LINE+1]]:5: remark: inner loop is vectorised
    for (int x = 0; x < width; x++)
      out[y * width + x] = expf(in[y * width + x]);
  END_VECTORIZE;
}

// CHECK-NOT: inner loop is vectorised
GPUKERN void scalar(int width, float *out, const float *in) {
  VECTORIZE_OVER(y, 3);
    // CHECK: its schedule asks for one lane
    OFFLOADCC_SCHEDULE(lanes, 1);
    for (int x = 0; x < width; x++)
      out[y * width + x] += expf(in[y * width + x]);
  END_VECTORIZE;
}

GPUKERN void own_variable(int choice, int *other, int *out) {
  int x = 1, *p = choice ? &x : other;
  VECTORIZE_OVER(i, 1);
    x = 5;
    out[i] = *p;
  END_VECTORIZE;
}

GPUKERN void punned(int n, int m, const float *restrict in, Word *restrict sums, unsigned *restrict out) {
  VECTORIZE_OVER(i, n);
    unsigned hash = 0;
    for (int k = 0; k < m; k++) {
      sums[i].real += in[i * m + k];
      hash = hash * 3 + (sums[i].bits >> 9);
    }
    out[i] = hash;
  END_VECTORIZE;
}

static Word words[8];
GPUKERN void punned_first(int n, float value, float *restrict out) {
  VECTORIZE_OVER(i, n);
    OFFLOADCC_INDEPENDENT;
    words[i].real = value;
    if (i == 0)
      out[0] = words[0].bits;
  END_VECTORIZE;
}

GPUKERN void odd_end(int n, int bytes, const unsigned char *rows, unsigned *out) {
  VECTORIZE_OVER(i, n);
    const Pixel *end = (const Pixel *)(rows + (i + 1) * bytes - 2);
    unsigned sum = 0;
    for (const Pixel *p = (const Pixel *)(rows + i * bytes); p < end; p++)
      sum = sum * 3 % 1001 + p->r + p->b;
    out[i] = sum;
  END_VECTORIZE;
}

// In its first pass, the subscript that is not used has wrapped around.
GPUKERN void wrapped(int n, unsigned m, unsigned *rows) {
  VECTORIZE_OVER(i, n);
    OFFLOADCC_INDEPENDENT;
    unsigned *row = rows + i * m;
    for (unsigned k = 0; k < m; k++) {
      unsigned more = 1;
      if (k > 0)
        more = row[k - 1];
      row[0] += more;
    }
  END_VECTORIZE;
}

GPUKERN void tagged(int n, const Tagged *record, unsigned *out) {
  VECTORIZE_OVER(i, n);
    if (record->kind == 1)
      out[i] = record->extra;
    else
      out[i] += 2;
  END_VECTORIZE;
}

static float power(float x, float exponent) { return powf(x, exponent); }
GPUKERN void powers(int n, float x, const float *zeros, float *squares, float *others) {
  VECTORIZE_OVER(i, n);
    squares[i] = power(x + zeros[i], 2) - powf(x + zeros[i], 2);
    others[i] = power(x + zeros[i], 2.5f);
  END_VECTORIZE;
}

// Four copies of its array would not fit the stack.
GPUKERN void large(int n, int m, float *rows, const float *in) {
  VECTORIZE_OVER(y, n);
    float own[450000];
    own[m * m] = y;
    for (int k = 0; k < m; k++)
      for (int x = 0; x < m; x++)
        rows[y * m + x] += in[k * m + x];
    rows[y * m] += own[m * m];
  END_VECTORIZE;
}

int main(void) {
  static float reals[N * M], zeros[3 * N], results[N * M], others[N];
  static unsigned out[N], rows[N * M];
  static unsigned char bytes[N * 30];
  static Word sums[N];
  roots(N, results, zeros);
  scalar(N, results, zeros);
  PRINT_REALS(results, 3 * N);
  int other = 0, seen;
  own_variable(1, &other, &seen);
  printf("%d\n", seen);

  for (int k = 0; k < N * M; k++)
    reals[k] = k % 7 + 0.25f, rows[k] = 1;
  punned(N, M, reals, sums, out);
  PRINT_INTEGERS(out, N);
  punned_first(1, 1, results);
  PRINT_REALS(results, 1);
  memset(bytes, 1, sizeof bytes);
  odd_end(N, 30, bytes, out);
  wrapped(N, M, rows);
  PRINT_INTEGERS(rows, N * M);

  char *pages = mmap(0, 2 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + (1 << 16), 1 << 16, PROT_NONE);
  tagged(N, (const Tagged *)(pages + (1 << 16) - sizeof(int)), out);
  PRINT_INTEGERS(out, N);

  int differ = 0;
  for (int k = 0; k < 500; k++) {
    powers(N, 1 + k * 0.0137f, zeros, results, others);
    differ += results[0] != results[N - 1] || others[0] != others[N - 1];
  }
  printf("%d differ\n", differ);
  memset(results, 0, sizeof results);
  large(13, M, results, reals);
  PRINT_REALS(results, 13 * M);
}
