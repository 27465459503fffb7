#include <cstdio>
#include <vector>

int sumOfRows(const std::vector<std::vector<int>> &rows);

int main() { std::printf("rows: %d\n", sumOfRows({{1, 2}, {3, 4, 5}})); }
