// Objects are destroyed in the right order on every way out of a scope.
// RUN: %check-targets %s
#include "Inputs/trace.h"

static int early(Trace &t, int i) {
  Noisy a(t, 1);
  if (i % 3 == 0)
    return t.length;
  Noisy b(t, 2);
  for (Noisy c(t, 3);;) {
    Noisy d(t, 4);
    if (i-- % 2)
      return t.length + d.id;
  }
}

struct Pair {
  Pair(Trace &t, int i) : first(t, 1), rest{{t, 2}, {t, 3}}, i(i) {}
  ~Pair() {
    Noisy own(first.trace, 4);
    if (i % 2)
      return;
    first.trace.add('x');
  }
  Noisy first, rest[2];
  int i;
};
struct Triple : Pair, Noisy {
  Triple(Trace &t, int i) : Pair(t, i), Noisy(t, 5), last(t, 6) {}
  explicit Triple(Trace &t) : Triple(t, 0) { t.add('d'); }
  Noisy last;
};

int main() {
  run(CASE { t.add('r', early(t, i) % 10); },
      CASE {
        for (int k = 0; k < 4; ++k) {
          Noisy a(t, k);
          if (k == i % 3)
            continue;
          Noisy b(t, 7);
          if (k > i % 4)
            break;
        }
      },
      CASE {
        switch (Noisy a(t, i % 4); a.id) {
        case 0: {
          Noisy b(t, 5);
          break;
        }
        case 1: {
          Noisy b(t, 6);
        }
          [[fallthrough]];
        default:
          Noisy c(t, 7);
          if (i > 5)
            break;
          t.add('x');
        }
      });
  run(CASE {
        if (Noisy a{t, i % 4})
          Noisy(t, 5);
        else
          t.add('e');
        int k = 1;
        while (Noisy b{t, k})
          k += i % 2 + 1 + (k > 4) * (i % 2);
        for (k = 1; Noisy c{t, k}; k += c.id > 3 ? 1 : 2)
          if (k == i)
            continue;
          else
            t.add('b');
        do {
          Noisy d(t, 8);
          if (i % 2)
            continue;
          t.add('o');
        } while (Noisy(t, 2));
      },
      CASE { Triple a(t, i); }, CASE { Triple a(t); });
  run(CASE {
        Noisy a(t, 1);
      again:
        Noisy b(t, 2);
        {
          Noisy c(t, 3);
          if (i % 4 == 1)
            goto inside;
          if (i++ % 3 == 0)
            goto again;
          if (i % 2)
            goto done;
        inside:
          t.add('i');
        }
        t.add('x');
      done:;
      },
      CASE {
        Noisy grid[2][2] = {{{t, 1}, {t, 2}}, {{t, 3}, {t, 4}}};
        auto [row, other] = grid;
        auto closure = [kept = other[0], &t] { t.add('k', kept.id); };
        auto copy = closure;
        copy();
      });

  Trace outer[3];
  __blockingoffload {
    Noisy whole(outer[2], 1);
    VECTORIZE_OVER(i, 2);
      Noisy a(outer[i], 2);
      if (i == 0)
        continue;
      Noisy b(outer[i], 3);
    END_VECTORIZE;
    outer[2].add('x');
  }
  for (Trace &trace : outer)
    std::puts(trace.text);
}
