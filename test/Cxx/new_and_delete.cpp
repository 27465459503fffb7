// RUN: %check-targets %s --large --targets cpu_openmp,opencl
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <memory>
#include <new>

struct Logged {
  Logged(long *log = nullptr, int digit = 7) : log(log), digit(digit) {}
  ~Logged() {
    if (log)
      *log = *log * 10 + digit;
  }
  long *log;
  int digit;
};

struct alignas(128) Wide {
  int value = 5;
  ~Wide() { value = 0; }
};

struct Padding {
  virtual void pad() {}
  long bytes[3];
};
struct Shape {
  virtual ~Shape() {}
  virtual int sides() const = 0;
};
struct Square : Padding, Shape {
  int sides() const override { return 4; }
};
// It notes the size that it is freed with.
struct Triangle : Shape {
  explicit Triangle(long *freed) : freed(freed) {}
  int sides() const override { return 3; }
  static void *operator new(size_t size) { return std::malloc(size); }
  static void operator delete(void *block, size_t size) {
    *static_cast<Triangle *>(block)->freed = size;
    std::free(block);
  }
  long *volatile freed;
};

static long arrays(int n) {
  int *zeros = new int[n](), *listed = new int[n + 3]{1, 2, 3};
  auto *rows = new short[n][3]{};
  char *text = new char[n + 4]{"abc"};
  long sum = zeros[n - 1] + listed[2] + listed[n + 2] + rows[n - 1][2] +
             text[1] + text[n + 3];
  delete[] zeros;
  delete[] listed;
  delete[] rows;
  delete[] text;
  return sum;
}

static long order(int n) {
  long log = 0;
  delete new Logged(&log, 1);
  auto *all = new Logged[n % 3 + 2]{{&log, 2}, {&log, 3}};
  all[n % 3 + 1].log = &log;
  delete[] all;
  auto *grid = new Logged[n][2];
  grid[n - 1][1].log = &log;
  delete[] grid;
  delete static_cast<Logged *>(nullptr);
  return log;
}

static long forms(int n) {
  Wide *one = new Wide, *many = new Wide[n];
  int *spared = new (std::nothrow) int(n);
  long *volatile vast = new (std::nothrow) long[SIZE_MAX / 2 - n];
  void *raw = ::operator new(n);
  long sum = uintptr_t(one) % 128 + uintptr_t(many) % 128 + many[n - 1].value +
             *spared + !vast;
  ::operator delete(raw, n);
  delete spared;
  delete[] many;
  delete one;
  return sum;
}

static long shapes(int n) {
  long freed = 0;
  std::unique_ptr<Shape> shape;
  if (n % 2)
    shape = std::make_unique<Square>();
  else
    shape.reset(new Triangle(&freed));
  auto values = std::make_unique<int[]>(n);
  values[n - 1] = shape->sides();
  shape.reset();
  return 100 * freed + values[0] + values[n - 1];
}

int main() {
  long out[6][4];
  VECTORIZE_OVER(i, 6);
    out[i][0] = arrays(i + 1);
    out[i][1] = order(i + 1);
    out[i][2] = forms(i + 1);
    out[i][3] = shapes(i + 1);
  END_VECTORIZE;
  for (auto &row : out)
    std::printf("%ld %ld %ld %ld\n", row[0], row[1], row[2], row[3]);
}
