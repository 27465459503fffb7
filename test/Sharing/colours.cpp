// RUN: %check-targets %s --some-in-order
// Relaxes the nodes of one colour. The second colouring is wrong: neighbours
// share a colour.
#include <cstdio>
#include <liboffload>
#include <vector>
void relax(const std::vector<int> &nodes, std::vector<unsigned> &u) {
  VECTORIZE_OVER(i, nodes.size());
  u[nodes[i]] = u[nodes[i] - 1] + u[nodes[i] + 1];
  END_VECTORIZE;
}
int main() {
  std::vector<unsigned> u(4002, 1);
  std::vector<int> odd, all;
  for (int node = 1; node <= 4000; node++) {
    all.push_back(node);
    if (node % 2)
      odd.push_back(node);
  }
  relax(odd, u);
  std::printf("%u\n", u[3999]);
  relax(all, u);
  std::printf("%u\n", u[4000]);
}
