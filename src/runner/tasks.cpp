#include "runner/tasks.hpp"

#include <algorithm>

namespace clprobe {
namespace {

// The later goes first. What costs a worker comes last, when the worker needs no successor.
enum class Rank : std::uint8_t {
  costs_a_worker,
  damaging,
  invalid_call,
  rerun,
  ordinary,
  awaited,
  early
};
constexpr int steps_in_a_rank = 1 << 20;

int priority_of(Rank rank, std::size_t step) {
  return static_cast<int>(rank) * steps_in_a_rank +
         static_cast<int>(std::min<std::size_t>(step, steps_in_a_rank - 1));
}

Rank rank_of(const PlannedProbe& planned) {
  const auto& probe = *planned.probe;
  if (probe.cost == Cost::crash) return Rank::costs_a_worker;
  if (planned.starts_early) return Rank::early;
  if (probe.isolation == Isolation::damaging) return Rank::damaging;
  if (probe.isolation == Isolation::invalid_call) return Rank::invalid_call;
  return planned.is_awaited ? Rank::awaited : Rank::ordinary;
}

Constraints needs_of(Isolation isolation) {
  switch (isolation) {
    case Isolation::damaging:
      return {Wear::damaged, Wear::damaged};
    case Isolation::invalid_call:
      return {Wear::damaged, Wear::misused};
    case Isolation::ends_process:
      return {Wear::none, Wear::spent};
    case Isolation::cold_start:
      return {Wear::unstarted, Wear::spent};
    default:
      return {.exclusive = isolation == Isolation::exclusive};
  }
}

}  // namespace

Job job_of(const Probe& probe) {
  return {.id = probe.id,
          .test = probe.test ? std::optional(*probe.test) : std::nullopt,
          .starts_cold = probe.isolation == Isolation::cold_start,
          .then_exit = probe.isolation == Isolation::ends_process};
}

bool goes_last(const PlannedProbe& planned) {
  return rank_of(planned) < Rank::ordinary || planned.probe->isolation == Isolation::exclusive;
}

Task first_task(const PlannedProbe& planned, bool is_confirmed) {
  const auto& probe = *planned.probe;
  // What could hold up the end of a run goes first: a large program, and before it a probe that
  // shares none, which is often because it fails on some driver.
  Task task{.job = job_of(probe),
            .priority = priority_of(rank_of(planned),
                                    planned.sharers == 1 ? steps_in_a_rank : planned.sharers),
            .needs = needs_of(probe.isolation),
            .builds_slowly = probe.cost == Cost::long_build || probe.cost == Cost::second_context,
            .sleeps = probe.cost == Cost::sleep};
  if (!goes_last(planned)) task.program = planned.program;
  // A worker keeps that context as it keeps a program.
  if (probe.cost == Cost::second_context) task.program = planned.family;
  // Only a confirmation could clear a probe that fails for the damage done by another.
  if (!is_confirmed && task.needs.leaves == Wear::damaged) task.needs.leaves = Wear::spent;
  return task;
}

Task rerun_task(const PlannedProbe& planned, Run::Purpose purpose, const std::vector<Run>& runs,
                const FirstFailure& first, bool spares_workers) {
  using Purpose = Run::Purpose;
  const auto& probe = *planned.probe;
  // The latest failure first, so that one worker can take them all without repeating the order in
  // which they failed.
  Task task{.job = job_of(probe),
            .priority = priority_of(Rank::rerun, first.order),
            .needs = needs_of(probe.isolation),
            .sleeps = probe.cost == Cost::sleep};
  auto& needs = task.needs;
  const auto& failure = runs.front().seen.failure;
  if (needs.leaves == Wear::ordinary) needs.leaves = Wear::light;
  task.job.build.unoptimised = purpose == Purpose::unoptimised || purpose == Purpose::cure;
  if (purpose == Purpose::repeat || purpose == Purpose::unoptimised) return task;
  if (spares_workers && runs.size() == 1 && needs.leaves <= Wear::misused && failure &&
      !failure->ends_worker()) {
    // Another failure's rerun may come before it, unless that probe came before it at first too.
    needs.tolerates = needs.leaves;
    task.yields = !planned.is_awaited;
    for (const auto& job : first.history) needs.avoids.insert(job->id);
    return task;
  }
  needs.tolerates = std::min(needs.tolerates, Wear::none);
  if (purpose == Purpose::cure ||
      (failure && failure->ends_worker() && !runs.front().seen.shared_program))
    needs.leaves = Wear::spent;
  if (purpose == Purpose::alone || purpose == Purpose::cure) return task;
  task.job.build = first.build;
  needs.leaves = Wear::spent;
  if (purpose == Purpose::after_history) task.replay = first.history;
  return task;
}

Task workaround_task(const Probe& probe, std::size_t index) {
  Task task{.job = job_of(probe),
            .priority = priority_of(Rank::rerun, 0),
            .needs = needs_of(probe.isolation),
            .sleeps = probe.cost == Cost::sleep};
  task.job.workaround = index;
  // It must not pass or fail for what another probe has done to the driver.
  task.needs.tolerates = std::min(task.needs.tolerates, Wear::ordinary);
  return task;
}

Task setting_task(const Probe& probe) {
  return {.job = job_of(probe),
          .priority = priority_of(Rank::rerun, 0),
          .needs = {Wear::light, Wear::light},
          .yields = true};
}

}  // namespace clprobe
