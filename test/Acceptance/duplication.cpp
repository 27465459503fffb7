// RUN: %check-targets %s --gcc --nvcc

// One ordinary function, reached with every mix of outer and local arguments.
#include <cstdio>

static int bump(int &counter, const int &step) { return counter += step; }
static int twice(int &counter, const int &step) { return bump(counter, step), bump(counter, step); }
static int *larger(int *a, int *b) { return *a > *b ? a : b; }

int table[4] = {3, 9, 4, 1};

int main() {
  int outer = 2, scale = 10, result = twice(outer, table[0]);
  __blockingoffload(scale) {
    int local = 5, other = 1;
    twice(local, outer);
    twice(outer, local);
    twice(local, other);
    twice(table[3], outer);
    *larger(&table[0], &table[1]) += scale;
    *larger(&local, &other) += scale;
    scale = 0; // a capture is a copy
    result += local;
  };
  std::printf("%d %d %d %d %d\n", outer, scale, result, table[1], table[3]);
}
