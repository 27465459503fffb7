// Each of the first four maps depends on itself through a pointer that is easy to overlook.
// RUN: %check-targets %s --targets cpu_openmp --in-order 4
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <liboffload>

constexpr int n = 50000;
int *const fixed = new int[n + 1]();

static int behindConstant(int i) try { return fixed[i]; } catch (...) { return 0; }

struct Holder {
  int *cells;
};
static void behindVoid(const void *bytes, int i) {
  try {
    Holder holder;
    std::memcpy(&holder, bytes, sizeof holder);
    holder.cells[i + 1] = holder.cells[i] + 1;
  } catch (...) {
  }
}

static void behindEnd(const char *text, int i) {
  try {
    char *end;
    std::strtol(text, &end, 10);
    end[i + 1] = end[i] + 1;
  } catch (...) {
  }
}

union Either {
  int *plain;
  unsigned *other;
};

int *const live = static_cast<int *>(std::calloc(1, sizeof(int)));
static int first() {
  static const int value = *live;
  return value;
}

// Its instances share the statement that continues.
template <class T> T skipping() {
  T out[8] = {};
  VECTORIZE_OVER(i, 8);
    for (int k = 0; k < 4; k++) {
      try {
        if (k == 2)
          throw 1;
      } catch (int) {
        continue;
      }
      out[i] += 1;
    }
  END_VECTORIZE;
  return out[7];
}

int main() {
  static int a[n + 1], b[n + 1];
  static char text[n + 1] = "x";
  Holder holder{a};
  int *cells = b, seen = 0;
  VECTORIZE_OVER(i, n);
    fixed[i + 1] = behindConstant(i) + 1;
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    behindVoid(&holder, i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    behindEnd(text, i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    Either *either = new Either;
    either->plain = cells;
    either->other[i + 1] = either->other[i] + 1;
    delete either;
  END_VECTORIZE;
  __blockingoffload {
    *live = 7;
    seen = first();
  }
  std::printf("%d %d %d %d %d\n", fixed[n], a[n], text[n], b[n], seen);
  std::printf("%d %ld\n", skipping<int>(), skipping<long>());
}
