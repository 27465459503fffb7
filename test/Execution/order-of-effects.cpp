// RUN: %check-targets %s

// Effects happen, and in the order that C++17 gives them.
#include "Inputs/results.h"

enum { N = 20 };
static long out[N][6];

struct Sum {
  long value = 0;
  void operator+=(long amount) { value += amount; }
  static long one() { return 1; }
  enum { Two = 2 };
};
struct Bits { unsigned low : 3, high : 9; };

static long next(long &counter) { return ++counter; }
static Sum &visit(Sum &sum, long &counter) { return counter *= 2, sum; }

int main(int count, char **) {
  static const long offset = count + 40;
  VECTORIZE_OVER(i, N);
    long counter = i;
    long list[3] = {counter, list[0] + 1, next(counter)};
    out[i][0] = list[1] * 100 + list[2];

    Sum sum;
    visit(sum, counter) += next(counter);
    out[i][1] = sum.value;
    out[i][2] = visit(sum, counter).one();
    out[i][2] += visit(sum, counter).Two;
    out[i][3] = counter;

    Bits bits{1, 2};
    auto &[low, high] = bits;
    high = i;
    out[i][4] = bits.high * 10 + low;
    out[i][5] = offset;
  END_VECTORIZE;
  PRINT_TABLE(out);
}
