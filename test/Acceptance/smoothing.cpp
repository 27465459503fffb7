// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: offloadcc++ -O2 -c %S/Inputs/smooth.cpp && ar rcs libsmooth.a smooth.o
// RUN: %check-targets %s --linked -- -I%S/Inputs smooth.o
// RUN: %check-targets %s --linked -- -I%S/Inputs -L. -lsmooth

// The block calls a function whose body is in another file, with two mixes of spaces.
#include "smooth.h"
#include <cstdio>
#include <liboffload>
#include <vector>

int main() {
  std::vector<double> in(1002), out(1000);
  for (std::size_t i = 0; i < in.size(); ++i)
    in[i] = double(i * i % 17);
  __blockingoffload() {
    VECTORIZE_OVER(i, out.size());
      const double own[3] = {1, double(i), 1};
      out[i] = smooth(&in[i]) + smooth(own);
    END_VECTORIZE;
  };
  double sum = 0;
  for (double value : out)
    sum += value;
  std::printf("%.2f\n", sum);
}
