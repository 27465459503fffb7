// RUN: %check-targets %s --in-order=11 -- -w

// Reductions and last values that cannot be given copies still get their sequential results.
#include "Inputs/results.h"
#include <algorithm>
#include <string.h>

constexpr int N = 40;
static int x[N], y[N];

GPUKERN void columns(int width, int *sums, int *scratch) {
  VECTORIZE_OVER(i, N / 4);
    for (int k = 0; k < width; k++)
      sums[k] += x[4 * i + k];
  END_VECTORIZE;
  VECTORIZE_OVER(i, N);
    for (int k = 0; k < width; k++)
      if (x[i] > 90 * k)
        sums[k]++;
  END_VECTORIZE;
  VECTORIZE_OVER(i, N);
    scratch[0] = x[i];
    scratch[1] = -i;
    y[i] = scratch[x[i] & 1];
  END_VECTORIZE;
}

struct Observer {
  virtual void see(int value) = 0;
};
struct Total : Observer {
  void see(int value) override { sum += value; }
  long sum = 0;
};
struct Peak : Observer {
  void see(int value) override { most = value > most ? value : most; }
  long most = 0;
};

static void show(Observer &observer) {
  VECTORIZE_OVER(i, N);
    observer.see(x[i]);
  END_VECTORIZE;
}

int main() {
  for (int i = 0; i < N; i++)
    x[i] = i * 37 % 41 * 9;
  int sums[4] = {}, scratch[2];
  columns(4, sums, scratch);
  PRINT_INTEGERS(sums, 4);
  PRINT_INTEGERS(y, N);

  int truncated = 0;
  VECTORIZE_OVER(i, N);
    truncated += x[i] / 8.0 - 20;
  END_VECTORIZE;
  unsigned char wrapped = 0;
  VECTORIZE_OVER(i, N);
    if (x[i] > wrapped)
      wrapped = x[i];
  END_VECTORIZE;
  struct { unsigned found : 1, count : 5; } flags = {};
  VECTORIZE_OVER(i, N);
    if (x[i] == 9)
      flags.found = 1;
    flags.count++;
  END_VECTORIZE;
  printf("%d %d %d %d\n", truncated, wrapped, flags.found, flags.count);

  // Each iteration decides where to stop, or which variable to take.
  char word[8] = "none";
  VECTORIZE_OVER(i, N);
    strcpy(word, i < N - 1 ? "earlier" : "last");
  END_VECTORIZE;
  int filled[4] = {};
  VECTORIZE_OVER(i, N);
    std::fill_n(filled, x[i] % 5, i);
  END_VECTORIZE;
  PRINT_INTEGERS(filled, 4);
  struct Count { int value; } even = {}, odd = {};
  VECTORIZE_OVER(i, N);
    Count *counts[] = {&even, &odd};
    counts[x[i] & 1]->value++;
  END_VECTORIZE;
  printf("%s %d %d\n", word, even.value, odd.value);

  Total total;
  Peak peak;
  show(total);
  show(peak);
  printf("%ld %ld\n", total.sum, peak.most);

  // One variable by two names.
  int held = 0;
  auto hold = [&](int value) { held = value; };
  VECTORIZE_OVER(i, N);
    hold(x[i]);
    y[i] = held;
  END_VECTORIZE;
  PRINT_INTEGERS(y, N);
}
