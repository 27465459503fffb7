// Each of a hundred fields keeps its own space and shape: in a variable, behind a pointer, in an
// array, inside another wide struct, and along chains of assignments in both directions.
// RUN: %check-targets %s
// RUN: offloadcc --emit-source=cpu_openmp -march=x86-64-v3 %s | FileCheck %s
#include <liboffload>
#include <stdio.h>

#define TEN(F, A) F(A##0) F(A##1) F(A##2) F(A##3) F(A##4) F(A##5) F(A##6) F(A##7) F(A##8) F(A##9)
#define FIFTY(F, A) TEN(F, A##0) TEN(F, A##1) TEN(F, A##2) TEN(F, A##3) TEN(F, A##4)
#define POINTER(N) const int *N;
#define NUMBER(N) int N;

struct Wide {
  FIFTY(POINTER, p)
  FIFTY(POINTER, q)
};
struct Outer {
  FIFTY(NUMBER, m)
  struct Wide inner;
  FIFTY(NUMBER, n)
};

static void fill(struct Wide *w, const int *p, const int *q) {
#define SET_P(N) w->N = p;
#define SET_Q(N) w->N = q;
  FIFTY(SET_P, p)
  FIFTY(SET_Q, q)
}

static int total(const struct Wide *w) {
#define ADD(N) +*w->N
  return FIFTY(ADD, p) + 3 * (FIFTY(ADD, q));
}

// A copy knows at once that its field follows the index.
// CHECK-LABEL: void copied_iteration_x
// CHECK-NOT: _first
// CHECK: offloadcc_store(y + next
GPUKERN void copied(int64_t n, double *y) {
  VECTORIZE_OVER(i, n);
    struct Longs {
#define LONG(N) int64_t N;
      FIFTY(LONG, m) FIFTY(LONG, n)
    } first;
    first.m01 = 0;
    first.m02 = i;
    struct Longs copy = first;
    int64_t next = copy.m02 + 1;
    y[next] = 2;
  END_VECTORIZE;
}

int main(void) {
  int x[20], y[20], shared = 1000;
  for (int i = 0; i < 20; i++)
    x[i] = i * i;
  VECTORIZE_OVER(i, 20);
    int own = 7 * i;
    struct Wide one, two[2];
    struct Outer outer = {0};
    fill(&one, &own, &x[i]);
    fill(&two[0], &shared, &own);
    two[1] = two[0];
    two[1].p07 = &x[i];
    fill(&outer.inner, &shared, &shared);
    outer.m03 = i;
    outer.inner.q00 = &own;
    outer.inner.q01 = outer.inner.q00;
    outer.inner.q02 = outer.inner.q01;
    for (int k = 0; k < i % 4; k++) {
      outer.inner.p00 = outer.inner.p01;
      outer.inner.p01 = outer.inner.p02;
      outer.inner.p02 = &own;
      outer.n01 = outer.n02;
      outer.n02 = outer.m03;
    }
    y[i] = total(&one) + 5 * total(&two[i % 2]) + 11 * total(&outer.inner) + outer.n01;
  END_VECTORIZE;
  for (int i = 0; i < 20; i++)
    printf("%d\n", y[i]);
}
