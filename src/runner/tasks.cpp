#include "runner/tasks.hpp"

#include <algorithm>

namespace clprobe {
namespace {

// The later goes first. What costs a worker comes last, when the worker needs no successor.
enum class Rank : std::uint8_t {
  costs_a_worker,
  damaging,
  invalid_call,
  advice,
  rerun,
  ordinary,
  long_build,
  everyday,
  akin,
  awaited,
  long_wait,
  // The rest is urgent.
  slow_suspect,
  everyday_rerun,
  suspect,
  first_everyday_rerun
};
constexpr int steps_in_a_rank = 1 << 20;

void set_rank(Task& task, Rank rank, std::size_t step) {
  task.priority = static_cast<int>(rank) * steps_in_a_rank +
                  static_cast<int>(std::min<std::size_t>(step, steps_in_a_rank - 1));
  task.urgency = std::max(static_cast<int>(rank) - static_cast<int>(Rank::long_wait), 0);
}

Rank rank_of(const PlannedProbe& planned) {
  const auto& probe = *planned.probe;
  const bool is_slow = probe.cost == Cost::long_build;
  if (planned.suspicion == Suspicion::recorded) return is_slow ? Rank::slow_suspect : Rank::suspect;
  if (probe.cost == Cost::crash) return Rank::costs_a_worker;
  if (planned.starts_early && !is_slow) return Rank::long_wait;
  if (planned.is_awaited && probe.isolation == Isolation::none) return Rank::awaited;
  if (planned.suspicion != Suspicion::none && !is_slow && probe.isolation == Isolation::none)
    return planned.suspicion == Suspicion::akin ? Rank::akin : Rank::everyday;
  if (is_slow) return Rank::long_build;
  if (probe.isolation == Isolation::damaging) return Rank::damaging;
  if (probe.isolation == Isolation::invalid_call) return Rank::invalid_call;
  return Rank::ordinary;
}

std::size_t step_of(const PlannedProbe& planned) {
  // A small program gives its answer soonest.
  if (planned.suspicion == Suspicion::recorded) return steps_in_a_rank - planned.sharers;
  // What could hold up the end of a run goes first: a large program, and before it a probe that
  // shares none, which is often because it fails on some driver.
  return planned.sharers == 1 ? steps_in_a_rank : planned.sharers;
}

bool goes_last(const PlannedProbe& planned) {
  return rank_of(planned) < Rank::ordinary || planned.probe->isolation == Isolation::exclusive;
}

Rank rank_of(Haste haste) {
  return haste == Haste::none         ? Rank::rerun
         : haste == Haste::next_round ? Rank::everyday_rerun
                                      : Rank::first_everyday_rerun;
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

Task task_for(const Probe& probe, Rank rank, std::size_t step) {
  Task task{.job = job_of(probe),
            .needs = needs_of(probe.isolation),
            .sleeps = probe.cost == Cost::sleep};
  set_rank(task, rank, step);
  return task;
}

// These come after the ordinary probes, which may show that another probe's advice is the one to
// try.
Task advice_task(const Probe& probe) {
  auto task = task_for(probe, Rank::advice, 0);
  // It must not pass or fail for what another probe has done to the driver.
  task.needs.tolerates = std::min(task.needs.tolerates, Wear::ordinary);
  return task;
}

}  // namespace

Job job_of(const Probe& probe) {
  return {.id = probe.id,
          .test = probe.test ? std::optional(*probe.test) : std::nullopt,
          .is_sample = probe.is_sample,
          .starts_cold = probe.isolation == Isolation::cold_start,
          .then_exit = probe.isolation == Isolation::ends_process};
}

bool goes_before(const PlannedProbe& a, const PlannedProbe& b) {
  return std::pair(!goes_last(a), a.suspicion) > std::pair(!goes_last(b), b.suspicion);
}

Task first_task(const PlannedProbe& planned, bool is_confirmed) {
  const auto& probe = *planned.probe;
  auto task = task_for(probe, rank_of(planned), step_of(planned));
  task.builds_slowly = probe.cost == Cost::long_build || probe.cost == Cost::second_context;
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
  // The latest failure first, so that one worker can take them all without repeating the order in
  // which they failed.
  auto task = task_for(*planned.probe, rank_of(first.haste), first.order);
  auto& needs = task.needs;
  const auto& failure = runs.front().seen.failure;
  if (needs.leaves == Wear::ordinary) needs.leaves = Wear::light;
  if (purpose == Purpose::repeat) return task;
  if (spares_workers && runs.size() == 1 && needs.leaves <= Wear::misused && failure &&
      !failure->ends_worker()) {
    // Another failure's rerun may come before it, unless that probe came before it at first too.
    needs.tolerates = needs.leaves;
    task.yields = !planned.is_awaited && first.haste == Haste::none;
    for (const auto& job : first.history) needs.avoids.insert(job->id);
    return task;
  }
  needs.tolerates = std::min(needs.tolerates, Wear::none);
  if (failure && failure->ends_worker() && !runs.front().seen.shared_program)
    needs.leaves = Wear::spent;
  if (purpose == Purpose::alone) return task;
  task.job.build = first.build;
  needs.leaves = Wear::spent;
  if (purpose == Purpose::after_history) task.replay = first.history;
  return task;
}

Task device_check_task() {
  Task task{.job = {"smoke.new-kernel"}, .needs = {Wear::ordinary, Wear::light}};
  set_rank(task, Rank::first_everyday_rerun, steps_in_a_rank);
  return task;
}

Task workaround_task(const Probe& probe, std::size_t index, bool tries_all) {
  auto task = advice_task(probe);
  task.job.workaround = index;
  if (!tries_all) return task;
  const auto all = probe.workarounds();
  const auto program = all.at(index).kernel.program_key();
  for (const auto& other : all) {
    if (!program.empty() && other.kernel.program_key() == program)
      task.job.build.shared_parts.push_back(other.kernel.name);
  }
  return task;
}

Task unoptimised_task(const Probe& probe, Run::Purpose purpose) {
  auto task = advice_task(probe);
  task.job.build.unoptimised = true;
  // A cure's new worker would otherwise start last of all, and hold up the end.
  set_rank(task, Rank::rerun, steps_in_a_rank);
  // The option may outlive its build, and would then hide the failures of ordinary probes.
  if (task.needs.leaves == Wear::ordinary) task.needs = {Wear::light, Wear::light};
  task.yields = purpose == Run::Purpose::unoptimised;
  if (purpose == Run::Purpose::cure)
    task.needs = {std::min(task.needs.tolerates, Wear::none), Wear::spent};
  return task;
}

Task setting_task(const Probe& probe) {
  auto task = advice_task(probe);
  task.needs = {Wear::light, Wear::light};
  // So that one new worker can take them all.
  task.yields = true;
  return task;
}

}  // namespace clprobe
