// RUN: %check-targets %s %if !thorough %{ --targets=opencl --large %} -- %offered
// Within a block, algorithms are maps of that block.
#include "Inputs/samples.h"

int main() {
  const int n = 1100;
  std::vector<int> a = sample(n, 900), b(n), merged(2 * n);
  std::iota(ALL(b), 500);
  long kept = 0;

  __blockingoffload {
    std::sort(par, ALL(a));
    std::merge(par, ALL(a), ALL(b), merged.begin());
    kept = std::unique(par_unseq, ALL(merged)) - merged.begin();
  }
  merged.resize(kept);
  show("merged", merged);
}
