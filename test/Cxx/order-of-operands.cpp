// C++17 orders the operands of assignments, subscripts, shifts, braces and member calls.
// RUN: %check-targets %s
#include "Inputs/trace.h"

struct Two {
  int first, second;
  int plus(int n) const { return first + n; }
};
static int step(int &n) { return n++; }
static int advance(int *&p) { return ++p != nullptr; }
static Two &next(Two *all, int &n) { return all[n++]; }

static int outer[11][3], *slots[11];

int main() {
  run(CASE {
        Two two{step(i), i};
        t.add('b', two.second - two.first);
      },
      CASE {
        int n = i % 2, grid[2][2] = {{n, step(n)}, {n++, n}};
        t.add('g', grid[0][0] + grid[0][1] + grid[1][0] + grid[1][1]);
      },
      CASE {
        int n = 1;
        t.add('<', step(n) << n);
      },
      CASE {
        int row[3] = {1, 2, 3}, *p = row;
        t.add('[', p[advance(p)]);
        *p = advance(p);
        t.add('=', row[1] + row[2] * 4);
        int n = 0, *rows[2] = {row, row + 2};
        t.add(']', step(n)[rows[n]]);
        int none = __imag__ step(n);
        t.add('i', none + n);
      },
      CASE {
        slots[i] = outer[i];
        *slots[i] = advance(slots[i]);
        t.add('o', outer[i][0] + 2 * outer[i][1]);
      },
      CASE {
        Two all[3] = {{1, 2}, {3, 4}, {5, 6}};
        int n = 0;
        t.add('.', next(all, n).plus(n));
        all[n] = next(all, n);
        t.add('s', all[2].first);
      });
}
