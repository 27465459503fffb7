// RUN: %check-targets %s
//
// Sorts the column numbers of each row of a sparse matrix.
#include <algorithm>
#include <cstdio>
#include <liboffload>
#include <vector>
int main() {
  const int rows = 200;
  std::vector<int> start{0}, column;
  for (int r = 0; r < rows; r++) {
    for (int k = 0; k < 3 + r % 40; k++) column.push_back((r + k * 89) % 211);
    start.push_back(column.size());
  }
  VECTORIZE_OVER(r, rows);
    std::sort(column.begin() + start[r], column.begin() + start[r + 1]);
  END_VECTORIZE;
  unsigned hash = 0;
  for (int c : column) hash = hash * 31 + c;
  std::printf("%u\n", hash);
}
