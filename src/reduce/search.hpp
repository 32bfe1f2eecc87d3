#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <unordered_set>
#include <vector>

// Cuts a failing case down. It knows neither what a case is made of, nor what it is to fail.
namespace clprobe::reduce {

// Makes a case simpler, or does nothing if its part has gone.
template <class Case>
using Edit = std::function<void(Case&)>;

template <class Case>
struct Rules {
  // The boldest come first. It may label the case's parts, so that the edits find them.
  std::function<std::vector<Edit<Case>>(Case&)> edits_of;
  // An edit is progress only if this falls, so the search ends.
  std::function<std::size_t(const Case&)> weight_of;
  // Equal for cases that a driver cannot tell apart. None for one that is not worth a trial.
  std::function<std::optional<std::size_t>(const Case&)> fingerprint_of;
};

template <class Case>
struct Trials {
  // The positions of some of those that still fail in the same way, in rising order. It gives none
  // only if none does, or if the time is up.
  std::function<std::vector<std::size_t>(const std::vector<Case>&)> still_failing;
  std::function<bool()> has_time;
  std::size_t at_once = 1;
};

template <class Case>
class Search {
 public:
  Search(Case& failing, const Rules<Case>& rules, const Trials<Case>& trials)
      : best_(failing), rules_(rules), trials_(trials) {}

  // At every step the case is still valid, and still fails.
  void run() {
    for (auto before = SIZE_MAX; rules_.weight_of(best_) < before && trials_.has_time();) {
      before = rules_.weight_of(best_);
      const auto all = rules_.edits_of(best_);
      std::deque<Edit<Case>> waiting(all.begin(), all.end());
      while (!waiting.empty() && trials_.has_time()) try_next(waiting);
    }
  }

 private:
  // Its fingerprint, if it is worth a compilation.
  std::optional<std::size_t> admitted(const Case& candidate) const {
    if (rules_.weight_of(candidate) >= rules_.weight_of(best_)) return std::nullopt;
    const auto fingerprint = rules_.fingerprint_of(candidate);
    return fingerprint && passing_.contains(*fingerprint) ? std::nullopt : fingerprint;
  }

  // Edits are tried side by side, and those that each keep the failure are then tried together.
  void try_next(std::deque<Edit<Case>>& waiting) {
    std::vector<Edit<Case>> tried;
    std::vector<Case> candidates;
    std::unordered_set<std::size_t> fingerprints;
    for (; !waiting.empty() && candidates.size() < trials_.at_once; waiting.pop_front()) {
      auto candidate = best_;
      waiting.front()(candidate);
      const auto fingerprint = admitted(candidate);
      if (!fingerprint) continue;
      fingerprints.insert(*fingerprint);
      tried.push_back(waiting.front());
      candidates.push_back(std::move(candidate));
    }
    auto failing = trials_.still_failing(candidates);
    if (failing.empty()) return passing_.merge(fingerprints);
    std::stable_sort(failing.begin(), failing.end(), [&](auto a, auto b) {
      return rules_.weight_of(candidates[a]) < rules_.weight_of(candidates[b]);
    });
    best_ = std::move(candidates[failing.front()]);
    std::vector<Case> combined;  // the one with the most edits first
    for (std::size_t i = 1; i < failing.size(); ++i) {
      auto candidate = combined.empty() ? best_ : combined.front();
      const auto before = rules_.weight_of(candidate);
      tried[failing[i]](candidate);
      if (rules_.weight_of(candidate) < before && admitted(candidate))
        combined.insert(combined.begin(), std::move(candidate));
    }
    if (const auto together = trials_.still_failing(combined); !together.empty())
      best_ = std::move(combined[together.front()]);
  }

  Case& best_;
  const Rules<Case>& rules_;
  const Trials<Case>& trials_;
  std::unordered_set<std::size_t> passing_;
};

}  // namespace clprobe::reduce
