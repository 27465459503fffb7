// Every target fuses just what Clang fuses, so all print the sequential program's bits.
// RUN: %check-targets --gcc %s
// RUN: %check-targets %s -- -ffp-contract=off
// RUN: %check-targets --targets cpu_serial,cpu_openmp %s -- -ffp-model=strict
#include <algorithm>
#include <cstdio>
#include <liboffload>

template <class T> T product(T a, T b) { return a * b; }
template <class T> T twice(T a, int &calls) { return ++calls, a + a; }

template <class T> T unfused(T a, T b, T c) {
#pragma STDC FP_CONTRACT OFF
  return a * b + c;
}
template <class T> T fused(T a, T b, T c) {
#pragma clang fp contract(on)
  return a * b + c;
}

enum { Forms = 18, N = 70 };

template <class T> void forms(T a, T b, T c, T *out) {
  int calls = 0;
  const T kept = a * b;
  T sum = -c, rest = c;
  sum += a * b;
  rest -= a * b;
  out[0] = a * b - c;
  out[1] = c - a * b;
  out[2] = -(a * b) + c;
  out[3] = -c - -(a * b);
  out[4] = a * b - b * a;
  out[5] = kept - c;
  out[6] = product(a, b) - c;
  out[7] = sum;
  out[8] = rest;
  out[9] = T(a * b) - c;
  out[10] = a * b - std::max(c, T(-1));
  out[11] = a * b - (calls++, c);
  sum = -2 * c;
  out[12] = sum += a * twice(b, calls);
  out[13] = unfused(a, b, -c);
  out[14] = fused(a, b, -c);
  out[15] = T(0.1) * T(0.3) - c;
  out[16] = (a > 0 ? a * b : b) - c;
  out[17] = a * a * b - a * c;
}

template <class T> void run() {
  static T a[N], b[N], c[N], out[N][Forms];
  for (int i = 0; i < N; i++)
    a[i] = T(0.1) * (i + 1), b[i] = T(1) / (i + 3), c[i] = product(a[i], b[i]);
  VECTORIZE_OVER(i, N);
    forms(a[i], b[i], c[i], out[i]);
  END_VECTORIZE;
  for (int i = 0; i < N; i += 3)
    for (int k = 0; k < Forms; k++)
      std::printf("%d %d %a\n", i, k, double(out[i][k]));
}

int main() {
  run<float>();
  run<double>();
}
