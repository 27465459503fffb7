// Recursion through virtual calls and pointers, in loops and switches, with destructors and output.
// RUN: %check-targets %s
#include <algorithm>
#include <cassert>
#include <cstdio>
#include <liboffload>
#include <random>
#include <variant>

struct Node {
  virtual double value(double x) const = 0;
};
struct Leaf : Node {
  double value(double x) const override { return x; }
};
struct Sum : Node {
  const Node *parts[2];
  double value(double x) const override {
    double total = 0;
    for (const Node *part : parts)
      total += part->value(x + 1);
    return total;
  }
};

struct Vec {
  float x, y, z;
  Vec operator*(float s) const { return {x * s, y * s, z * s}; }
  Vec operator+(const Vec &v) const { return {x + v.x, y + v.y, z + v.z}; }
};
static Vec trace(const Vec &ray, int depth) {
  if (depth == 0)
    return ray;
  alignas(64) Vec bounced{ray.y, ray.z, ray.x + 1};
  return trace(bounced, depth - 1) * 0.5f + (depth < 4 ? trace(ray, depth - 1) : ray) + bounced;
}

struct Note {
  ~Note() { log = log * 3 + level; }
  unsigned &log;
  int level;
};
static int ackermann(int m, int n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}
static void walk(unsigned &log, int level) {
  Note note{log, level};
  int k = 0;
  do {
    switch ((level + k) % 4) {
    case 0:
      continue;
    case 1:
      walk(log, level - 1);
      [[fallthrough]];
    case 2:
      log += ackermann(1, level);
      break;
    default:
      return;
    }
  } while (++k < level);
}

static int again(int n) {
  int seen[3] = {n, 0, 0}, round = 0;
repeat:
  seen[1 + round] = n > 0 ? again(n - 1 - round) : 1;
  if (++round < 2)
    goto repeat;
  return seen[0] + seen[1] * 2 + seen[2];
}

static __int128 power(_Float16 base, int n) { return n ? power(base, n - 1) * int(base) : 1; }

static int collatz(int n);
static int halve(int n) { return 1 + collatz(n / 2); }
static int triple(int n) { return 1 + collatz(3 * n + 1); }
static int (*steps[])(int) = {halve, triple};
static int collatz(int n) { return n == 1 ? 0 : steps[n % 2](n); }

static void hanoi(int n, const char *from, const char *to, const char *spare) {
  assert(n >= 0);
  if (n == 0)
    return;
  hanoi(n - 1, from, spare, to);
  std::printf("%d: %s to %s\n", n, from, to);
  hanoi(n - 1, spare, to, from);
}

int main() {
  Leaf leaf;
  Sum sums[3];
  for (int k = 0; k < 3; ++k)
    sums[k].parts[0] = &leaf, sums[k].parts[1] = k ? (Node *)&sums[k - 1] : &leaf;
  double out[6][7];
  VECTORIZE_OVER(i, 6);
    Sum own;
    own.parts[0] = &sums[i % 3], own.parts[1] = &leaf;
    out[i][0] = static_cast<Node &>(own).value(i);
    out[i][1] = trace({float(i), 1, 2}, 2 * i).x;
    unsigned log = 1;
    walk(log, i);
    out[i][2] = log;
    out[i][3] = again(i) + ackermann(2, i);
    out[i][4] = collatz(22 + i) + int(power(3, 50 + i) >> 70);
    std::minstd_rand engine(i + 1);
    out[i][5] = std::uniform_int_distribution<long>(0, 1L << 40)(engine);
    std::variant<int, float> a = int(i), b = 2.5f;
    a.swap(b);
    out[i][6] = std::get<float>(a) + std::get<int>(b);
  END_VECTORIZE;
  __blockingoffload { hanoi(3, "left", "right", "middle"); }
  for (auto &row : out)
    for (double value : row)
      std::printf("%.15g\n", value);
}
