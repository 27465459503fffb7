// `std::sort`, of local and of outer elements.
// RUN: %check-targets %or-cpu-only %s
#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <vector>

int main() {
  std::vector<std::vector<int>> rows(7, std::vector<int>(50));
  unsigned state = 1;
  for (auto &row : rows)
    for (int &value : row)
      value = (state = state * 1664525 + 1013904223) >> 24;
  __blockingoffload {
    VECTORIZE_OVER(i, rows.size());
      int order[40];
      for (int k = 0; k < 40; ++k)
        order[k] = k;
      std::sort(order, order + 40, [&](int a, int b) { return rows[i][a] * 64 + a < rows[i][b] * 64 + b; });
      std::sort(rows[i].begin(), rows[i].end());
      rows[i][0] = order[5];
    END_VECTORIZE;
  }
  for (auto &row : rows)
    std::printf("%d %d %d %d\n", row[0], row[1], row[25], row[49]);
}
