// The parts of the containers that are in libstdc++'s shared library.
// RUN: %check-targets %s -- -std=c++17
#include <cstdio>
#include <liboffload>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

int main() {
  const int n = 20;
  std::vector<std::set<int>> sets(n);
  std::map<int, double> table;
  std::unordered_map<std::string, int> lengths;
  std::unordered_map<int, int> squares;
  std::vector<std::string> words;
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < i; ++k)
      sets[i].insert(k * 7 % 23);
    table[3 * i] = i * i;
    words.emplace_back(i, char('a' + 9 * i));
    if (i % 3)
      lengths[words[i]] = i;
    squares[i * i] = i;
  }
  static long out[n][6];
  VECTORIZE_OVER(i, n);
    long forward = 0, backward = 0, hashed = 0;
    for (int key : sets[i])
      forward = (forward * 31 + key) % 1000003;
    for (auto it = sets[i].rbegin(); it != sets[i].rend(); ++it)
      backward = (backward * 31 + *it) % 1000003;
    for (const auto &[key, root] : squares)
      hashed = (hashed * 31 + key + root * i) % 1000003;
    const auto found = lengths.find(words[i]);
    out[i][0] = forward;
    out[i][1] = backward;
    out[i][2] = std::prev(table.upper_bound(4 * i))->second;
    out[i][3] = found == lengths.end() ? -1 : found->second;
    out[i][4] = std::hash<std::string>()(words[i]) ^ std::hash<double>()(0.5 * i);
    out[i][5] = hashed + squares.count(i);
  END_VECTORIZE;
  for (auto &r : out)
    std::printf("%ld %ld %ld %ld %lx %ld\n", r[0], r[1], r[2], r[3], r[4], r[5]);
}
