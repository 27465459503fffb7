// A reference to a shared element lies in a local object, in a loop that not all iterations
// finish. The object's destructor adds to a reduction. A label keeps that from being inlined.
// RUN: %check-targets %s
// RUN: %check-targets %s --targets cpu_openmp -- -O0 -DLABEL
#include <cstdio>
#include <liboffload>

struct AddAtEnd {
  ~AddAtEnd() {
#ifdef LABEL
    if (amount == 0) goto done;
#endif
    total += amount;
#ifdef LABEL
  done:;
#endif
  }
  unsigned &total;
  unsigned amount;
};

int main() {
  enum { N = 1000 };
  static unsigned sums[2], x[N];
  for (unsigned i = 0; i < N; i++) x[i] = i * 7 % 11;
  VECTORIZE_OVER(i, N);
    for (unsigned k = 0; k < 2; k++)
      switch ((x[i] + k) % 4) {
      case 0:
        break;
      default:
        AddAtEnd add{sums[0], x[i]};
        if (x[i] & 1) break;
        x[i] += 2;
      }
  END_VECTORIZE;
  std::printf("%u\n", sums[0]);
}
