// Following these pointers on a device works only if the runtime has seen the allocations.
#include <liboffload>
#include <vector>

int sumOfRows(const std::vector<std::vector<int>> &rows) {
  int sum = 0;
  __blockingoffload {
    for (const std::vector<int> &row : rows)
      for (int value : row)
        sum += value;
  }
  return sum;
}
