// Loops that look like maps, and are not. None gets a warning or another result.
// RUN: %check-targets --large %s
// RUN: offloadcc++ -O2 -Werror -Rpass=offload --offload-targets=cpu_openmp -c %s -o %t.o 2>&1 \
// RUN:   | grep 'this loop' | sort -t: -k2,2n -s | FileCheck %s --implicit-check-not=remark
#include <cstdio>
#include <liboffload>
#include <vector>

constexpr int N = 60000;
static std::vector<int> v(N + 2);

static void show(const char *name, long more = 0) {
  unsigned long hash = 0;
  for (int value : v)
    hash = hash * 31 + value;
  std::printf("%s %lu %ld\n", name, hash, more);
  for (int i = 0; i < N + 2; i++)
    v[i] = i * 7 % 101 + 1;
}

static void shift(int *to, const int *from, int n) {
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int i = 0; i < n; i++)
      to[i] = from[i] + 1;
  };
}

// The bound may be an element that the loop stores to.
static void clear(int *p, const int *n) {
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int i = 0; i < *n; i++)
      p[i] = i / 2;
  };
}

// The counter wraps around before it meets the bound, or never meets it.
static void wraps(int *p, unsigned short first, unsigned short end) {
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (unsigned short k = first; k != end; k += 3)
      p[0] += k % 3 + k % 5 + k % 7 + k % 11;
  };
}

static void bump(int &i) { i += i % 3; }

static void carried(int *p, int n) {
  long result = 0;
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because its store to 'p' at
    for (int i = 1; i < n; i++)
      p[i] += p[i - 1] / 2;
    int previous = 0;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because 'previous' carries a value from one iteration to another
    for (int i = 0; i < n; i++) {
      int own = p[i];
      p[i] = previous;
      previous = own;
    }
    int end = n;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because it does not count to a fixed end
    for (int i = 0; i < end; i++)
      end -= p[i] % 2;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because it does not count to a fixed end
    for (int i = 0; i < n; i++) {
      p[i]++;
      bump(i);
    }
    int k = 0, *seen = &k;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because it does not count to a fixed end
    for (k = 0; k < n; k++)
      p[k] += *seen;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because it exits early
    for (int i = 0; i < n; i++) {
      if (p[i] > 50000)
        break;
      p[i] = -i;
    }
    result = end + previous;
  };
  show("carried", result);
}

struct Sized {
  int count;
};

static void shrinks(int *p, Sized *s) {
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order
    for (int i = 0; i < s->count; i++)
      s->count -= p[i] % 2;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order
    for (int i = 0; i < s->count; i++) {
      p[i] = 5;
      if (i == 100)
        s->count = 200;
    }
  };
  show("shrinks", s->count);
}

// Neither reads, nor divides by, what comes after the first failure.
static void cutShort(const int *p, int n) {
  bool small = true, divides = true;
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because earlier iterations decide what a later one reads
    for (long i = 0; i < n * 1000L; i++)
      small = small && p[i] < 50;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because earlier iterations decide what a later one computes
    for (int i = 0; i < n; i++)
      divides = divides && 60 % (n / 2 - i) == 0;
  };
  show("cut short", small + divides);
}

static void ordered(int *p, int n) {
  float sum = 0;
  int tickets = 0;
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because the order of its floating-point reduction would show
    for (int i = 0; i < n; i++)
      sum += i % 2 ? 1e4f + p[i] : 0.3f;
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because it prints
    for (int i = 0; i < n; i++)
      if (i % 9000 == 0)
        std::printf("%d\n", p[i]);
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order, because it uses atomics
    for (int i = 0; i < n; i++)
      p[i] = __atomic_fetch_add(&tickets, 1, __ATOMIC_RELAXED);
  };
  std::printf("%a\n", sum);
  show("ordered");
}

// Rows may overlap. A map would be inspected or watched.
static void rows(int **row, int *out, int n) {
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order
    for (int i = 0; i < n; i++)
      out[i] = *row[i] + 1;
  };
}

int main() {
  int *p = v.data();
  show("start");
  for (int distance : {0, 1, 2}) {
    shift(p + distance, p + 1, N);
    show("shift");
  }
  p[N + 1] = N;
  clear(p, p + N + 1);
  show("fixed bound");
  p[1000] = N;
  clear(p, p + 1000);
  show("stored bound");
  wraps(p, 0, 60000);
  wraps(p, 0, 60001);
  wraps(p, 65000, 60000);
  show("wraps");
  carried(p, N);
  Sized s{N};
  shrinks(p, &s);
  cutShort(p, N);
  ordered(p, N);
  std::vector<int *> row(N);
  for (int i = 0; i < N; i++)
    row[i] = p + i / 2;
  rows(row.data(), p, N);
  show("rows");
}
