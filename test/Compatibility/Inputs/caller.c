/* The same kernel as scale.c, with a call into callee.c. */
double scaled(const double *x);

void scale(long n, double *x) {
  __blockingoffload {
    for (long i = 0; i < n; i++)
      x[i] = scaled(&x[i]);
  }
}
