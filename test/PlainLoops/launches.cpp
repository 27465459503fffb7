// A block of small loops stays one launch, however often they repeat.
// RUN: %check-targets --large %s
// RUN: offloadcc++ -O2 --offload-targets=opencl %s -o %t
// DEFINE: %{run} = env OFFLOADCC_TARGET=opencl OFFLOADCC_TRACE=%t.json %t
// DEFINE: %{launches} = grep '"cat": "launch"' %t.json | count
// RUN: %{run} steps 100 && %{launches} 1
// RUN: %{run} steps 50000 && %{launches} 21
// RUN: %{run} mixed 50000 && %{launches} 2
// RUN: %{run} rare 50000 && %{launches} 1
// RUN: %{run} local 50000 && %{launches} 1
// RUN: offloadcc++ -O0 --offload-targets=opencl %s -o %t
// RUN: %{run} steps 50000 && %{launches} 1
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <string>
#include <vector>

static void smooth(const std::vector<int> &from, std::vector<int> &to) {
  for (size_t i = 1; i < from.size() - 1; i++)
    to[i] = (from[i - 1] + from[i] + from[i + 1]) / 3;
}

static void steps(std::vector<int> &a, std::vector<int> &b) {
  __blockingoffload {
    size_t n = a.size();
    for (size_t i = 0; i < n; i++)
      a[i] = i * i % 1000;
    for (int step = 0; step < 10; step++) {
      smooth(a, b);
      smooth(b, a);
    }
  };
}

// One loop is large, and the one that repeats is not.
static void mixed(int *a, int n, int few) {
  __blockingoffload {
    for (int i = 0; i < n; i++)
      a[i] = i % 9;
    for (int step = 0; step < 1000; step++)
      for (int i = 0; i < few; i++)
        a[i] = (a[i] * 5 + step) % 1009;
  };
}

// Most passes skip the large loop.
static void rare(int *a, int n) {
  __blockingoffload {
    for (int step = 0; step < 1000; step++)
      if (++a[0] % 400 == 0)
        for (int i = 1; i < n; i++)
          a[i] += step;
  };
}

struct Cursor {
  int *at;
};

static int visit(Cursor &cursor, int value) {
  int own[2] = {value, 1};
  cursor.at = own;
  return cursor.at[value % 2];
}

// Between launches `cursor` would lie in outer memory, and could not point to `own`.
static void local(int *a, int n) {
  __blockingoffload {
    Cursor cursor;
    for (int i = 0; i < n; i++)
      a[i] = i + 2;
    a[1] = visit(cursor, a[0]);
  };
}

int main(int argc, char **argv) {
  int n = argc > 2 ? std::atoi(argv[2]) : 50000;
  auto wanted = [&](std::string name) { return argc < 2 || name == argv[1]; };
  std::vector<int> a(n), b(n);
  auto show = [&] { std::printf("%d %d %d\n", a[1], a[n / 2], a[n - 2]); };
  if (wanted("steps"))
    steps(a, b), show();
  if (wanted("mixed"))
    mixed(a.data(), n, 10), show();
  if (wanted("rare"))
    rare(a.data(), n), show();
  if (wanted("local"))
    local(a.data(), n), show();
}
