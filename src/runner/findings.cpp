#include "runner/findings.hpp"

#include <algorithm>
#include <map>

namespace clprobe {
namespace {

class Summing {
 public:
  Summing(const Plan& plan, const std::vector<Standing>& standings)
      : plan_(plan), standings_(standings) {}

  Findings run() const {
    Findings findings;
    std::map<std::string, std::vector<std::pair<Outcome, bool>>> witnesses;
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      const auto& fact = plan_[i].probe->fact;
      auto outcome = Outcome::blocked;
      if (standings_[i].has_result()) {
        outcome = findings.results.emplace_back(result_of(i)).outcome;
        for (const auto& [name, value] : attempt(i).facts) findings.facts[name] = value;
      }
      if (!fact.empty()) witnesses[fact].emplace_back(outcome, standings_[i].unclaimed);
    }
    for (const auto& [fact, outcomes] : witnesses) {
      if (const auto works = verdict(outcomes)) findings.facts[fact] = *works;
    }
    return findings;
  }

 private:
  const Attempt& attempt(std::size_t position) const {
    return standings_[position].sighting.attempt;
  }

  // Each witness is an outcome, and whether the device disclaimed the feature.
  static std::optional<bool> verdict(const std::vector<std::pair<Outcome, bool>>& witnesses) {
    bool passed = false;
    bool blocked = false;
    bool disclaimed = true;
    for (const auto& [outcome, unclaimed] : witnesses) {
      if (Result{.outcome = outcome}.failed()) return false;
      passed |= outcome == Outcome::ok;
      blocked |= outcome == Outcome::blocked;
      disclaimed &= unclaimed;
    }
    if (disclaimed) return false;
    return passed && !blocked ? std::optional(true) : std::nullopt;
  }

  // It passed alone, and its program holds the code of a probe that did not.
  bool is_victim_of_a_neighbour(std::size_t position) const {
    const auto& own = attempt(position);
    if (!own.shared_program || own.wrong_result || own.result.failures == own.result.runs)
      return false;
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      if (i == position || plan_[i].program != plan_[position].program) continue;
      const auto& other = attempt(i);
      if (other.result.outcome == Outcome::blocked) return true;
      if (other.result.failed() && !other.shared_program) return true;
    }
    return false;
  }

  // The control that failed with the same error code, if there is one.
  const Probe* control_with_same_error(std::size_t position) const {
    const auto& code = attempt(position).result.observed;
    if (text::has(plan_[position].probe->controls, code)) return nullptr;
    for (std::size_t i = 0; i < plan_.size(); ++i) {
      const auto& control = attempt(i).result;
      if (control.failed() && control.observed == code &&
          text::has(plan_[i].probe->controls, code)) {
        return plan_[i].probe;
      }
    }
    return nullptr;
  }

  Result result_of(std::size_t position) const {
    const auto& probe = *plan_[position].probe;
    auto result = attempt(position).result;
    if (!result.failed()) return result;
    // Its confirmation never came.
    if (standings_[position].sighting.followed_risk) {
      return {
          .id = probe.id,
          .outcome = Outcome::blocked,
          .reason =
              "an earlier probe may have damaged the driver, and the run ended too soon to tell"};
    }
    if (is_victim_of_a_neighbour(position)) return {.id = probe.id};
    if (const auto* control = control_with_same_error(position)) {
      return {.id = probe.id, .outcome = Outcome::blocked, .reason = control->id + " failed"};
    }
    result.purpose = probe.summary;
    result.spec = probe.spec;
    result.advice = text::trim(result.advice + " " + probe.advice);
    result.cause = cause_of(probe, attempt(position));
    return result;
  }

  const Plan& plan_;
  const std::vector<Standing>& standings_;
};

}  // namespace

Findings sum_up(const Plan& plan, const std::vector<Standing>& standings) {
  return Summing(plan, standings).run();
}

}  // namespace clprobe
