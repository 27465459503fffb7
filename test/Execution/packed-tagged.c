// RUN: %check-targets %s

// Members of a packed struct, behind a pointer that is local or outer.
#include <liboffload>
#include <stdio.h>

typedef struct { int a; double b; } Inner;
typedef struct __attribute__((packed)) { char c; int x; short v[3]; long *p; Inner in; } Packed;

int main(void) {
  Packed all[4] = {0};
  long five = 5, out[4];
  VECTORIZE_OVER(i, 4);
    OFFLOADCC_INDEPENDENT;
    Packed own = {0};
    Packed *either = i % 2 ? &own : all + i;
    either->x = 4 + i;
    either->v[i % 3] += either->x;
    either->p = &five;
    either->in = (Inner){1, 2};
    either->in.b *= *either->p;
    out[i] = either->v[i % 3] + either->in.b;
  END_VECTORIZE;
  for (int i = 0; i < 4; i++)
    printf("%ld %d %g\n", out[i], all[i].x, all[i].in.b);
}
