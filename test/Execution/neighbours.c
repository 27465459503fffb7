// RUN: %check-targets %s --targets cpu_openmp --gcc
// RUN: offloadcc -march=x86-64-v3 --emit-source=cpu_openmp %s | FileCheck %s

// Scalars that lie side by side in each lane move together, and stores wait for each other.
#include "xobjects/headers/common.h"
#include <stdio.h>
#include <sys/mman.h>

enum { N = 77 };
typedef struct {
  float x, y;
  int id;
  float weight;
  double time;
  long count;
  float last;
  short kind;
} Hit;

// CHECK-LABEL: void fields_iteration_x{{[0-9]+}}(
// CHECK: _fetch_4{{[_0-9]*}}(
// CHECK: _store_4{{[_0-9]*}}(
// CHECK-NEXT: _store_2{{[_0-9]*}}(
GPUKERN void fields(Hit *restrict hits, const Hit *restrict others) {
  VECTORIZE_OVER(i, N);
    Hit *hit = hits + i;
    hit->x += hit->y;
    hit->y = hit->x * 2 + others[i].last;
    hit->id += (int)hit->weight;
    hit->weight = hit->y;
    hit->time += hit->count++;
    if (hit->x > 50)
      hit->x = -hit->x;
  END_VECTORIZE;
}

// The pointers are the same, so a waiting store must be made before the other is used.
GPUKERN void aliases(Hit *to, Hit *from) {
  VECTORIZE_OVER(i, N);
    to[i].x = from[i].y + 1;
    to[i].y = from[i].x + 2;
    from[i].x += 4;
    ((unsigned char *)&to[i].id)[0] = 3;
    to[i].id += 256;
    to[i].weight = ((unsigned char *)&to[i].id)[1];
    Hit copy = to[i];
    copy.time = -copy.time;
    from[i] = copy;
    to[i].count += from[i].time;
  END_VECTORIZE;
}

// Nothing past the last triple may be read, nor the entry after the table's last.
GPUKERN void triples(float *xyz, const double *table, int last, double *out) {
  VECTORIZE_OVER(i, N);
    const float x = xyz[3 * i], y = xyz[3 * i + 1], z = xyz[3 * i + 2];
    xyz[3 * i] = z;
    xyz[3 * i + 1] = x;
    xyz[3 * i + 2] = y;
    const int k = (int)x % last, end = k + 1;
    out[i] = table[k] - 2 * table[k + 1] + table[end];
    if (end < last)
      out[i] += table[end + 1];
  END_VECTORIZE;
}

// A pointer that an earlier map has copied is no longer the only way to its target.
GPUKERN void copied(Hit *restrict hits, double *out) {
  Hit *same = 0;
  VECTORIZE_OVER(j, N);
    if (j == 0)
      same = hits;
  END_VECTORIZE;
  VECTORIZE_OVER(i, N);
    hits[i].last = i + 100;
    out[i] += same[i].last;
  END_VECTORIZE;
}

static void *before_a_gap(size_t bytes) {
  char *pages = mmap(0, 2 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + (1 << 16), 1 << 16, PROT_NONE);
  return pages + (1 << 16) - bytes;
}

int main(void) {
  Hit *hits = before_a_gap(N * sizeof *hits), *others = before_a_gap(N * sizeof *hits);
  float *xyz = before_a_gap(3 * N * sizeof *xyz);
  double *table = before_a_gap(8 * sizeof *table), out[N];
  for (int i = 0; i < N; i++)
    hits[i] = others[N - 1 - i] = (Hit){i, 2 - i % 5, 3 * i, i % 7, 0.5 * i, -i, i + 1, i};
  for (int k = 0; k < 3 * N; k++)
    xyz[k] = table[k % 8] = k * k % 19;
  fields(hits, others);
  aliases(hits, hits);
  triples(xyz, table, 7, out);
  copied(hits, out);
  for (int i = 0; i < N; i++) {
    const Hit h = hits[i];
    printf("%g %g %d %g %g %ld %g %d; %g %g %g %g\n", h.x, h.y, h.id, h.weight, h.time, h.count,
           h.last, h.kind, xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2], out[i]);
  }
}
