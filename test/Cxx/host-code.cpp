// What only the host compiles, in C++.
// RUN: %check-targets %s --targets cpu_serial,cpu_openmp --in-order 4
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iomanip>
#include <liboffload>
#include <sstream>
#include <stdexcept>
#include <string>

constexpr int N = 40;

static int checked(int x) {
  if (x % 3 == 0)
    throw std::domain_error("a multiple of three");
  return x;
}

static int orLength(int x) {
  try {
    return checked(x);
  } catch (const std::exception &error) {
    return std::string(error.what()).size();
  }
}

struct Tracked {
  explicit Tracked(int value) : value(value), self(this) {}
  Tracked(const Tracked &other) : value(other.value + 100), self(this) {}
  ~Tracked() {}
  int value;
  const Tracked *self;
};

struct Pair {
  float x;
  double y;
};

struct Guarded {
  explicit Guarded(int x) try : value(checked(x)) {
  } catch (...) {
  }
  Tracked twice(Tracked given, Pair pair) const try {
    return Tracked(value + checked(given.value) + (given.self == &given) + pair.x + pair.y);
  } catch (...) {
    return Tracked(-1);
  }
  int value;
};

struct Shape {
  virtual int sides(int) const = 0;
};
struct Careful : Shape {
  int sides(int x) const override { return orLength(x); }
};

struct Table {
  void fill() {
    int offset = 5, copied[2] = {1, 2};
    auto [one, two] = copied;
    [&] {
      VECTORIZE_OVER(i, N);
        OFFLOADCC_INDEPENDENT;
        int value;
        try {
          value = [this, i, copied] { return checked(i) + base + copied[1]; }();
        } catch (const std::domain_error &) {
          if (i > 0)
            continue;
          value = -1;
        }
        cells[i] = value + offset;
      END_VECTORIZE;
    }();
    std::printf("%d %d %d %d\n", cells[0], cells[1], cells[3], one + two);
  }
  int base = 1000, cells[N] = {};
};

static int next() {
  thread_local int count = 10;
  return ++count;
}

static int firstSeen(int x) {
  static const int first = x + 7;
  return first;
}

int extended() {
  static const std::string &text = std::string(3, 'x');
  return text.size();
}

template <int Scale> static int scaled(int x) {
  __blockingoffload { x = [](int y) { try { return Scale * checked(y); } catch (...) { return 0; } }(x); }
  return x;
}

static void lengths(int *out) {
  VECTORIZE_OVER(i, N);
    OFFLOADCC_INDEPENDENT;
    try {
      out[i] = std::stoi(i % 2 ? "x" : "12");
    } catch (const std::invalid_argument &) {
      out[i] = -1;
    }
  END_VECTORIZE;
}

int main() {
  int out[N], sum = 0;
  Careful careful;
  const Shape &shape = careful;
  std::function<int(int)> wrapped = [](int x) { return orLength(x + 1); };
  VECTORIZE_OVER(i, N);
    out[i] = orLength(i) + shape.sides(i) + wrapped(i);
    sum += out[i];
  END_VECTORIZE;
  std::printf("%d %d %d\n", out[0], out[1], sum);

  __blockingoffload {
    Tracked result = Guarded(2).twice(Tracked(4), {1, 2});
    std::printf("%d %d %d\n", result.value, result.self == &result,
                Guarded(1).twice(result, {}).value);
  }

  Table().fill();
  std::printf("%d %d\n", scaled<2>(5), scaled<3>(5));

  // The author's promise does not hide a sum from the compiler.
  sum = 0;
  VECTORIZE_OVER(i, N);
    OFFLOADCC_INDEPENDENT;
    try {
      sum += checked(i);
    } catch (...) {
    }
  END_VECTORIZE;
  std::printf("%d\n", sum);

  __blockingoffload {
    for (int round = 0;; ++round)
      try {
        if (round == 2)
          break;
        VECTORIZE_OVER(i, N);
          out[i] = checked(i + 1) + round;
        END_VECTORIZE;
      } catch (const std::exception &error) {
        std::printf("%s after %d\n", error.what(), out[1]);
      }
  }

  std::ostringstream log;
  __blockingoffload {
    std::istringstream numbers("3 4 x");
    int scale = 1;
    for (int each; numbers >> each;)
      scale *= each;
    VECTORIZE_OVER(i, N);
      OFFLOADCC_INDEPENDENT;
      std::ostringstream text;
      text << std::hex << i * scale << ' ' << 0.5;
      out[i] = text.str().size();
    END_VECTORIZE;
    VECTORIZE_OVER(i, 4);
      log << std::setw(3) << out[i] << std::endl;
    END_VECTORIZE;
  }
  std::printf("%s%d\n", log.str().c_str(), out[N - 1]);

  VECTORIZE_OVER(i, N);
    out[i] = next() + firstSeen(i);
  END_VECTORIZE;
  std::printf("%d %d %d\n", out[0], out[N - 1], next());

  __blockingoffload {
    int row[] = {3, 1, 2};
    std::qsort(row, 3, sizeof(int), [](const void *a, const void *b) {
      return *static_cast<const int *>(b) - *static_cast<const int *>(a);
    });
    lengths(out);
    static const int outer = checked(4);
    try {
      static const int inner = checked(outer + 1);
      row[1] = inner;
    } catch (...) {
    }
    row[2] = extended();
    std::puts(std::to_string(row[0] * 0.5).c_str());
    std::printf("%d %d %d %d %d\n", row[0], row[1], row[2], out[0], out[1]);
  }
}
