// A name in the message of an error path leaves a map parallel, unless the map stores text.
// RUN: offloadcc++ -O2 -Rpass=offload --offload-targets=cpu_openmp %s -o %t 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: not %t 2>&1 | FileCheck %s --check-prefix=RUNS
#include <cstdio>
#include <cstdlib>
#include <liboffload>
#include <stdexcept>
#include <string>
#include <vector>

int main() {
  std::vector<std::string> names(100, "cell");
  std::vector<double> volume(100, 1), out(100);
  std::vector<char> marks(100);
  // CHECK-DAG: named-failure.cpp:[[#@LINE+1]]:3: warning: this map runs in order
  VECTORIZE_OVER(i, 100);
    if (volume[i] < 0)
      throw std::invalid_argument(names[i] + " is empty");
    marks[i] = 'x';
  END_VECTORIZE;
  names[70] = "the seventieth", volume[70] = -1;
  // CHECK-DAG: named-failure.cpp:[[#@LINE+2]]:3: remark: map is vectorised
  // RUNS: the seventieth is empty
  VECTORIZE_OVER(i, 100);
    if (volume[i] < 0)
      throw std::invalid_argument(names[i] + " is empty");
    out[i] = volume[i] * volume[i] + 1 / volume[i];
  END_VECTORIZE;
}
