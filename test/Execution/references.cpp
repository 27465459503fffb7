// RUN: %check-targets %s

// References to outer, local and temporary objects, and C++'s expressions that are lvalues.
#include "Inputs/results.h"

constexpr int N = 21;
static int data[N][3];
static long out[N][8];

struct Pair { int first, second; };
struct Counter { int &count; const int &step; };

template <typename T> void exchange(T &a, T &b) {
  T held = static_cast<T &&>(a);
  a = b;
  b = held;
}

static int &at(int (&values)[3], long index) { return values[index % 3]; }
static const int &larger(const int &a, const int &b) { return a < b ? b : a; }
static void advance(int *&pointer) { ++pointer; }
static int category(int &) { return 1; }
static int category(int &&value) { return ++value; }
static void tick(Counter counter) { counter.count += counter.step; }
static Pair make_pair(int n) { return {n, -n}; }

static void accumulate(long &total, const int (&values)[3]) {
  __blockingoffload {
    for (int value : values)
      total += value;
  };
}

int main() {
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 3; k++)
      data[i][k] = i * (k + 1) % 10;
  int step = 4;
  const int &host_reference = step;

  VECTORIZE_OVER(i, N);
    int own[3] = {5, int(i), 7};
    auto &row = data[i];
    long *r = out[i];

    exchange(at(own, i), at(row, i + 1));
    exchange(own[0], own[2]);
    at(row, i) += 10;
    *r++ = larger(own[1], row[1]) + larger(3, own[0] + 1);

    int *local = own, *outer = row;
    advance(local);
    advance(outer);
    *r++ = *local * 100 + *outer;

    // The temporaries live as long as the references.
    const long &converted = own[0];
    Pair &&pair = make_pair(i);
    own[0]++;
    pair.first *= 2;
    *r++ = converted + pair.first + pair.second;
    *r++ = category(own[0]) + 10 * category(own[0] + 1);

    (i % 2 ? own[0] : own[1]) += 100;
    int &either = i % 3 ? own[2] : row[2];
    ++++either;
    (own[1] += 2) *= 3;
    *r++ = either;

    tick({own[0], host_reference});
    tick({row[0], own[1]});
    for (int &value : own)
      value -= 1;
    *r++ = own[0];
    *r++ = own[1];
    *r++ = own[2];
  END_VECTORIZE;

  long total = 1;
  accumulate(total, data[N - 1]);
  PRINT_TABLE(out);
  PRINT_TABLE(data);
  printf("%ld\n", total);
}
