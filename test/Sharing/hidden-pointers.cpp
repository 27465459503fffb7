// Each of the first 14 maps depends on itself through a pointer that is easy to overlook.
// RUN: %check-targets %s --targets cpu_openmp --in-order 14 -- -std=c++20
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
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

static int pointed[n + 1], referred[n + 1], listed[n + 1], counted[n + 1];
constexpr int *pointer = pointed;
int (&reference)[n + 1] = referred;
static int *const list[] = {listed};
static void behindConstexpr(int i) try { pointer[i + 1] = pointer[i] + 1; } catch (...) {}
static void behindReference(int i) try { reference[i + 1] = reference[i] + 1; } catch (...) {}
static void behindList(int *const *rows, int i) try { rows[0][i + 1] = rows[0][i] + 1; } catch (...) {}
static void behindBits(std::uintptr_t bits, int i) {
  try {
    std::bit_cast<int *>(bits)[i + 1] = std::bit_cast<int *>(bits)[i] + 1;
  } catch (...) {
  }
}

struct Bytes {
  alignas(int *) char all[sizeof(int *)];
};
static void behindBytes(Bytes bytes, int i) {
  try {
    int *cells;
    std::memcpy(&cells, bytes.all, sizeof cells);
    cells[i + 1] = cells[i] + 1;
  } catch (...) {
  }
}
static void behindUnion(const int *cells, int i) {
  try {
    union { const int *given; int *taken; } both{cells};
    both.taken[i + 1] = both.taken[i] + 1;
  } catch (...) {
  }
}
struct Counter {
  mutable int count;
};
static int behindBinding(const Counter &counter) try { auto &[count] = counter; return count++; } catch (...) { return 0; }

static int named[n + 1];
template <Holder given> void behindArgument(int i) try { given.cells[i + 1] = given.cells[i] + 1; } catch (...) {}

static int notes;
static int behindSize() try { return sizeof(char[++notes]); } catch (...) { return 0; }
struct Failure : std::exception {
  virtual void note() const {}
};
struct Noted : Failure {
  void note() const override { notes++; }
};
static void behindException() {
  try {
    throw Noted();
  } catch (const Failure &failure) {
    failure.note();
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
  VECTORIZE_OVER(i, n);
    behindConstexpr(i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    behindReference(i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    behindList(list, i);
  END_VECTORIZE;
  const auto bits = reinterpret_cast<std::uintptr_t>(counted);
  VECTORIZE_OVER(i, n);
    behindBits(bits, i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, 1000);
    behindException();
  END_VECTORIZE;
  static int packed[n + 1], punned[n + 1], tickets[n];
  Bytes bytes = std::bit_cast<Bytes>(&packed[0]);
  Counter counter{};
  VECTORIZE_OVER(i, n);
    behindBytes(bytes, i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    behindUnion(punned, i);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    tickets[i] = behindBinding(counter);
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    tickets[i] += behindSize();
  END_VECTORIZE;
  VECTORIZE_OVER(i, n);
    behindArgument<Holder{named}>(i);
  END_VECTORIZE;
  std::printf("%d %d %d %d\n", named[n], packed[n], punned[n], tickets[n - 1]);
  std::printf("%d %d %d %d %d\n", pointed[n], referred[n], listed[n], counted[n], notes);
  __blockingoffload {
    *live = 7;
    seen = first();
  }
  std::printf("%d %d %d %d %d\n", fixed[n], a[n], text[n], b[n], seen);
  std::printf("%d %ld\n", skipping<int>(), skipping<long>());
}
