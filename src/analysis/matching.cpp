#include "analysis/matching.hpp"

#include <algorithm>
#include <cctype>
#include <tuple>

#include "text/strings.hpp"

namespace clprobe {
namespace {

text::Strings words_of(const std::string& name) {
  auto letters = text::lower(name);
  std::replace_if(
      letters.begin(), letters.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  auto words = text::words(letters);
  std::erase_if(words, [](const auto& word) { return text::has({"r", "tm", "opencl"}, word); });
  return words;
}

// From 0 to 1: the share of their words that two names have in common.
double likeness(const std::string& a, const std::string& b) {
  if (a == b) return 1;
  const auto first = words_of(a);
  const auto second = words_of(b);
  const auto shared = std::count_if(first.begin(), first.end(),
                                    [&](const auto& word) { return text::has(second, word); });
  return static_cast<double>(shared) /
         static_cast<double>(std::max(first.size(), second.size()) + 1);
}

struct Candidate {
  std::tuple<double, double, bool, bool> score;
  std::size_t before;
  std::size_t after;
};

}  // namespace

std::vector<const DeviceReport*> match_devices(const std::vector<DeviceReport>& before,
                                               const std::vector<DeviceReport>& after) {
  constexpr double akin = 0.3;
  std::vector<Candidate> candidates;
  for (std::size_t b = 0; b < before.size(); ++b) {
    for (std::size_t a = 0; a < after.size(); ++a) {
      const auto& was = before[b];
      const auto& now = after[a];
      const auto platform = likeness(was.platform, now.platform);
      const auto name = likeness(was.name, now.name);
      const bool may_be_same = platform == 1 || (platform >= akin && name >= akin);
      if (was.type != now.type || !may_be_same) continue;
      candidates.push_back(
          {{platform, name, was.driver_version == now.driver_version, was.number == now.number},
           b,
           a});
    }
  }
  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Candidate& x, const Candidate& y) { return x.score > y.score; });
  std::vector<const DeviceReport*> matches(before.size());
  std::vector<bool> is_taken(after.size());
  for (const auto& candidate : candidates) {
    if (matches[candidate.before] != nullptr || is_taken[candidate.after]) continue;
    matches[candidate.before] = &after[candidate.after];
    is_taken[candidate.after] = true;
  }
  return matches;
}

}  // namespace clprobe
