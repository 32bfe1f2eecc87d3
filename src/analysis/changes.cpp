#include "analysis/changes.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace clprobe {
namespace {

struct Ruling {
  Change change;
  std::string remark = {};
};

using ResultsById = std::unordered_map<std::string_view, const Result*>;

ResultsById by_id(const DeviceReport& device) {
  ResultsById results;
  for (const auto& result : device.results) results[result.id] = &result;
  return results;
}

const Result* result_in(const ResultsById& results, std::string_view id) {
  const auto found = results.find(id);
  return found == results.end() ? nullptr : found->second;
}

bool is_erratic(const Result& result) {
  return result.failed() && result.repeatability != Repeatability::always;
}

bool never_ran(const Result* result) {
  return result == nullptr || result->outcome == Outcome::blocked;
}

// More is better for a limit. For a feature this is 1 or 0. Other facts have no better or worse.
std::optional<std::uint64_t> worth_of(const std::string& fact, const Value& value) {
  if (const auto* works = held<bool>(&value)) return *works ? 1 : 0;
  if (fact == "float_atomic_add") return value == Value("none") ? 0 : 1;
  const auto* number = held<std::uint64_t>(&value);
  const bool is_limit = fact.starts_with("max_") || fact == "local_memory_bytes";
  return is_limit && number != nullptr ? std::optional(*number) : std::nullopt;
}

// The probe that tries the most. Without it the fact may be lower.
const char* last_resort_for(const std::string& fact) {
  return fact == "local_memory_bytes"            ? "limits.local.all"
         : fact == "max_group_size"              ? "workgroup.size.above-limit"
         : fact == "max_group_size_with_barrier" ? "barrier.size.above-limit"
                                                 : "";
}

class Judge {
 public:
  Judge(const DeviceReport& before, const DeviceReport& after)
      : before_(by_id(before)), after_(by_id(after)) {
    for (const auto& result : before.results) {
      if (is_erratic(result) && !result.cause.empty()) erratic_causes_.insert(result.cause);
      ran_fewer_ |= !after_.contains(result.id);
    }
    for (const auto& now : after.results) {
      const auto* was = result_in(before_, now.id);
      const bool is_new_trouble = (now.failed() || now.outcome == Outcome::blocked) &&
                                  (was == nullptr || was->outcome == Outcome::ok);
      excused_trouble_ |= is_new_trouble && probe(now.id).change != Change::worse;
    }
  }

  Ruling probe(std::string_view id) const {
    const auto* was = result_in(before_, id);
    const auto* now = result_in(after_, id);
    if (now == nullptr) return {Change::removed};
    if (id == time_spent_id) return {Change::other, "it depends on the machine's load"};
    // No choice of probes can have left these out, so a baseline that lacks one has not had it.
    if (was == nullptr)
      return {is_found_by_running(id) && now->failed() ? Change::worse : Change::added};
    if (now->failed()) return was->failed() ? still_failing(*was, *now) : newly_failing(*was, *now);
    if (now->outcome == Outcome::ok) {
      return is_erratic(*was) ? Ruling{Change::other, "it did not always fail before"}
                              : Ruling{Change::better};
    }
    return was->outcome == Outcome::ok ? no_longer_run(*now) : Ruling{Change::other};
  }

  Ruling fact(const Difference& difference) const {
    const auto& was = difference.variants.front().value;
    const auto& now = difference.variants.back().value;
    if (!was) return {Change::added};
    const auto old_worth = worth_of(difference.name, *was);
    if (!now) {
      const bool is_lost = old_worth.value_or(0) > 0 && !ran_fewer_ && !excused_trouble_;
      return {is_lost ? Change::worse : Change::removed};
    }
    const auto new_worth = worth_of(difference.name, *now);
    if (!old_worth || !new_worth || old_worth == new_worth) return {Change::other};
    // A feature's fact sums up whichever of its probes ran.
    const bool is_feature = held<std::uint64_t>(&*now) == nullptr;
    if (*new_worth > *old_worth) return {is_feature && ran_fewer_ ? Change::other : Change::better};
    if (is_feature && excused_trouble_) return {Change::other, "its probes decide"};
    const auto* last_resort = last_resort_for(difference.name);
    if (before_.contains(last_resort) && !after_.contains(last_resort)) {
      return {Change::other, "not all of it was tried"};
    }
    return {Change::worse};
  }

 private:
  static Ruling still_failing(const Result& was, const Result& now) {
    const bool now_ends_the_program = was.outcome == Outcome::odd && now.outcome != Outcome::odd &&
                                      !is_erratic(was) && !is_erratic(now) &&
                                      now.severity == was.severity;
    return {now.severity > was.severity || now_ends_the_program ? Change::worse : Change::other};
  }

  Ruling newly_failing(const Result& was, const Result& now) const {
    if (was.outcome == Outcome::blocked || was.prevented_by == prevented_by_risk)
      return {Change::added};
    if (is_erratic(now) && now.severity == Severity::note) {
      return {Change::other, "a note that does not always come"};
    }
    if ((is_erratic(now) || now.runs == 1) && erratic_causes_.contains(now.cause)) {
      return {Change::other, "the same cause came and went before"};
    }
    return {Change::worse};
  }

  Ruling no_longer_run(const Result& now) const {
    if (now.prevented_by == prevented_by_risk) return {Change::removed};
    const auto* blocker = result_in(after_, now.blocked_by);
    if (blocker == nullptr || !blocker->failed()) return {Change::worse};
    const auto* blocker_was = result_in(before_, blocker->id);
    if (never_ran(blocker_was)) return {Change::other, "what blocks it did not run before"};
    if (is_erratic(*blocker_was)) return {Change::other, "what blocks it came and went before"};
    return {Change::worse};
  }

  ResultsById before_;
  ResultsById after_;
  std::set<std::string> erratic_causes_;
  bool ran_fewer_ = false;
  bool excused_trouble_ = false;
};

void put_worst_first(std::vector<Difference>& differences) {
  std::stable_sort(differences.begin(), differences.end(),
                   [](const Difference& a, const Difference& b) { return a.change < b.change; });
}

}  // namespace

void judge_device_changes(std::vector<Difference>& differences, const DeviceReport& before,
                          const DeviceReport& after) {
  const Judge judge(before, after);
  for (auto& difference : differences) {
    if (difference.topic == Topic::claim) continue;
    auto ruling =
        difference.topic == Topic::fact ? judge.fact(difference) : judge.probe(difference.name);
    difference.change = ruling.change;
    difference.remark = std::move(ruling.remark);
  }
  put_worst_first(differences);
}

void judge_setup_changes(std::vector<Difference>& differences) {
  for (auto& difference : differences) {
    const auto was = difference.variants.front().severity.value_or(Severity::note);
    const auto now = difference.variants.back().severity;
    if (!now) difference.change = Change::better;
    if (now > was) difference.change = Change::worse;
  }
  put_worst_first(differences);
}

}  // namespace clprobe
