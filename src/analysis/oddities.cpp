#include "analysis/oddities.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace clprobe {
namespace {

// Lower is worse. What a driver does with invalid calls matters less than what it does with valid
// ones, as does a wrong claim. A fault that always shows is the better one to start from.
auto rank(const Result& result) {
  return std::tuple(-static_cast<int>(result.severity), area_of(result.id) == "errors",
                    area_of(result.id) == "info", result.repeatability != Repeatability::always);
}

}  // namespace

std::vector<Oddity> group_into_oddities(const std::vector<Result>& results) {
  std::vector<const Result*> failures;
  for (const auto& result : results) {
    if (result.failed()) failures.push_back(&result);
  }
  std::stable_sort(failures.begin(), failures.end(),
                   [](const Result* a, const Result* b) { return rank(*a) < rank(*b); });

  std::vector<Oddity> oddities;
  std::map<std::string, std::size_t> by_cause;
  for (const auto* failure : failures) {
    const auto& cause = failure->cause.empty() ? failure->id : failure->cause;
    const auto [entry, is_new] = by_cause.try_emplace(cause, oddities.size());
    if (is_new) {
      oddities.push_back(
          {failure->id, failure->severity, failure->summary, failure->advice, failure->spec});
    }
    oddities[entry->second].probes.push_back(failure->id);
  }
  return oddities;
}

}  // namespace clprobe
