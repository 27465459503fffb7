// What the host must not read on the device's behalf.
// RUN: %check-targets %s --targets opencl,cuda
#include <liboffload>
#include <stdio.h>

typedef struct {
  char *to;
  const char *from;
  const double *values;
} Copier;

GPUKERN void redirect(Copier *copier, double *out) {
  for (int k = 0; k < 8; k++)
    copier->to[k] = copier->from[k];
  *out = copier->values[0];
}

typedef struct {
  long key;
} Item;

GPUKERN void first(int count, const Item *items, double *out) { *out = count > 0 ? items->key : 1.5; }

int main(void) {
  static const double numbers[] = {1, 2};
  const double *second = numbers + 1;
  struct {
    Item items[2];
    double out;
  } pool = {0};
  Copier copier = {(char *)&copier.values, (const char *)&second, numbers};
  redirect(&copier, &pool.out);
  printf("%g\n", pool.out);
  first(0, pool.items + 2, &pool.out);
  printf("%g\n", pool.out);
}
