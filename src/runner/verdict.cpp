#include "runner/verdict.hpp"

#include <algorithm>
#include <functional>

#include "pool/machine_limits.hpp"
#include "runner/confirmation.hpp"
#include "runner/symptom.hpp"
#include "text/diagnostics.hpp"
#include "text/format.hpp"
#include "text/redaction.hpp"

namespace clprobe {
namespace {

std::string reason_for(const Obstacle& obstacle) {
  if (obstacle.limit) return in_words(*obstacle.limit);
  const auto& detail = obstacle.detail;
  switch (obstacle.kind) {
    case Obstacle::Kind::too_slow:
      return "the driver answers, but needs more than " + detail + " s for it: raise --timeout";
    case Obstacle::Kind::risky:
      return "it can hang a GPU, and runs on one only with --deep";
    case Obstacle::Kind::busy:
      return "the device is busy: " + detail;
    case Obstacle::Kind::out_of_memory:
      return "clprobe ran out of memory in this probe";
    case Obstacle::Kind::internal_error:
      return "clprobe could not finish this probe: " + detail;
    case Obstacle::Kind::failed_prerequisite:
      return detail + " failed";
    case Obstacle::Kind::family_timed_out:
      return "two probes of " + detail + " timed out";
    case Obstacle::Kind::device_lost:
      return "the device stopped working after " + detail + " timed out";
    case Obstacle::Kind::unconfirmed:
      return "an earlier probe may have damaged the driver, and the run ended too soon to tell";
    default:
      return detail;
  }
}

// As Result::prevented_by spells it.
const char* prevention_by(const Obstacle& obstacle) {
  using enum Obstacle::Kind;
  if (obstacle.limit) return "limit";
  if (obstacle.kind == risky) return prevented_by_risk;
  if (obstacle.kind == busy) return "busy-device";
  if (obstacle.kind == too_slow) return "timeout";
  return obstacle.kind >= unanswered && obstacle.kind < failed_prerequisite ? "error" : "";
}

// Whether another probe's code in the shared program accounts for the failure.
bool is_a_neighbours_victim(const Evidence& evidence, const Observation& basis) {
  if (!basis.shared_program || basis.is(Failure::Kind::wrong_result)) return false;
  // A hang is not replayed.
  if (basis.is(Failure::Kind::hang)) return evidence.has_hanging_neighbour;
  return evidence.has_failing_neighbour && is_replayed_by(evidence.runs, Run::Purpose::shared);
}

Verdict resting_on(const ProbeInfo& probe, const Observation& seen) {
  auto result = result_of(seen);
  result.id = probe.id;
  return {std::move(result), seen};
}

Repeatability repeatability_of(const std::vector<Run>& runs, const Tally& tally) {
  if (tally.failures == tally.runs) return Repeatability::always;
  const bool is_replayed = is_replayed_by(runs, Run::Purpose::shared) ||
                           is_replayed_by(runs, Run::Purpose::after_history);
  return is_replayed ? Repeatability::in_sequence : Repeatability::flaky;
}

// The ways out that have worked. A change to the code comes first, as it costs no speed.
text::Strings tested_workarounds(const ProbeInfo& probe, const Evidence& evidence) {
  const auto& attempts = evidence.attempts;
  const auto good = std::find_if(attempts.begin(), attempts.end(), [](const Attempt& one) {
    return one.worked && (!one.advice.empty() || one.follows_own_advice());
  });
  text::Strings ways;
  if (good != attempts.end()) ways.push_back(good->advice.empty() ? probe.advice : good->advice);
  if (!evidence.curing_setting.empty())
    ways.push_back(text::format("Set {}.", evidence.curing_setting));
  if (ends_cured(evidence.runs, Run::Purpose::cure))
    ways.emplace_back("Build with -cl-opt-disable.");
  return ways;
}

std::string as_alternatives(text::Strings sentences) {
  for (std::size_t i = 1; i < sentences.size(); ++i)
    sentences[i].replace(0, 1, text::lower(sentences[i].substr(0, 1)));
  return text::join(sentences, " Or ");
}

void advise(Result& result, const ProbeInfo& probe, const Evidence& evidence) {
  const auto& attempts = evidence.attempts;
  const bool own_has_failed =
      std::any_of(attempts.begin(), attempts.end(), std::mem_fn(&Attempt::follows_own_advice));
  result.workarounds = tested_workarounds(probe, evidence);
  result.advice_tested = !result.workarounds.empty();
  if (!result.workarounds.empty()) {
    result.advice = as_alternatives(result.workarounds);
  } else if (is_replayed_by(evidence.runs, Run::Purpose::shared)) {
    result.advice = "Split the program, or its kernel, into smaller ones.";
  } else if (result.advice.empty() && !own_has_failed) {
    result.advice = probe.advice;
  }
}

// How a probe has failed can make it matter less than its subject does, or more.
Impact impact_of(const Failure& failure, const ProbeInfo& probe) {
  if (failure.only_sign_of_zero || failure.kind == Failure::Kind::other_error)
    return Impact::pedantic;
  const auto impact = std::min(probe.impact, failure.impact);
  return failure.ends_worker() ? std::max(impact, Impact::rare) : impact;
}

void explain_users_build(Result& result, const Failure& failure) {
  if (failure.kind == Failure::Kind::hang)
    result.advice = "If the file is only slow to build, raise --timeout.";
  const auto position = text::position_in(text::without_folders(failure.message));
  if (failure.kind == Failure::Kind::refusal && !position.empty())
    result.summary = position + ": " + result.summary;
}

// What the other runs, the machine and the probe add to one failure.
void complete(Result& result, const Failure& failure, const ProbeInfo& probe,
              const Evidence& evidence) {
  // A busy machine is the likelier cause of a time-out that does not come again.
  if (result.outcome == Outcome::timeout && result.repeatability != Repeatability::always) {
    result.severity = Severity::note;
  }
  if (failure.spares_some_rounds) result.repeatability = Repeatability::flaky;
  result.impact = impact_of(failure, probe);
  if (result.severity == Severity::note) result.impact = std::min(*result.impact, Impact::rare);
  advise(result, probe, evidence);
  if (is_replayed_by(evidence.runs, Run::Purpose::shared))
    result.summary += ". It works in a program of its own, without other probes' code";
  if (!probe.file.empty() && result.step == "build") explain_users_build(result, failure);
  result.purpose = probe.summary;
  result.fault = fault_of(failure, probe);
  result.spec = failure.spec.empty() ? probe.spec : failure.spec;
  const bool stands_alone = probe.stands_alone && result.severity == Severity::violation;
  result.cause = cause_of(failure, stands_alone ? probe.id : probe.family);
  if (!evidence.diagnosis) return;
  result.advice = evidence.diagnosis->advice;
  result.advice_tested = false;
  result.workarounds.clear();
  if (evidence.diagnosis->cause.empty()) return;
  result.summary = evidence.diagnosis->cause + ", so " + result.summary;
  result.severity = Severity::hazard;
}

}  // namespace

Result result_of(const Observation& seen) {
  if (seen.obstacle && seen.is_blocked()) {
    const auto& obstacle = *seen.obstacle;
    const bool has_blocker = obstacle.kind == Obstacle::Kind::failed_prerequisite;
    return {.outcome = Outcome::blocked,
            .reason = reason_for(obstacle),
            .blocked_by = has_blocker ? obstacle.detail : "",
            .prevented_by = prevention_by(obstacle),
            .log = obstacle.limit ? seen.log : ""};
  }
  Result result{.outcome = seen.obstacle ? Outcome::skipped : Outcome::ok,
                .reason = seen.obstacle ? reason_for(*seen.obstacle) : "",
                .prevented_by = seen.obstacle ? prevention_by(*seen.obstacle) : "",
                .observed = seen.measurement,
                .milliseconds = seen.milliseconds,
                .driver_milliseconds = seen.driver_milliseconds};
  if (!seen.failure) return result;
  const auto& failure = *seen.failure;
  result.outcome = failure.kind == Failure::Kind::hang ? Outcome::timeout
                   : failure.ends_worker()             ? Outcome::crashed
                                                       : Outcome::odd;
  result.severity = severity_of(failure);
  auto complaint = complaint_of(failure);
  result.summary = std::move(complaint.summary);
  result.expected = std::move(complaint.expected);
  result.observed = std::move(complaint.observed);
  result.advice = failure.advice;
  result.log = seen.log.empty() ? seen.output : seen.log;
  result.whole_log = seen.whole_log;
  if (failure.ends_worker() || !failure.call.empty()) result.step = step_of(failure.call);
  if (failure.call.starts_with("cl")) result.call = failure.call;
  return result;
}

Verdict verdict(const ProbeInfo& probe, const Evidence& evidence) {
  using Purpose = Run::Purpose;
  if (evidence.obstacle) return resting_on(probe, {.obstacle = evidence.obstacle});
  const auto& runs = evidence.runs;
  const auto& first = runs.front();
  const auto alone = runs_alone(runs);
  if (first.seen.failure && probe.only_measures) {
    const auto reason =
        "it does not work, nor need it: " + complaint_of(*first.seen.failure).summary;
    return resting_on(probe, {.obstacle = Obstacle{Obstacle::Kind::inapplicable, reason}});
  }
  if (first.seen.failure && first.followed_risk) {
    if (alone.empty())
      return resting_on(probe, {.obstacle = Obstacle{Obstacle::Kind::unconfirmed}});
    if (!alone.front()->seen.failure) return resting_on(probe, alone.front()->seen);
  }

  // A failure of the probe's own code, on its own, is better evidence than the first.
  auto basis = first.seen;
  for (const auto* run : alone) {
    if (run->seen.failure) basis = run->seen;
    // A neighbour in its program may have ended the first run before it measured anything.
    if (basis.facts.empty()) basis.facts = run->seen.facts;
  }
  auto judged = resting_on(probe, basis);
  if (!basis.failure) return judged;

  const auto tally = tally_of(runs, {Purpose::first, Purpose::alone, Purpose::repeat,
                                     Purpose::shared, Purpose::after_history});
  if (tally.failures < tally.runs && is_a_neighbours_victim(evidence, basis)) {
    return resting_on(probe, {.facts = basis.facts});
  }
  judged.result.runs = tally.runs;
  judged.result.failures = tally.failures;
  judged.result.repeatability = repeatability_of(runs, tally);
  complete(judged.result, *basis.failure, probe, evidence);
  return judged;
}

}  // namespace clprobe
