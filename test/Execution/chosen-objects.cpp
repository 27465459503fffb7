// RUN: %check-targets %or-cpu-only %s -- -Werror

// Iterations that choose among shared objects still reduce into them, and in parallel.
#include "Inputs/results.h"
#include <algorithm>
#include <tuple>
#include <vector>

constexpr int N = 1001;
static int x[N], y[N];
static long everything;

struct Tally {
  void add(int value) {
    ++count;
    most = std::max(most, value);
    if (value < least)
      least = value;
    last = value;
  }
  void print() const { printf("%d %d %d %d\n", count, most, least, last); }
  int count = 0, most = -999, least = 999, last = 0;
};

static void addTo(long *total, int value) {
  if (total)
    *total += value;
}

GPUKERN void bySign(int n, const int *values, long *sums, int *turned) {
  VECTORIZE_OVER(i, n);
    sums[values[i] > 0] += values[i];
    int kind = 2;
    if (values[i] % 3 == 0)
      kind = 3;
    sums[kind]++;
    // The fixed element here is not shared.
    turned[i + 1 < n ? i + 1 : 0] = values[i];
  END_VECTORIZE;
}

int main() {
  for (int i = 0; i < N; i++)
    x[i] = i * 37 % 401 - 200;
  long sums[4] = {};
  bySign(N, x, sums, y);
  PRINT_INTEGERS(sums, 4);
  PRINT_INTEGERS(y, 4);

  long odd = 0, even = 0;
  Tally above, below;
  VECTORIZE_OVER(i, N);
    long *total = &even;
    if (x[i] & 1)
      total = &odd;
    *total += x[i];
    Tally &side = x[i] > 0 ? above : below;
    side.add(x[i]);
    addTo(x[i] > 100 ? &everything : nullptr, x[i]);
    everything++;
  END_VECTORIZE;
  printf("%ld %ld %ld\n", odd, even, everything);
  above.print();
  below.print();

  // What no iteration chooses need not exist.
  std::vector<long> present(1), *absent = nullptr;
  VECTORIZE_OVER(i, N);
    std::vector<long> *into = x[i] > 999 ? absent : &present;
    (*into)[0] += x[i];
  END_VECTORIZE;
  printf("%ld\n", present[0]);

  // One place in the code is several objects in turn.
  std::vector<std::vector<long>> table(2, std::vector<long>(2));
  int low = 999, high = -999;
  VECTORIZE_OVER(i, N);
    for (int row = 0; row < 2; row++)
      for (int column = 0; column < 2; column++)
        table[row][column] += x[i] * row + column;
    std::tie(low, high) = std::make_pair(std::min(low, x[i]), std::max(high, x[i]));
  END_VECTORIZE;
  printf("%ld %ld %d %d\n", table[0][1], table[1][1], low, high);
}
