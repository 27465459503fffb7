// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --gcc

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

int main(void) {
  long totals[3] = {0};
  count(100, totals);
  PRINT_INTEGERS(totals, 3);
}
