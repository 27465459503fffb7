// A bit of everything that generated OpenCL C is made of.
#include <cmath>
#include <cstdio>
#include <liboffload>

struct Node {
  Node *next;
  int value;
};
struct Shape {
  virtual float area() const = 0;
};
struct Square : Shape {
  float side = 3;
  float area() const override { return side * side; }
};
static const short table[] = {3, 1, 4, 1, 5};

int main() {
  Node last{nullptr, 2}, first{&last, 5};
  Square square;
  const Shape *shape = &square;
  double sum = 0, atomic = 0;
  int counts[2] = {};
  __blockingoffload {
    VECTORIZE_OVER(i, 100);
      sum += std::sqrt(double(i * i)) + table[i % 5];
      atomicAdd(&counts[i & 1], 1);
      atomicAdd(&atomic, 0.5);
    END_VECTORIZE;
    int total = 0;
    struct {
      int *sum, step;
    } add{&total, 1};
    for (Node *each = &first; each; each = each->next)
      *add.sum += add.step * each->value;
    printf("%s %d %g\n", "device", total, shape->area());
  };
  printf("%g %g %d %d\n", sum, atomic, counts[0], counts[1]);
}
