// A map that writes a shared object by one name and uses it by another gives an error at run time.
// With no argument, the names of each case stand for different objects.

// RUN: %check-targets %s
// RUN: offloadcc++ -O2 %s -o %t
// DEFINE: %{cases} = sh -c 'for k in 1 2 3 4 5 6 7 8 9; do "$0" $k >/dev/null; echo "status $?"; done' %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp %{cases} 2>&1 | FileCheck %s
// RUN: env OFFLOADCC_TARGET=opencl %{cases} 2>&1 | FileCheck %s
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <numeric>
#include <vector>

constexpr int N = 100;
static long y[N], global;
static int chosen;

template <typename T> static T &same_in(int number, T &same, T &other) {
  return chosen == number ? same : other;
}

static void show(long a, long b) { std::printf("%ld %ld %ld\n", a, b, std::accumulate(y, y + N, 0L)); }

// CHECK: error: {{.*}} 'sum' carries a value {{.*}} reaches it by another way
// CHECK-NEXT: status 1
GPUKERN void scaled(long *sum, const long *scale) {
  VECTORIZE_OVER(i, N);
    *sum += i * *scale;
  END_VECTORIZE;
}

struct Counter {
  long n = 0;
  // CHECK-NEXT: error: {{.*}} 'n' carries a value
  // CHECK-NEXT: status 1
  void count(Counter &other) {
    auto step = [this] { n++; };
    VECTORIZE_OVER(i, N);
      step();
      y[i] = other.n;
    END_VECTORIZE;
  }
};

// The callers of these give one object for two results, or a pointer that is never followed.
GPUKERN void unless_same(long *sum, const long *scale) {
  VECTORIZE_OVER(i, N);
    *sum += scale == sum ? i : *scale;
  END_VECTORIZE;
}
GPUKERN void both(long *sum, long *last) {
  VECTORIZE_OVER(i, N);
    *sum += i;
    *last = i;
  END_VECTORIZE;
}
struct Weights {
  long *values;
};
GPUKERN void weighted(long *sum, Weights **table, int k) {
  VECTORIZE_OVER(i, N);
    *sum += k < 0 ? i : table[k]->values[0];
  END_VECTORIZE;
}

int main(int argc, char **argv) {
  chosen = argc > 1 ? std::atoi(argv[1]) : 0;
  long a = 1, b = 2;
  scaled(&a, &same_in(1, a, b));
  Counter first, second;
  first.count(same_in(2, first, second));
  show(a, first.n);

  // CHECK-NEXT: error: {{.*}} 'global' carries a value
  // CHECK-NEXT: status 1
  long *pointer = &same_in(3, global, b);
  VECTORIZE_OVER(i, N);
    global++;
    y[i] = *pointer;
  END_VECTORIZE;
  show(global, b);

  // CHECK-NEXT: error: {{.*}} 'next' cannot be private to each iteration
  // CHECK-NEXT: status 1
  long &next = same_in(4, a, b);
  VECTORIZE_OVER(i, N);
    y[i] = a;
    next = i;
  END_VECTORIZE;
  show(a, b);

  // CHECK-NEXT: error: {{.*}} cannot be private to each iteration
  // CHECK-NEXT: status 1
  long &temporary = a, &read = same_in(5, a, b);
  VECTORIZE_OVER(i, N);
    temporary = 3 * i;
    y[i] = read;
  END_VECTORIZE;
  show(a, b);

  // CHECK-NEXT: error: {{.*}} 'v[-1]' carries a value
  // CHECK-NEXT: status 1
  std::vector<long> v(chosen == 6 ? 4 : 5);
  VECTORIZE_OVER(i, N);
    v.back()++;
    y[i] = v[3];
  END_VECTORIZE;
  show(v.back(), v[3]);

  // CHECK-NEXT: error: {{.*}} cannot be private to each iteration
  // CHECK-NEXT: status 1
  struct {
    long *p, *q;
  } pair = {&a, &same_in(7, a, b)};
  VECTORIZE_OVER(i, N);
    if (i % 10 == 9)
      *pair.p = i;
    if (i % 10 == 4)
      *pair.q = -i;
  END_VECTORIZE;
  show(a, b);

  // CHECK-NEXT: error: {{.*}} carries a value
  // CHECK-NEXT: status 1
  long table[4] = {};
  int j = 1, k = chosen == 8 ? 1 : 2;
  VECTORIZE_OVER(i, N);
    table[j] += 3;
    table[k] ^= i + 1;
  END_VECTORIZE;
  show(table[1], table[2]);

  // CHECK-NEXT: status 0
  long dummy = 0;
  both(&dummy, &dummy);
  unless_same(&a, &a);
  Weights *none = nullptr;
  weighted(&a, &none, -1000000000);
  show(a, b);
}
