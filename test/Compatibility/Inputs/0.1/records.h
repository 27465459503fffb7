// Version 1 of the IR marks these kinds of record and field by their names alone.
#include <complex>

struct Flags {
  unsigned low : 3, high : 5;
};
struct Base {
  int weight;
};
struct Derived : Base {
  Flags flags;
};
struct Hidden;

double weigh(const Derived *item, const Hidden *hidden);
std::complex<double> turn(std::complex<double> z);
double reveal(const Hidden *hidden);
