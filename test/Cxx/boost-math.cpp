// Boost.Math with its default handling of errors. Only a GPU needs a macro.
// RUN: %check-targets %s --targets cpu_openmp
// RUN: %if thorough %{ %check-targets %s --large --targets opencl,cuda -- -DBOOST_MATH_PROMOTE_DOUBLE_POLICY=false %}
// RUN: not offloadcc++ --offload-targets=opencl -c %s -o %t 2>&1 | FileCheck %s
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/next.hpp>
#include <cstdio>
#include <liboffload>

int main() {
  double out[8];
  VECTORIZE_OVER(i, 8);
    const double x = boost::math::float_next(1.7 * i);
    // CHECK: boost-math.cpp:[[@LINE+2]]:{{.*}} error: target 'opencl' cannot express 'long double'
    // CHECK: note: a macro of the library may avoid this; see 'Libraries' in docs/cxx.md
    out[i] = boost::math::gamma_p(2.5, x + 0.3);
  END_VECTORIZE;
  for (double y : out)
    std::printf("%.9f\n", y);
}
