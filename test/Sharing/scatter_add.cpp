// RUN: %check-targets %s
// Each edge moves a flux from one of its cells to the other. Runs in parallel.
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  const int cells = 5001, edges = cells - 1;
  std::vector<int> left(edges), right(edges);
  std::vector<double> u(cells), change(cells);
  for (int e = 0; e < edges; e++)
    left[e] = e, right[e] = e + 1;
  for (int c = 0; c < cells; c++)
    u[c] = c * c % 17;
  VECTORIZE_OVER(e, edges);
  double flux = u[left[e]] - u[right[e]];
  change[left[e]] -= flux;
  change[right[e]] += flux;
  change[e / 2] += 1; // a source on the coarser level
  END_VECTORIZE;
  double net = 0;
  for (double c : change)
    net += c;
  std::printf("%g %g\n", net, change[100]);
}
