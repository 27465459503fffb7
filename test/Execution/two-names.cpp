// A call runs in order if its map writes a shared object by one name and uses it by another.
// The names of each case stand for different objects, unless that case is the chosen one.
// RUN: %check-targets %s --targets cpu_openmp,opencl -- -DCASES=0
// RUN: %check-targets %s --some-in-order -- -DCASES=11
#include <cstdio>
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

GPUKERN void scaled(long *sum, const long *scale) {
  VECTORIZE_OVER(i, N);
    *sum += i + *scale % 7;
  END_VECTORIZE;
}

struct Counter {
  long n = 0;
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

static void cases() {
  long a = 1, b = 2;
  scaled(&a, &same_in(1, a, b));
  Counter first, second;
  first.count(same_in(2, first, second));
  show(a, first.n);

  long *pointer = &same_in(3, global, b);
  VECTORIZE_OVER(i, N);
    global++;
    y[i] = *pointer;
  END_VECTORIZE;
  show(global, b);

  long &next = same_in(4, a, b);
  VECTORIZE_OVER(i, N);
    y[i] = a;
    next = i;
  END_VECTORIZE;
  show(a, b);

  long &temporary = a, &read = same_in(5, a, b);
  VECTORIZE_OVER(i, N);
    temporary = 3 * i;
    y[i] = read;
  END_VECTORIZE;
  show(a, b);

  std::vector<long> v(chosen == 6 ? 4 : 5);
  VECTORIZE_OVER(i, N);
    v.back()++;
    y[i] = v[3];
  END_VECTORIZE;
  show(v.back(), v[3]);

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

  long table[4] = {};
  int j = 1, k = chosen == 8 ? 1 : 2;
  VECTORIZE_OVER(i, N);
    table[j] += 3;
    table[k] ^= i + 1;
  END_VECTORIZE;
  show(table[1], table[2]);
  VECTORIZE_OVER(i, N);
    if (i % 3)
      table[j] = i;
    else
      table[k] = -i;
  END_VECTORIZE;
  show(table[1], table[2]);

  both(&a, &same_in(9, a, b));
  show(a, b);
  unless_same(&a, &same_in(9, a, b));
  Weights *none = nullptr;
  weighted(&a, &none, -1000000000);
  show(a, b);

  long &into = same_in(10, a, b);
  auto add = [&](long value) { into += value; };
  VECTORIZE_OVER(i, N);
    add(i);
    y[i] = a;
  END_VECTORIZE;
  show(a, b);

  long &flipped = same_in(11, into, global);
  auto flip = [&](long value) { flipped ^= value; };
  VECTORIZE_OVER(i, N);
    add(i);
    flip(3 * i);
  END_VECTORIZE;
  show(into, flipped);
}

int main() {
  for (; chosen <= CASES; chosen++)
    cases();
}
