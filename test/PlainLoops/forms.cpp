// Each way to count becomes a map, and leaves its counters as the loop does.
// RUN: %check-targets --large %s
// RUN: offloadcc++ -O2 -Rpass=offload --offload-targets=opencl -c %s -o %t.o 2>&1 \
// RUN:   | grep -e 'this loop' -e collapsed | sort -t: -k2,2n -s \
// RUN:   | FileCheck %s --implicit-check-not=remark
#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <vector>

static void show(const char *name, const std::vector<int> &v, long more = 0) {
  unsigned long hash = 0;
  for (int value : v)
    hash = hash * 31 + value;
  std::printf("%s %lu %ld\n", name, hash, more);
}

static void steps(std::vector<int> &v, int n) {
  int *p = v.data();
  long after = 0;
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int i = 3; i <= n - 1; i += 3)
      p[i] += i;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (long i = n - 1; i >= 0; i -= 2)
      p[i] ^= std::min(i, 77L);
    int i, j;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (i = 1, j = 5; n > i; i += 2, j -= 3)
      p[i] += j;
    after = i * 1000000L + j;
    unsigned k = 0;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    while (k != (unsigned)n) {
      p[k] += 2;
      k++;
    }
    after += k;
  };
  show("steps", v, after);
}

static void containers(std::vector<int> &v) {
  long total = 0;
  int most = -1, where = -1, last = -1;
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int i = 0; i < v.size(); i++) {
      if (i % 5 == 0)
        continue;
      v[i] = v[i] % 1000 + i % 13;
      last = i;
    }
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int &value : v)
      value = value * 3 % 1021;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (auto it = v.begin(); it != v.end(); it++)
      total += *it;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (auto it = v.rbegin(); it != v.rend(); ++it)
      *it += it - v.rbegin() & 3;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int *p = v.data() + v.size(); p > v.data(); --p)
      p[-1] += 4;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (size_t i = 0, n = v.size(); i < n; ++i)
      if (v[i] > most)
        most = v[i], where = i;
  };
  show("containers", v, total + most + 7 * where + 11 * last);
}

static void nests(std::vector<int> &v, int rows, int columns) {
  int *p = v.data();
  __blockingoffload {
    int i, j, k, t;
    // CHECK: :[[@LINE+2]]:5: remark: this loop is offloaded
    // CHECK: :[[@LINE+1]]:5: remark: 3 nested maps are collapsed
    for (i = 0; i < rows; i++)
      for (j = 1; j < columns / 2; j++) {
        int row = i * (columns / 2) + j;
        for (k = 0; k < 2; k++) {
          t = i - j + k;
          p[row * 2 + k] += t;
        }
      }
    // The inner loop adds to one element, so it stays a loop.
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int i = 0; i < rows; i++)
      for (int j = 1; j < columns; j++)
        p[i * columns] += p[i * columns + j] % 7;
    // CHECK: :[[@LINE+1]]:5: remark: this loop is offloaded
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < i && j < columns; j++)
        p[i * columns + j]--;
  };
  show("nests", v);
}

static void addRow(int *to, const int *from, int n) {
  // CHECK: :[[@LINE+1]]:3: remark: this loop is offloaded
  for (int j = 0; j < n; j++)
    to[j] = (to[j] + from[j]) % 4093;
}

static void innerOnly(std::vector<int> &v, int rows, int columns) {
  int *p = v.data();
  __blockingoffload {
    // CHECK: :[[@LINE+1]]:5: remark: this loop runs in order
    for (int i = 1; i < rows; i++)
      addRow(p + i * columns, p + (i - 1) * columns, columns);
  };
  show("inner", v);
}

int main() {
  for (int n : {0, 1, 10, 90001, 90002}) {
    std::vector<int> v(n, 1);
    steps(v, n);
    containers(v);
    nests(v, n / 100, 100);
    innerOnly(v, 3, n / 3);
  }
}
