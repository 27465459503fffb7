// Ordinary C++ with standard headers and no offloading, to time the compiler on.
#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

std::vector<std::pair<std::string, int>> commonest_words(std::istream &text) {
    std::map<std::string, int> counts;
    for (std::string word; text >> word;) counts[word]++;
    std::vector<std::pair<std::string, int>> all(counts.begin(), counts.end());
    std::sort(all.begin(), all.end(), [](auto &a, auto &b) { return a.second > b.second; });
    return all;
}
