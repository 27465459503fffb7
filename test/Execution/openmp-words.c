// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --gcc
// RUN: offloadcc --emit-source=cpu_openmp -Rpass=offload %s -o %t.c 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning --implicit-check-not="is a reduction"

// Guarded code keeps its OpenMP directives and their clauses.
#include "Inputs/results.h"

GPUKERN void count(int n, long *totals) {
  long sum = 0, tickets = 0;
#ifdef XO_CONTEXT_CPU_OPENMP
#pragma omp parallel for reduction(+ : sum) schedule(static, 2) num_threads(n / 50)
#endif
  for (int k = 0; k < n; k++) {
    long ticket;
    sum += k;
#pragma omp atomic capture
    ticket = tickets++;
#pragma omp atomic
    totals[1] += ticket;
#pragma omp critical(first)
    {
#pragma omp critical(second)
      totals[2]++;
    }
  }
  totals[0] = sum;
}

// A directive answers for its own statement alone.
GPUKERN void tally(int n, long *odd, long *all) {
  VECTORIZE_OVER(i, n);
    // CHECK: 'odd' is a reduction
    // CHECK: 'odd[1]' is a reduction
    odd[i % 2 > 0]++;
#pragma omp atomic
    all[i % 3 > 0]++;
  END_VECTORIZE;
}

int main(void) {
  long odd[2] = {0}, all[2] = {0};
  tally(5000, odd, all);
  PRINT_INTEGERS(odd, 2);
  PRINT_INTEGERS(all, 2);
  long totals[3] = {0};
  count(100, totals);
  PRINT_INTEGERS(totals, 3);
}
