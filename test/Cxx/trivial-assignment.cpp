// RUN: %check-targets %s -- -w
// A trivial operator= copies only when the effects of both operands are over.
#include <cstdio>

struct Pair {
  int a, b;
};
static Pair &bump(Pair &from, Pair &to) { return ++from.a, to; }
static Pair &redirect(Pair *&pointer, Pair &to) { return *(pointer = &to); }

int main(int count, char **) {
  Pair outer[2] = {{10, 20}, {30, 40}};
  __blockingoffload {
    Pair from{1, 2}, to{}, other{5, 6};
    bump(from, to) = from;
    std::printf("%d\n", to.a);
    bump(from, to).operator=(from);
    std::printf("%d\n", to.a);
    bump(outer[1], to) = count == 1 ? outer[1] : from;
    std::printf("%d\n", to.a);
    bump(from, to) = Pair{from.a, 0};
    std::printf("%d\n", to.a);

    Pair *pointer = &from;
    redirect(pointer, to) = *pointer;
    std::printf("%d\n", to.a);
    pointer->operator=(redirect(pointer, other));
    std::printf("%d %d\n", to.a, other.a);
  }
}
