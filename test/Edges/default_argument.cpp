// RUN: %check-targets %s
// The only mention of `twice` is a default argument.
#include <cstdio>
#include <liboffload>
double twice(double t) { return 2 * t; }
double apply(double t, double (*f)(double) = twice) { return f(t); }
int main() {
  double out[4];
  VECTORIZE_OVER(i, 4);
    out[i] = apply(i);
  END_VECTORIZE;
  std::printf("%g\n", out[3]);
}
