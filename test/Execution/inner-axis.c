// RUN: %check-targets %s --targets cpu_openmp --gcc
// RUN: offloadcc -march=x86-64-v3 -Rpass=offload --emit-source=cpu_openmp %s -o %t.c 2>&1 | FileCheck %s --implicit-check-not='inner loop is'

// Lanes may run along a loop inside a map, if that changes no result.
#include "Inputs/results.h"

enum { ROWS = 5, WIDTH = 61, PITCH = 70 };
static float image[ROWS][PITCH], smooth[ROWS][PITCH], sums[ROWS];

GPUKERN void filter(int width, int taps, const float *in, float *out) {
  VECTORIZE_OVER(y, ROWS);
    OFFLOADCC_INDEPENDENT;
    // CHECK: inner-axis.c:[[@LINE+1]]:5: remark: inner loop is vectorised
    for (int x = 0; x < width; x++) {
      float sum = 0;
      for (int k = 0; k < taps; k++)
        sum += in[y * PITCH + x + k] * 0.3f;
      out[y * PITCH + x] = sum;
    }
  END_VECTORIZE;
}

// Lanes would add in another order.
GPUKERN void summed(int width, int taps, const float *in, float *out, float *totals) {
  VECTORIZE_OVER(y, ROWS);
    float total = 0;
    for (int x = 0; x < width; x++) {
      for (int k = 0; k < taps; k++)
        total += in[y * PITCH + x + k];
      out[y * PITCH + x] = 1;
    }
    totals[y] = total;
  END_VECTORIZE;
}

// CHECK: remark: map is not vectorised: lanes are faster along its contiguous inner loop, at {{.*}}inner-axis.c:[[@LINE+3]]
GPUKERN void scale(int width, float *rows) {
  VECTORIZE_OVER(y, ROWS);
    for (int x = 0; x < width; x++)
      rows[y * PITCH + x] *= 3;
  END_VECTORIZE;
}

// Several rows are updated at once, and stay in registers.
GPUKERN void product(int rows, int depth, int width, float *c, const float *a, const float *b,
                     float *totals) {
  VECTORIZE_OVER(y, rows);
    for (int k = 0; k < depth; k++) {
      const float factor = a[y * depth + k];
      if (totals)
        totals[y] += factor;
      // CHECK: inner-axis.c:[[@LINE+1]]:7: remark: inner loop is vectorised
      for (int x = 0; x < width; x++)
        c[y * PITCH + x] += factor * b[k * PITCH + x];
    }
  END_VECTORIZE;
}

// An iteration may read its own row as it changes, or keep its total there.
GPUKERN void feedback(int rows, int depth, int width, int *c, const int *a, int *totals) {
  VECTORIZE_OVER(y, rows);
    OFFLOADCC_INDEPENDENT;
    for (int k = 0; k < depth; k++) {
      const int factor = a[y * PITCH + k] & 3;
      totals[y * PITCH] += factor;
      // CHECK: inner-axis.c:[[@LINE+1]]:7: remark: inner loop is vectorised
      for (int x = 0; x < width; x++)
        c[y * PITCH + x] = (c[y * PITCH + x] * factor + k + x) & 255;
    }
  END_VECTORIZE;
}

static void products(void) {
  enum { MANY = 11, DEPTH = 150 };
  static float c[MANY][PITCH], a[MANY * DEPTH], b[DEPTH * PITCH], totals[MANY];
  static int own[MANY][PITCH], other[MANY][PITCH];
  for (int k = 0; k < DEPTH * PITCH; k++)
    b[k] = a[k % COUNT_OF(a)] = k * k % 97 * 0.1f;
  for (int k = 0; k < MANY * PITCH; k++)
    other[k / PITCH][k % PITCH] = k * k % 89;
  for (int rows = -1; rows <= MANY; rows += 3)
    for (int width = 1; width <= PITCH; width += 23) {
      product(rows, DEPTH, width, c[0], a, b, width % 2 ? totals : 0);
      product(rows, 3, width, c[0], a, b, totals);
      feedback(rows, 9, width, own[0], other[0], &other[0][PITCH - 1]);
      feedback(rows, 9, width, own[0], own[0], &other[0][PITCH - 1]);
      feedback(rows, 9, width, own[0], other[0], &own[0][5]);
      feedback(rows, 9, width, own[0], other[0], &other[0][5]);
    }
  PRINT_REAL_TABLE(c);
  PRINT_REALS(totals, MANY);
  PRINT_TABLE(own);
  PRINT_TABLE(other);
}

int main(void) {
  products();
  for (int k = 0; k < ROWS * PITCH; k++)
    image[k / PITCH][k % PITCH] = k * k % 97 * 0.1f;
  for (int width = 0; width <= WIDTH; width += 1 + width / 3) {
    filter(width, 4, image[0], smooth[0]);
    // Each pass now reads what the one before has stored.
    filter(width, 3, image[0], image[0] + 1);
  }
  PRINT_REAL_TABLE(image);
  scale(WIDTH, smooth[0]);
  PRINT_REAL_TABLE(smooth);
  summed(WIDTH, 5, smooth[0], image[0], sums);
  PRINT_REALS(sums, ROWS);
}
