// Loops become maps wherever a block reaches them, and nowhere else.
// RUN: %check-targets --large %s
// RUN: offloadcc++ -O2 -Werror -Rpass=offload --offload-targets=opencl -c %s -o %t.o 2>&1 \
// RUN:   | grep 'as a map' | sort -t: -k2,2n -s | FileCheck %s --implicit-check-not=remark
#include <complex>
#include <cstdio>
#include <liboffload>
#include <vector>

constexpr int N = 40000;

template <typename T> static void show(const char *name, const std::vector<T> &v, long more = 0) {
  unsigned long hash = 0;
  for (T value : v)
    hash = hash * 31 + (long)value;
  std::printf("%s %lu %ld\n", name, hash, more);
}

// A block, a map and a recursive function all call this.
static long scaled(int *p, int n, int by) {
  long sum = 0;
  // CHECK: :[[@LINE+1]]:3: remark
  for (int i = 0; i < n; i++)
    sum += p[i] = (p[i] * by + i) % 1009;
  return sum;
}

static long halves(int *p, int n) {
  if (n <= N / 2)
    return scaled(p, n, 5);
  for (int i = 0; i < n; i++)
    p[i]++;
  return halves(p, n / 2) + halves(p + n / 2, n - n / 2);
}

GPUKERN void kernel(int n, int *p) {
  for (int i = 0; i < n; i++)
    p[i] += i;
}

// `ahead` is based on `p`, so the two are not apart.
static void aliased(int *__restrict p, int n, int distance) {
  int *ahead = p + distance;
  // CHECK: :[[@LINE+1]]:3: remark
  for (int i = 0; i < n; i++)
    ahead[i] = p[i] + 1;
}

struct Shape {
  virtual void fill(int *p, int n) const = 0;
};
struct Ramp : Shape {
  int slope = 3;
  void fill(int *p, int n) const override {
    // CHECK: :[[@LINE+1]]:5: remark
    for (int i = 0; i < n; i++)
      p[i] ^= slope * i % 64;
  }
};

static void calls(int mode, const Shape &shape) {
  std::vector<int> v(N, 1);
  int *p = v.data();
  long sum = 0;
  __blockingoffload {
    sum = mode && scaled(p, N, 3) > 0 ? scaled(p, 10, 2) : -1;
    VECTORIZE_OVER(row, 2);
      int own[8] = {p[row]};
      p[row] = scaled(own, 8, 7);
    END_VECTORIZE;
    sum += halves(p, N);
    aliased(p, N - 1, mode);
    shape.fill(p, N);
    switch (mode) {
    case 0:
      // CHECK: :[[@LINE+1]]:7: remark
      for (int i = 0; i < N; i++)
        p[i] = p[i] * 2 + i;
      [[fallthrough]];
    default:
      sum += p[77];
    }
  };
  kernel(N, p);
  show("calls", v, sum);
}

static void locals(int mode) {
  std::vector<int> v(N);
  __blockingoffload {
    const char *text = mode ? "offload" : "compile";
    static constexpr int primes[] = {2, 3, 5, 7};
    int table[256];
    for (int i = 0; i < 256; i++)
      table[i] = i * i % 251;
    auto pick = [&](int i) { return table[i % 256] + text[i % 7] * primes[i % 4]; };
    // CHECK: :[[@LINE+1]]:5: remark
    for (int i = 0; i < N; i++)
      v[i] = pick(i);
    std::printf("%s %d\n", text, v[N - 1]);
  };
  show("locals", v);
}

static void containers() {
  std::vector<std::vector<short>> rows(200, std::vector<short>(300, 2));
  std::vector<int> start(N + 1), column(2 * N), x(N, 3), y(N);
  std::vector<std::complex<float>> z(N, {1, 2});
  std::vector<bool> bits(N);
  for (int i = 0; i < 2 * N; i++)
    column[i] = i * 17 % N, start[i / 2 + 1] = i + 1;
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark
    for (size_t r = 0; r < rows.size(); r++)
      for (size_t c = 0; c < 300; c++)
        rows[r][c] += r - c;
    // CHECK: :[[@LINE+1]]:5: remark
    for (int r = 0; r < N; r++) {
      int sum = 0;
      for (int k = start[r]; k < start[r + 1]; k++)
        sum += x[column[k]] * k;
      y[r] = sum;
    }
    // CHECK: :[[@LINE+1]]:5: remark
    for (std::complex<float> &value : z)
      value *= value;
    // Neighbours share a word.
    for (int i = 0; i < N; i++)
      bits[i] = i % 3 == 0;
  };
  show("rows", rows[199], z[N - 1].real());
  show("product", y);
  show("bits", bits);
}

int main() {
  for (int mode : {0, 1}) {
    calls(mode, Ramp());
    locals(mode);
  }
  containers();
}
