// What is computed before a map must not follow a null pointer, also to a member of a member.
// RUN: %check-targets %s --targets cpu_openmp
#include <cstdio>
#include <liboffload>
#include <map>
#include <string>
#include <vector>

static void weigh(const std::map<std::string, int> &masses, const std::vector<std::string> &names) {
  std::vector<int> found(names.size());
  VECTORIZE_OVER(i, names.size());
    auto at = masses.find(names[i]);
    found[i] = at == masses.end() ? -1 : at->second;
  END_VECTORIZE;
  for (int mass : found)
    std::printf("%d\n", mass);
}

int main() {
  weigh({{"H", 1}, {"He", 4}, {"C", 12}}, {"He", "X", "C"});
  weigh({}, {"He"});
}
