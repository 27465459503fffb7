// A call that goes to the library's own code gets a remark too.
// RUN: offloadcc++ -fsyntax-only --offload-targets=cpu_openmp %offered %s 2>&1 | grep "stays on the host" | FileCheck %s --implicit-check-not=remark
#include <algorithm>
#include <execution>
#include <list>
#include <vector>

void use(std::list<int> &list, std::vector<int> &vector) {
  // CHECK: :[[@LINE+1]]:3: remark: 'std::fill' stays on the host: only the library has it
  std::fill(std::execution::par, list.begin(), list.end(), 1);
  // CHECK: :[[@LINE+1]]:3: remark: 'std::rotate' stays on the host
  std::rotate(std::execution::par_unseq, vector.begin(), vector.begin() + 1, vector.end());
  std::fill(std::execution::par, vector.begin(), vector.end(), 1);
  std::fill(std::execution::seq, list.begin(), list.end(), 1);
}
