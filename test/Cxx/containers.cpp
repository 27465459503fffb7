// Containers that an iteration makes are its own, so each map is parallel.
// RUN: %check-targets %s --large --targets cpu_openmp,opencl -- -std=c++17
#include <cstdio>
#include <liboffload>
#include <map>
#include <string>
#include <vector>

static std::vector<int> digits(int number) {
  std::vector<int> all;
  for (; number; number /= 10)
    all.push_back(number % 10);
  return all;
}

int main() {
  const int n = 12;
  std::vector<int> keys(n);
  for (int i = 0; i < n; i++)
    keys[i] = i * 37 % 5;
  const std::string name = "a name that is too long to lie in its object";
  long out[n][4];

  VECTORIZE_OVER(i, n);
    out[i][0] = digits(771 * i).size();
    std::string text(i, 'x');
    text += name;
    out[i][1] = text.size() + text[2 * i];
  END_VECTORIZE;

  // A tree's nodes point to its head, which is local.
  VECTORIZE_OVER(i, n);
    std::map<int, int> counts;
    for (int k = 0; k <= i; k++)
      counts[keys[k]]++;
    out[i][2] = counts.size() + counts.begin()->second;
  END_VECTORIZE;

  // Serial code frees what a map has allocated.
  __blockingoffload {
    std::vector<std::vector<int>> rows(n);
    VECTORIZE_OVER(i, n);
      rows[i] = digits(i * i * i);
    END_VECTORIZE;
    VECTORIZE_OVER(i, n);
      out[i][3] = rows[n - 1 - i].size();
    END_VECTORIZE;
  }
  for (auto &row : out)
    std::printf("%ld %ld %ld %ld\n", row[0], row[1], row[2], row[3]);
}
