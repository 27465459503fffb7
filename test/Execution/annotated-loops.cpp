// The loop on the line of a `//vectorize_over` says what the map does, as it does to any compiler.
// RUN: %check-targets %s
#include <cstddef>
#include <cstdio>

enum { N = 41 };

extern "C" /*gpukern*/ void loops(int n, int step, long *a) {
  for (int i = 0; i < n - 1; ++i) { //vectorize_over i n
    a[i] += 1;
  } //end_vectorize
  for (int i = 3; i <= n - 2; i += step) { //vectorize_over i n
    a[i] += 10;
  } //end_vectorize
  for (int i = n - 1; i > 4; i -= 2) { //vectorize_over i n
    a[i] += 100;
  } //end_vectorize
  for (auto i = n / 2; i >= 0; i--) //vectorize_over i n
  {
    if (i % 2)
      continue;
    a[i] += 1000;
  } //end_vectorize
  for (std::size_t i = 0; i != std::size_t(n); i = i + 1) { const long big = i << 40; //vectorize_over i n
    a[i] += big;
  } //end_vectorize
  a[0] += 7; for (int i = 5; n - 30 > i; i++) { //vectorize_over i n
    a[i] += 10000;
  } //end_vectorize
  for (int i = 9; i < step; i += 4) { //vectorize_over i n
    a[i] = -1;
  } //end_vectorize
  for (int i = 0; i < n / 2.0; i++) { //vectorize_over i n
    a[i] += 20;
  } //end_vectorize
  for (int i = n - 1; i >= 0.5 * n; i += -step) { //vectorize_over i n
    a[i] += 200;
  } //end_vectorize
  for (int i = 1; i <= 0.5 * n; i++) { //vectorize_over i n
    a[i] += 2000;
  } //end_vectorize
  for (int i = -2; i < unsigned(n); i++) { //vectorize_over i n
    a[i + 2] = -2;
  } //end_vectorize
  int k;
  for (k = 50; k < n; k += step - 3) { //vectorize_over k n
    a[k] = -3;
  } //end_vectorize
  a[1] += k;
  for (k = 1; k < n; k += 7) { //vectorize_over k n
    a[k] += 100000;
  } //end_vectorize
  a[n - 1] += k;
}

int main() {
  long a[N] = {};
  loops(N, 3, a);
  for (long each : a)
    std::printf("%ld\n", each);
}
