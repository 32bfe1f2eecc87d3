#include "runner/confirmation.hpp"

#include "text/diagnostics.hpp"
#include "text/format.hpp"

namespace clprobe {
namespace {

// With the program already built, these cost next to nothing.
constexpr int repeats_of_a_wrong_result = 3;
constexpr int replays_of_a_sequence = 2;

class Confirmation {
 public:
  Confirmation(Examiner& examiner, const Probe& probe, const Sighting& first)
      : examiner_(examiner), probe_(probe), first_(first), evidence_(first.attempt) {}

  Attempt run() {
    const bool fails_again = fails_alone();
    if (!fails_again && first_.followed_risk) return last_pass_;
    // A run that was blocked, as when no worker can start, is no sign that the probe can pass.
    if (last_pass_.result.outcome == Outcome::blocked) return evidence_;
    const auto repeatability = fails_again ? after_second_failure() : after_a_pass();
    auto& result = evidence_.result;
    result.repeatability = repeatability;
    result.runs = runs_;
    result.failures = failures_;
    // A busy machine is the likelier cause of a time-out that does not come again.
    if (result.outcome == Outcome::timeout && repeatability != Repeatability::always) {
      result.severity = Severity::note;
    }
    return evidence_;
  }

 private:
  bool count(const Attempt& attempt) {
    if (attempt.result.outcome != Outcome::blocked) ++runs_;
    if (attempt.result.failed()) ++failures_;
    return attempt.result.failed();
  }

  // A failure of the probe's own code, on its own, is better evidence than the first sighting.
  bool fails_alone() {
    const bool is_fresh = examiner_.is_fresh();
    auto attempt = examiner_.run(probe_, {.id = probe_.id});
    const bool is_as_before =
        attempt.result.failed() && cause_of(probe_, attempt) == cause_of(probe_, first_.attempt);
    if (!is_fresh && !is_as_before) {
      examiner_.retire_worker();
      return fails_alone();
    }
    if (!count(attempt)) {
      // A neighbour in its program may have ended the first attempt before it measured anything.
      if (evidence_.facts.empty()) evidence_.facts = attempt.facts;
      last_pass_ = std::move(attempt);
      return false;
    }
    evidence_ = std::move(attempt);
    return true;
  }

  Repeatability after_second_failure() {
    // What an exclusive probe measures is no work of the optimiser's.
    if (!evidence_.wrong_result || !probe_.kernel.source ||
        probe_.isolation == Isolation::exclusive) {
      return Repeatability::always;
    }
    if (!probe_.kernel.program_key().empty() && !probe_.sequel) {
      for (int i = 0; i < repeats_of_a_wrong_result; ++i) {
        count(examiner_.run(probe_, {.id = probe_.id}));
      }
    }
    if (failures_ < runs_) return Repeatability::flaky;
    const auto unoptimised = examiner_.run(probe_, {.id = probe_.id, .unoptimised = true});
    if (unoptimised.result.outcome == Outcome::ok) {
      evidence_.result.advice = "Build with -cl-opt-disable, which gives the right result.";
    }
    return Repeatability::always;
  }

  bool fails_after(const History& history) {
    bool fails = true;
    for (int i = 0; fails && i < replays_of_a_sequence; ++i) {
      examiner_.replay(history);
      fails = count(examiner_.run(probe_, first_.job));
    }
    examiner_.retire_worker();
    return fails;
  }

  Repeatability after_a_pass() {
    if (first_.attempt.result.outcome == Outcome::timeout) return Repeatability::flaky;
    examiner_.retire_worker();
    if (fails_alone()) return Repeatability::flaky;
    if (first_.attempt.shared_program && fails_after({})) {
      evidence_.result.summary += ". It works in a program of its own, without other probes' code";
      evidence_.result.advice = "Split the program, or its kernel, into smaller ones.";
      return Repeatability::in_sequence;
    }
    const bool needs_history = !first_.history.empty() && fails_after(first_.history);
    return needs_history ? Repeatability::in_sequence : Repeatability::flaky;
  }

  Examiner& examiner_;
  const Probe& probe_;
  const Sighting& first_;
  Attempt evidence_;
  Attempt last_pass_;
  std::uint64_t runs_ = 1;
  std::uint64_t failures_ = 1;
};

}  // namespace

std::string cause_of(const Probe& probe, const Attempt& attempt) {
  if (attempt.symptom_is_telling) return text::without_overloads(attempt.symptom);
  return text::format("{} ({}): {}", probe.family, name_of(attempt.result.severity),
                      attempt.symptom.empty() ? "unexpected behaviour" : attempt.symptom);
}

Attempt confirm(Examiner& examiner, const Probe& probe, const Sighting& first) {
  return Confirmation(examiner, probe, first).run();
}

}  // namespace clprobe
