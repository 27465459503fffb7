// RUN: %check-targets %s --large --targets opencl -- -Wno-deprecated-declarations
#include <algorithm>
#include <cstdio>
#include <liboffload>

int main() {
  int rows[4][40];
  for (int k = 0; k < 160; k++)
    rows[k / 40][k % 40] = k * 37 % 101;
  VECTORIZE_OVER(i, 4);
    std::stable_sort(rows[i], rows[i] + 40, [](int a, int b) { return a % 5 < b % 5; });
  END_VECTORIZE;
  for (auto &row : rows)
    for (int value : row)
      std::printf("%d\n", value);
}
