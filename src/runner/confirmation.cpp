#include "runner/confirmation.hpp"

#include <algorithm>

#include "runner/symptom.hpp"

namespace clprobe {
namespace {

using Purpose = Run::Purpose;

// With the program already built, these cost next to nothing.
constexpr std::uint64_t repeats_of_a_wrong_result = 3;
constexpr std::uint64_t replays_of_a_sequence = 2;

bool counts(const Run& run, const Run& first) {
  const auto& was = first.seen.failure;
  const auto& now = run.seen.failure;
  return run.purpose != Purpose::alone || run.was_fresh ||
         (was && now && symptom_of(*was) == symptom_of(*now));
}

std::uint64_t tries(const std::vector<Run>& runs, Purpose purpose) {
  return std::count_if(runs.begin(), runs.end(),
                       [&](const Run& run) { return run.purpose == purpose; });
}

// What an exclusive probe measures, or another one waits for, is no work of the compiler's. A
// slower kernel may hide a race, but is no cure for it.
bool may_be_miscompiled(const Probe& probe, const std::vector<Run>& runs) {
  const auto alone = runs_alone(runs);
  if (alone.empty()) return false;
  const auto& failure = alone.front()->seen.failure;
  return failure && failure->kind == Failure::Kind::wrong_result && !failure->spares_some_rounds &&
         probe.kernel.source && probe.isolation != Isolation::exclusive &&
         probe.cost != Cost::sleep;
}

std::optional<Purpose> after_second_failure(const Probe& probe, const std::vector<Run>& runs) {
  const bool is_built_once = !probe.kernel.program_key().empty() && !probe.sequel;
  if (may_be_miscompiled(probe, runs) && is_built_once &&
      tries(runs, Purpose::repeat) < repeats_of_a_wrong_result)
    return Purpose::repeat;
  return std::nullopt;
}

std::optional<Purpose> after_two_passes(const std::vector<Run>& runs) {
  const auto& first = runs.front();
  for (const auto purpose : {Purpose::shared, Purpose::after_history}) {
    if (purpose == Purpose::shared ? !first.seen.shared_program : first.was_fresh) continue;
    if (is_replayed_by(runs, purpose)) break;
    if (tries(runs, purpose) == tally_of(runs, {purpose}).failures) return purpose;
  }
  return std::nullopt;
}

}  // namespace

Tally tally_of(const std::vector<Run>& runs, std::initializer_list<Purpose> purposes) {
  Tally tally;
  for (const auto& run : runs) {
    if (std::count(purposes.begin(), purposes.end(), run.purpose) == 0 ||
        !counts(run, runs.front()))
      continue;
    if (!run.seen.is_blocked()) ++tally.runs;
    if (run.seen.failure) ++tally.failures;
  }
  return tally;
}

std::vector<const Run*> runs_alone(const std::vector<Run>& runs) {
  std::vector<const Run*> alone;
  for (const auto& run : runs) {
    if (run.purpose == Purpose::alone && counts(run, runs.front())) alone.push_back(&run);
  }
  return alone;
}

bool is_replayed_by(const std::vector<Run>& runs, Purpose purpose) {
  return tally_of(runs, {purpose}).failures == replays_of_a_sequence;
}

bool ends_cured(const std::vector<Run>& runs, Purpose purpose) {
  const auto& last = runs.back();
  if (last.purpose != purpose || !last.seen.passed()) return false;
  // Without the optimiser a kernel's limit may be lower, and the failing launch be left out.
  const auto& failure = runs_alone(runs).front()->seen.failure;
  return failure && (failure->launch.empty() || last.seen.launches.contains(failure->launch));
}

std::optional<Purpose> next_run(const Probe& probe, const std::vector<Run>& runs) {
  const auto& first = runs.front();
  if (!first.seen.failure || probe.only_measures || probe.is_sample) return std::nullopt;
  const auto alone = runs_alone(runs);
  if (alone.empty()) return Purpose::alone;
  if (alone.front()->seen.failure) return after_second_failure(probe, runs);
  // A hang is too slow to try more often.
  if (first.followed_risk || alone.front()->seen.is_blocked() ||
      first.seen.is(Failure::Kind::hang)) {
    return std::nullopt;
  }
  if (alone.size() == 1) return Purpose::alone;
  return alone.back()->seen.failure ? std::nullopt : after_two_passes(runs);
}

std::optional<Purpose> next_cure(const Probe& probe, const std::vector<Run>& runs) {
  const auto repeats = tally_of(runs, {Purpose::repeat});
  if (!may_be_miscompiled(probe, runs) || repeats.failures < repeats.runs) return std::nullopt;
  if (tries(runs, Purpose::unoptimised) == 0) return Purpose::unoptimised;
  if (ends_cured(runs, Purpose::unoptimised)) return Purpose::cure;
  return std::nullopt;
}

}  // namespace clprobe
