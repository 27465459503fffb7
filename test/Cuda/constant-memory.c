// RUN: offloadcc --emit-source=cuda %s | FileCheck %s
// RUN: %check-targets %s --targets cuda
#include <liboffload>
#include <stdio.h>
#include <string.h>

// All threads read the same element.
// CHECK-DAG: __constant__ const int coefficients[40]
static const int coefficients[40] = {3, 1, 4, [39] = 5};
// CHECK-DAG: __constant__ const int rows[30][2]
static const int rows[30][2] = {{1, 2}, {3, 4}, [29] = {5, 6}};
// In `rows` they choose between two elements. Four are already too many.
// CHECK-DAG: __device__ const int signs[4]
static const int signs[4] = {1, -1, -1, 1};
// They differ among many, here through a call.
// CHECK-DAG: __device__ const int lookup[256]
static const int lookup[256] = {[7] = 70, [14] = 140, [255] = 9};
// NVRTC can fail on a pointer into constant memory.
// CHECK-DAG: __device__ const int8_t alphabet[27]
static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";

static int look_up(int key) { return lookup[key % 256]; }

GPUKERN void read_tables(int n, int terms, long *out) {
  VECTORIZE_OVER(i, n);
  long sum = 0;
  for (int k = 0; k < terms; k++)
    sum += coefficients[k] * i + rows[k % 30][i % 2];
  const char own[] = {'d', 'e', (char)('d' + i)};
  out[i] = sum * signs[i % 4] + look_up(7 * i) + !memcmp(alphabet + 3, own, 3);
  END_VECTORIZE;
}

int main(void) {
  long out[5];
  read_tables(5, 40, out);
  for (int i = 0; i < 5; i++)
    printf("%ld\n", out[i]);
}
