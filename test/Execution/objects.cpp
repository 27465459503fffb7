// RUN: %check-targets %s -- -std=c++20

// Objects are built and assigned in the order, and to the extent, that C++ says.
#include "Inputs/results.h"
#include <algorithm>
#include <new>
#include <optional>

enum { N = 40 };
static long out[N][8];

struct Pair { long first, second; };
struct Built {
  Built(long a, long b) : value(a * 100 + b) {}
  long value;
};
struct Heir : Built { using Built::Built; };
struct Padded {
  Padded() {}
  int number = 1;
  char letter = 2;
};
struct InPadding : Padded { char last = 7; };

static long bump(long &x) { return ++x; }
static long &slot(long *row, long &x) { return row[x++]; }
static long apply(long (*f)(long), long x) { return f(x); }

int main() {
  static const int steps[] = {1, 5, 9, 20};
  VECTORIZE_OVER(i, N);
    long x = i, column = 1;
    Pair pair{x, bump(x)};
    out[i][0] = pair.first * 100 + pair.second;
    slot(out[i], column) = column;
    out[i][2] = Heir{x, bump(x)}.value;

    InPadding whole;
    static_cast<Padded &>(whole) = Padded();
    out[i][3] = whole.last;

    out[i][4] = apply([](long y) { return y + 1; }, i);
    alignas(Built) char room[sizeof(Built)];
    out[i][5] = (new (room) Built(i, 3))->value;
    out[i][6] = std::lower_bound(steps, steps + 4, i) - steps;
    out[i][7] = (i % 3 ? std::optional<long>(i) : std::nullopt).value_or(-1);
  END_VECTORIZE;
  PRINT_TABLE(out);
}
