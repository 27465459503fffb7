// Host code of the usual kind: heavy headers, and many instances of templates.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <regex>
#include <sstream>
#include <unordered_map>
#include <vector>

struct Rule {
  virtual ~Rule() = default;
  virtual bool accepts(const std::string &word) const = 0;
};

struct Pattern : Rule {
  explicit Pattern(const std::string &text) : pattern(text) {}
  bool accepts(const std::string &word) const override {
    return std::regex_match(word, pattern);
  }
  std::regex pattern;
};

std::shared_ptr<Rule> makeRule(const std::string &text) {
  return std::make_shared<Pattern>(text);
}

std::map<std::string, int> countWords(const std::string &text, const Rule &rule) {
  std::istringstream in(text);
  std::unordered_map<std::string, int> counts;
  for (std::string word; in >> word;)
    counts[word] += rule.accepts(word);
  return {counts.begin(), counts.end()};
}

void report(const std::map<std::string, int> &counts,
            const std::function<bool(int)> &wanted) {
  for (const auto &[word, count] : counts)
    if (wanted(count))
      std::cout << word << ' ' << count << '\n';
}
