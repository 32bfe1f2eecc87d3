#include "fuzz/reducer.hpp"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "fuzz/edits.hpp"
#include "fuzz/interpreter.hpp"
#include "fuzz/kernel_case.hpp"

namespace clprobe::fuzz {
namespace {

class Reducer {
 public:
  Reducer(Program& failing, const Trials& trials) : best_(failing), trials_(trials) {}

  void reduce() {
    for (auto before = SIZE_MAX; weight_of(best_) < before && trials_.has_time();) {
      before = weight_of(best_);
      const auto all = edits_of(best_);
      std::deque<Edit> waiting(all.begin(), all.end());
      while (!waiting.empty() && trials_.has_time()) try_next(waiting);
    }
  }

 private:
  // Whether it is worth a compilation.
  bool admits(const Program& candidate) try {
    if (weight_of(candidate) >= weight_of(best_) || !is_well_formed(candidate)) return false;
    return !passing_.contains(fingerprint_of(candidate));
  } catch (const Undefined&) {
    return false;
  }

  static std::size_t fingerprint_of(const Program& program) {
    return std::hash<std::string>()(test_file_of(program));
  }

  // Edits are tried side by side, and those that each keep the failure are then tried together.
  void try_next(std::deque<Edit>& waiting) {
    std::vector<Edit> tried;
    std::vector<Program> candidates;
    for (; !waiting.empty() && candidates.size() < trials_.at_once; waiting.pop_front()) {
      auto candidate = best_;
      waiting.front()(candidate);
      if (!admits(candidate)) continue;
      tried.push_back(waiting.front());
      candidates.push_back(std::move(candidate));
    }
    auto failing = trials_.still_failing(candidates);
    if (failing.empty()) {
      for (const auto& candidate : candidates) passing_.insert(fingerprint_of(candidate));
      return;
    }
    std::stable_sort(failing.begin(), failing.end(), [&](auto a, auto b) {
      return weight_of(candidates[a]) < weight_of(candidates[b]);
    });
    best_ = std::move(candidates[failing.front()]);
    std::vector<Program> combined;  // the one with the most edits first
    for (std::size_t i = 1; i < failing.size(); ++i) {
      auto candidate = combined.empty() ? best_ : combined.front();
      const auto before = weight_of(candidate);
      tried[failing[i]](candidate);
      if (weight_of(candidate) < before && admits(candidate))
        combined.insert(combined.begin(), std::move(candidate));
    }
    if (const auto together = trials_.still_failing(combined); !together.empty())
      best_ = std::move(combined[together.front()]);
  }

  Program& best_;
  const Trials& trials_;
  std::unordered_set<std::size_t> passing_;
};

}  // namespace

void reduce_in_place(Program& failing, const Trials& trials) { Reducer(failing, trials).reduce(); }

}  // namespace clprobe::fuzz
