// RUN: %check-targets %s --targets cpu_openmp --gcc
// RUN: offloadcc -march=x86-64-v3 --emit-source=cpu_openmp %s | FileCheck %s

// At a border, lanes load what lies between their first and last subscripts, and shuffle it.
#include "Inputs/results.h"
#include <sys/mman.h>

enum { WIDTH = 77, HEIGHT = 5, N = WIDTH * HEIGHT };

static int clamp(int value, int last) { return value < 0 ? 0 : value > last ? last : value; }

// CHECK-DAG: : {{offloadcc|lanes}}_load_near
GPUKERN void smooth(int width, int reach, const float *in, float *out) {
  VECTORIZE_OVER(i, N);
    const int x = i % width, y = i / width;
    out[i] += in[y * width + clamp(x - reach, width - 1)] + 2 * in[clamp(i + reach, N - 1)];
  END_VECTORIZE;
}

// Its subscripts fall back within a group.
GPUKERN void wrap(int period, const double *in, double *out) {
  VECTORIZE_OVER(i, N);
    out[i] += in[N - period + (int)i % period];
  END_VECTORIZE;
}

// Its rows may be too short for any group.
GPUKERN void channels(int rows, int count, const float *in, float *out) {
  VECTORIZE_OVER(y, rows);
    VECTORIZE_OVER(x, 7);
      VECTORIZE_OVER(c, count);
        out[(y * 7 + x) * count + c] += in[c] * y + x;
      END_VECTORIZE;
    END_VECTORIZE;
  END_VECTORIZE;
}

static void *before_a_gap(size_t bytes) {
  char *pages = mmap(0, 2 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + (1 << 16), 1 << 16, PROT_NONE);
  return pages + (1 << 16) - bytes;
}

int main(void) {
  static float out[N];
  static double sums[N];
  float *in = before_a_gap(N * sizeof *in);
  double *wide = before_a_gap(N * sizeof *wide);
  for (int k = 0; k < N; k++)
    wide[k] = in[k] = k * k % 101;
  for (int reach = 0; reach < 40; reach += 1 + reach) {
    smooth(WIDTH, reach, in, out);
    smooth(HEIGHT, reach, in, out);
    wrap(1 + reach, wide, sums);
  }
  PRINT_REALS(out, N);
  static float image[2000 * 7 * 6];
  for (int count = 0; count <= 6; count++)
    channels(2000, count, in, image);
  for (int k = 0; k < COUNT_OF(image); k++)
    sums[k % N] += image[k] * (k % 13);
  PRINT_REALS(sums, N);
}
