// RUN: %check-targets %s -- -std=c++17
// RUN: offloadcc -std=c++17 -march=x86-64-v3 --emit-source=cpu_openmp %s | FileCheck %s

// References that the standard library chooses among, and an optional, dissolve into values.
#include "../Execution/Inputs/results.h"
#include <algorithm>
#include <array>
#include <optional>

constexpr int N = 131;
static int x[N], y[N], chosen[N], changed[N];

static std::optional<int> half(int n) {
  if (n % 2 != 0)
    return std::nullopt;
  return n / 2;
}

// CHECK-LABEL: choose_iteration_x{{[0-9]+}}(
// CHECK-NOT: {{scattered|indexed|strided}}
// CHECK: {{^}}}
GPUKERN void choose(const int *a, const int *b, int *out) {
  VECTORIZE_OVER(i, N);
    int low = a[i], high = b[i];
    if (high < low)
      std::swap(low, high);
    std::array<int, 3> three = {a[i] % 7, b[i] % 5, 3};
    (low % 2 ? low : three[1]) += 2;
    out[i] = std::clamp(a[i] - b[i], -9, high) + 3 * std::max({low, 20, high - 30}) +
             5 * *std::max_element(three.begin(), three.end()) + 7 * std::min(a[i], b[i]) +
             half(high).value_or(-1);
  END_VECTORIZE;
}

int main() {
  for (int i = 0; i < N; i++)
    x[i] = i * i % 67, y[i] = i * 13 % 59;
  choose(x, y, chosen);
  PRINT_INTEGERS(chosen, N);

  // A choice is made once, whatever then becomes of what decided it.
  VECTORIZE_OVER(i, N);
    int a = x[i], b = y[i];
    const int &least = std::min(a, b);
    int *some = a % 3 ? &a : b % 2 ? &b : nullptr;
    a += 100;
    b = -b;
    for (int k = 0; k < a % 4 && some; k++)
      *some += least, some = some == &a ? &b : &a;
    changed[i] = least + 2 * a + 3 * b;
  END_VECTORIZE;
  PRINT_INTEGERS(changed, N);
}
