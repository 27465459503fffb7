// A function that only a default argument or a constant names can be called through its pointer.
// RUN: %check-targets %s
#include <cstdio>
#include <liboffload>

static int twice(int t) { return 2 * t; }
inline int thrice(int t) { return 3 * t; }
template <class T> T square(T t) { return t * t; }
int negated(int t) { return -t; }

int byPointer(int t, int (*f)(int) = &twice) { return f(t); }
int byReference(int t, int (&f)(int) = thrice) { return f(t); }
template <class T> T inTemplate(T t, T (*f)(T) = square<T>) { return f(t); }
int byLambda(int t, int (*f)(int) = [](int x) { return x + 7; }) { return f(t); }
struct Holder {
  int (*f)(int) = negated;
  int seven() const { return 7; }
  int get(int (Holder::*m)() const = &Holder::seven) const { return (this->*m)(); }
};

int main() {
  int out[5];
  VECTORIZE_OVER(i, 5);
    Holder h;
    out[i] = byPointer(i) + byReference(i) + inTemplate(int(i)) + byLambda(i) + h.f(i) + h.get();
  END_VECTORIZE;
  for (int each : out)
    std::printf("%d\n", each);
}
