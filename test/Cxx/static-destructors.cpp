// RUN: %check-targets %s
// A static local may have a destructor whose work nobody can see.
#include <cstdio>

struct Base {
  virtual ~Base() = default;
};
struct Counter : Base {
  ~Counter() override { count = 0; }
  int count = 0;
};

int main() {
  int seen = 0;
  for (int i = 0; i < 3; ++i)
    __blockingoffload {
      static Counter counter;
      seen += ++counter.count;
    }
  std::printf("%d\n", seen);
}
