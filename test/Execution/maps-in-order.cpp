// RUN: %check-targets %s --in-order=7 -- -w

// Reductions and last values that cannot be given copies still get their sequential results.
#include "Inputs/results.h"

constexpr int N = 40;
static int x[N], y[N];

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

  // Each iteration decides which variable to take.
  struct Count { int value; } even = {}, odd = {};
  VECTORIZE_OVER(i, N);
    Count *counts[] = {&even, &odd};
    counts[x[i] & 1]->value++;
  END_VECTORIZE;
  printf("%d %d\n", even.value, odd.value);

  // The maximum so far is used beside its place.
  int best = 1, at = 0;
  VECTORIZE_OVER(i, N);
    if (x[i] > best)
      at = best, best = x[i];
  END_VECTORIZE;
  printf("%d %d\n", best, at);
  best = 1;
  VECTORIZE_OVER(i, N);
    if (x[i] > best)
      best = x[i], at = i;
    y[i] = best;
  END_VECTORIZE;
  printf("%d %d\n", best, at);
  PRINT_INTEGERS(y, N);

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
