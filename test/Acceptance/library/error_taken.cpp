// RUN: offloadcc++ -O2 --offload-targets=cpu_openmp,opencl %s -o %t
// RUN: env OFFLOADCC_TARGET=cpu_openmp bash -c '%t 2>%t.err >%t.out; test $? = 3'
// RUN: diff %t.out %S/error_taken.expected && grep -x "cell 5 has volume -2.5" %t.err
// RUN: env OFFLOADCC_TARGET=opencl bash -c '%t 2>%t.err >%t.out; test $? = 3'
// RUN: diff %t.out %S/error_taken.expected && grep -x "cell 5 has volume -2.5" %t.err
// An error path that does run. Ends with status 3 and "cell 5 has volume -2.5".
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <liboffload>
int main() {
  double volume[8] = {1, 1, 1, 1, 1, -2.5, 1, 1};
  std::puts("checking");
  VECTORIZE_OVER(i, 8);
    if (volume[i] < 0) {
      std::cerr << "cell " << i << " has volume " << volume[i] << std::endl;
      std::exit(3);
    }
  END_VECTORIZE;
  std::puts("fine");
}
