#include "runner/findings.hpp"

#include <algorithm>
#include <map>

#include "launch/test_file.hpp"

namespace clprobe {
namespace {

using Verdicts = std::vector<std::optional<Verdict>>;

Verdicts verdicts_on(const Plan& plan, const std::vector<Evidence>& evidence) {
  Verdicts all(plan.size());
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (!plan[i].probe->is_sample && (evidence[i].obstacle || !evidence[i].runs.empty()))
      all[i] = verdict(*plan[i].probe, evidence[i]);
  }
  return all;
}

// 0 unless it has failed with an error code.
cl_int error_code(const Observation& seen) {
  return seen.failure && !seen.failure->ends_worker() ? seen.failure->status : 0;
}

// Adds what the failure of the probe at `cause` means for the others.
void spread_failure(const Plan& plan, const Verdicts& verdicts, std::size_t cause,
                    std::vector<Evidence>& evidence) {
  const auto& control = *plan[cause].probe;
  const auto& seen = verdicts[cause].value().basis;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto& other = verdicts[i];
    if (i == cause || !other || !other->result.failed()) continue;
    if (plan[i].program == plan[cause].program && (seen.is_blocked() || !seen.shared_program)) {
      evidence[i].has_failing_neighbour = true;
      evidence[i].has_hanging_neighbour |= seen.is_blocked() || seen.is(Failure::Kind::hang);
    }
    const auto code = control.controls_status;
    if (code != 0 && error_code(seen) == code && error_code(other->basis) == code &&
        plan[i].probe->controls_status != code && !evidence[i].obstacle) {
      evidence[i].obstacle = {Obstacle::Kind::failed_prerequisite, control.id};
    }
  }
}

// The traits that all failures with the lead's cause have, and that it cannot do without.
std::string shared_traits(const Plan& plan, const Verdicts& verdicts, std::size_t lead,
                          const std::vector<Attempt>& attempts) {
  auto traits = plan[lead].probe->traits;
  std::size_t failures = 0;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto& other = verdicts[i];
    if (!other || plan[i].family != plan[lead].family ||
        other->result.cause != verdicts[lead].value().result.cause)
      continue;
    ++failures;
    std::erase_if(traits, [&](const auto& one) { return !text::has(plan[i].probe->traits, one); });
  }
  text::Strings needed;
  for (const auto& attempt : attempts) {
    if (attempt.worked && text::has(traits, attempt.avoids)) needed.push_back(attempt.avoids);
  }
  if (needed.empty() && (failures == 1 || traits.empty())) return "";
  return ", if it has " + text::listed(needed.empty() ? traits : needed);
}

// What the probes that name one fact have shown.
struct Support {
  bool passed = false;
  bool failed = false;
  bool unknown = false;
  bool disclaimed = true;

  void add(const std::optional<Verdict>& judged) {
    const auto seen = judged ? judged->basis : Observation{.obstacle = Obstacle()};
    // A time-out or a kill that does not come again says nothing against the feature.
    const bool is_mishap = judged && judged->result.repeatability == Repeatability::flaky &&
                           (seen.is(Failure::Kind::hang) || seen.is(Failure::Kind::killed));
    passed |= seen.passed() || is_mishap;
    failed |= seen.failure && !is_mishap;
    unknown |= seen.is_blocked();
    disclaimed &= seen.obstacle && seen.obstacle->kind == Obstacle::Kind::unclaimed;
  }
};

}  // namespace

Findings sum_up(const Plan& plan, std::vector<Evidence> evidence, bool keep_logs) {
  auto verdicts = verdicts_on(plan, evidence);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto& one = verdicts[i];
    if (one && (one->result.failed() || one->basis.is_blocked()))
      spread_failure(plan, verdicts, i, evidence);
  }
  verdicts = verdicts_on(plan, evidence);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (auto& one = verdicts[i]; one && !one->result.fault.empty() && !evidence[i].attempts.empty())
      one->result.fault += shared_traits(plan, verdicts, i, evidence[i].attempts);
  }

  Findings findings;
  std::map<std::string, Support> features;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    const auto& probe = *plan[i].probe;
    auto& judged = verdicts[i];
    if (probe.is_sample) continue;
    if (evidence[i].is_spared) {
      findings.spared.push_back(probe.id);
      const auto other = plan[i].representative.value();
      if (!plan[other].probe->is_sample) continue;
      // A sample measures what its probe does.
      const auto& seen = evidence[other].runs.front().seen;
      findings.facts.insert(seen.facts.begin(), seen.facts.end());
      if (!probe.fact.empty() && seen.passed()) features[probe.fact].add(Verdict());
      continue;
    }
    if (!probe.fact.empty()) features[probe.fact].add(judged);
    if (!judged) continue;
    auto& [result, seen] = *judged;
    for (const auto& [name, value] : seen.facts) findings.facts[name] = value;
    // The log of a user's own kernel is part of the answer.
    if (probe.test && !result.failed()) {
      result.log = seen.log;
      result.whole_log = seen.whole_log;
    }
    using Check = launch::KernelTest::Check;
    result.is_build_of_file =
        !probe.file.empty() && probe.test && probe.test->check <= Check::build_and_describe;
    result.is_only_built = probe.test && probe.test->check == Check::build_and_describe &&
                           result.outcome == Outcome::ok;
    if (result.is_only_built) result.reason = only_built;
    result.file = probe.file;
    if (seen.obstacle && seen.is_blocked()) findings.obstacles.push_back(*seen.obstacle);
    if (keep_logs) result.log = text::trim(seen.log + "\n" + seen.output);
    findings.results.push_back(std::move(result));
  }
  for (const auto& [name, support] : features) {
    if (support.failed || support.disclaimed) {
      findings.facts[name] = false;
    } else if (support.passed && !support.unknown) {
      findings.facts[name] = true;
    }
  }
  return findings;
}

}  // namespace clprobe
