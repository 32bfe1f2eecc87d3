#include "runner/schedule.hpp"

#include <algorithm>

#include "probe/catalog.hpp"
#include "runner/confirmation.hpp"

namespace clprobe {
namespace {

constexpr int timeouts_that_block_a_family = 2;

}  // namespace

Schedule::Schedule(const Plan& plan, Devices& devices, std::size_t device, bool confirm,
                   Listeners listeners)
    : plan_(plan),
      devices_(devices),
      device_(device),
      confirm_(confirm),
      listeners_(std::move(listeners)),
      evidence_(plan.size()),
      entries_(plan.size()),
      families_(plan.size()),
      sharing_(plan),
      advice_(plan, devices, device, evidence_) {}

void Schedule::start(const Claims& claims, bool takes_risks) {
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    try {
      const auto reason = unmet_need(plan_[i].probe->needs, claims);
      if (!reason.empty()) {
        finish(i, Obstacle{Obstacle::Kind::unclaimed, reason});
      } else if (plan_[i].probe->may_hang_a_gpu && claims.is_gpu() && !takes_risks) {
        finish(i, Obstacle{Obstacle::Kind::risky});
      }
    } catch (const ClaimMissing& missing) {
      finish(i, Obstacle{Obstacle::Kind::unanswered, missing.what()});
    }
  }
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    // Code that the device never claimed to support stays out of shared programs.
    if (entries_[i].stage != Stage::done) sharing_.join(i);
    families_[plan_[i].family].members.push_back(i);
    for (const auto* ties : {&plan_[i].prerequisites, &plan_[i].controls}) {
      for (const auto awaited : *ties) entries_[awaited].dependants.push_back(i);
    }
    if (const auto other = plan_[i].representative) entries_[*other].dependants.push_back(i);
  }
  for (std::size_t i = 0; i < plan_.size(); ++i) settle(i);
  for (std::size_t i = 0; i < plan_.size(); ++i) advance_family(i);
}

// Once all that a probe waits for is done, it is either ready or finished without a run.
void Schedule::settle(std::size_t position) {
  const auto& planned = plan_[position];
  const auto is_done = [&](std::size_t other) { return entries_[other].stage == Stage::done; };
  if (entries_[position].stage != Stage::waiting ||
      !std::all_of(planned.prerequisites.begin(), planned.prerequisites.end(), is_done) ||
      !std::all_of(planned.controls.begin(), planned.controls.end(), is_done) ||
      (planned.representative && !is_done(*planned.representative))) {
    return;
  }
  for (const auto* ties : {&planned.prerequisites, &planned.controls}) {
    for (const auto other : *ties) {
      if (!entries_[other].fails_always) continue;
      return finish(position, loss_.value_or(Obstacle{Obstacle::Kind::failed_prerequisite,
                                                      plan_[other].probe->id}));
    }
  }
  for (const auto other : planned.prerequisites) {
    auto obstacle = entries_[other].obstacle;
    if (!obstacle) continue;
    // The device has not disclaimed what this probe is about.
    if (obstacle->kind == Obstacle::Kind::unclaimed) obstacle->kind = Obstacle::Kind::inapplicable;
    return finish(position, obstacle);
  }
  evidence_[position].is_spared = is_represented(position);
  if (evidence_[position].is_spared) {
    listeners_.finished(position);
    return leave(position);
  }
  entries_[position].stage = Stage::ready;
}

bool Schedule::is_represented(std::size_t position) const {
  const auto other = plan_[position].representative;
  if (!other) return false;
  if (evidence_[*other].runs.empty()) return evidence_[*other].is_spared;
  const auto result = verdict(*plan_[*other].probe, evidence_[*other]).result;
  return result.outcome == Outcome::ok || (result.failed() && !is_everyday_fault(result));
}

// One member at a time, so that the same ones time out whatever --jobs is.
void Schedule::advance_family(std::size_t first_member) {
  auto& family = families_[first_member];
  if (family.running) return;
  const auto is_suspect = [&](std::size_t member) {
    return plan_[member].suspicion == Suspicion::recorded;
  };
  // Another member, once it is queued, would keep a suspect waiting until its own turn.
  const bool awaits_suspect =
      std::any_of(family.members.begin(), family.members.end(), [&](std::size_t member) {
        return entries_[member].stage == Stage::waiting && is_suspect(member);
      });
  std::vector<std::size_t> ready;
  std::copy_if(family.members.begin(), family.members.end(), std::back_inserter(ready),
               [&](std::size_t member) {
                 return entries_[member].stage == Stage::ready &&
                        (!awaits_suspect || is_suspect(member));
               });
  if (ready.empty()) {
    for (auto& [member, task] : std::exchange(family.reruns, {}))
      submit(member, std::move(task), Run::Purpose::alone);
    return;
  }
  if (family.timeouts >= timeouts_that_block_a_family) {
    for (const auto member : ready) entries_[member].stage = Stage::started;
    for (const auto member : ready)
      finish(member, Obstacle{Obstacle::Kind::family_timed_out, plan_[member].probe->family});
    return advance_family(first_member);
  }
  const auto next = std::min_element(
      ready.begin(), ready.end(), [&](auto a, auto b) { return goes_before(plan_[a], plan_[b]); });
  family.running = *next;
  entries_[*next].stage = Stage::started;
  submit(*next, first_task(plan_[*next], confirm_), Run::Purpose::first);
}

void Schedule::submit(std::size_t position, Task task, Run::Purpose purpose) {
  task.device = device_;
  task.on_start = [=, this](Job& job) {
    auto& entry = entries_[position];
    if (loss_) {
      finish(position, evidence_[position].runs.empty() ? loss_ : std::nullopt);
      return false;
    }
    // Only now is it known which probes' code can go into a shared program.
    if (purpose == Run::Purpose::first)
      job.build = entry.first.build = sharing_.settings_for(position);
    entry.earlier_doubts = doubts_.size();
    listeners_.started(*plan_[position].probe);
    return true;
  };
  task.on_end = [=, this](Completion completion) {
    record(position, purpose, std::move(completion));
  };
  devices_.submit(std::move(task));
}

void Schedule::record(std::size_t position, Run::Purpose purpose, Completion completion) {
  auto& runs = evidence_[position].runs;
  const auto wear = completion.wear_before;
  runs.push_back(
      {purpose, std::move(completion.seen), wear == Wear::none, confirm_ && wear >= Wear::misused});
  const auto& seen = runs.back().seen;
  if (seen.failure && !completion.left_healthy) doubts_.push_back(position);
  if (seen.failure && purpose == Run::Purpose::first) {
    entries_[position].first.history = std::move(completion.history_before);
    entries_[position].first.order = failures_++;
    entries_[position].first.haste = haste_for(position);
    if (seen.shared_program && !seen.is(Failure::Kind::wrong_result) &&
        !plan_[position].probe->only_measures)
      sharing_.suspect(position);
  }
  excuse_doubted_failures();
  if (seen.is(Failure::Kind::hang) && area_of(plan_[position].probe->id) != "smoke") {
    check_device_after(position, completion.slot);
  } else {
    go_on_with(position, completion.slot);
  }
}

// The first everyday fault decides the verdict. Each later one that is hurried may cost a worker's
// start, unless it comes among the suspects.
Haste Schedule::haste_for(std::size_t position) {
  const auto& planned = plan_[position];
  if (planned.suspicion == Suspicion::none || planned.probe->is_sample) return Haste::none;
  const auto seen = verdict(*planned.probe, {.runs = {{.seen = evidence_[position].runs[0].seen}}});
  const bool is_everyday = is_everyday_fault(seen.result);
  const bool is_new = is_everyday && everyday_causes_.insert(seen.result.cause).second;
  if (is_new && everyday_causes_.size() == 1) return Haste::at_once;
  const bool is_suspect = is_everyday && planned.suspicion == Suspicion::recorded;
  return is_new || is_suspect || planned.is_awaited ? Haste::next_round : Haste::none;
}

void Schedule::check_device_after(std::size_t hung, std::size_t slot) {
  const auto on_end = [=, this](const Completion& completion) {
    if (completion.seen.failure && !loss_) {
      loss_ = {Obstacle::Kind::device_lost, plan_[hung].probe->id};
      advice_.stop();
      doubts_before_loss_ = entries_[hung].earlier_doubts;
      excuse_doubted_failures();
    }
    go_on_with(hung, slot);
  };
  devices_.submit(
      {.device = device_, .job = {std::string(smoke_test_id)}, .slot = slot, .on_end = on_end});
}

void Schedule::go_on_with(std::size_t position, std::size_t slot) {
  const auto& probe = *plan_[position].probe;
  const auto& runs = evidence_[position].runs;
  const auto purpose = confirm_ ? next_run(probe, runs) : std::nullopt;
  if (!purpose) return finish(position);
  auto task = rerun_task(plan_[position], *purpose, runs, entries_[position].first, is_long(plan_));
  // A hang keeps its family waiting, and its confirmation takes long.
  const bool has_hung = runs.front().seen.is(Failure::Kind::hang);
  if (has_hung || (runs.size() > 1 && task.needs.tolerates > Wear::none)) task.slot = slot;
  auto& family = families_[plan_[position].family];
  if (task.yields) {
    family.reruns.emplace_back(position, std::move(task));
  } else {
    submit(position, std::move(task), *purpose);
  }
  if (family.running == position && !has_hung) family.running.reset();
  advance_family(plan_[position].family);
}

void Schedule::finish(std::size_t position, std::optional<Obstacle> obstacle) {
  auto& entry = entries_[position];
  const auto& probe = *plan_[position].probe;
  if (obstacle) evidence_[position].obstacle = std::move(obstacle);
  const auto [result, basis] = verdict(probe, evidence_[position]);
  entry.first = {};
  entry.obstacle = basis.obstacle;
  entry.fails_always = result.failed() && result.repeatability == Repeatability::always;
  if (entry.fails_always && result.outcome == Outcome::timeout && !probe.is_sample)
    ++families_[plan_[position].family].timeouts;
  if (result.failed() && !basis.shared_program) sharing_.convict(position);
  if (result.failed() && result.failures == result.runs && confirm_ && !probe.is_sample)
    advice_.start(position, result);
  if (is_everyday_fault(result) && plan_[position].suspicion != Suspicion::none &&
      !probe.is_sample) {
    tell_if_device_works(position);
  } else if (!loss_) {
    listeners_.finished(position);
  }
  leave(position);
}

// Another worker may be hanging the device, or only cached kernels may work on this machine.
void Schedule::tell_if_device_works(std::size_t failed) {
  if (area_of(plan_[failed].probe->id) == "smoke") return;
  auto task = device_check_task();
  task.device = device_;
  task.on_start = [this](Job& /*job*/) { return !loss_; };
  task.on_end = [=, this](const Completion& completion) {
    if (loss_) return;
    if (completion.seen.passed()) return listeners_.finished(failed);
    if (!listeners_.points_to_machine(completion.seen) ||
        !listeners_.points_to_machine(evidence_[failed].runs.front().seen))
      return;
    // Each further probe would only lose its worker.
    loss_ = {Obstacle::Kind::failed_prerequisite, std::string(smoke_test_id)};
    doubts_before_loss_ = doubts_.size();
    advice_.stop();
  };
  devices_.submit(std::move(task));
}

void Schedule::leave(std::size_t position) {
  auto& entry = entries_[position];
  auto& family = families_[plan_[position].family];
  entry.stage = Stage::done;
  if (family.running == position) family.running.reset();
  ++finished_;
  for (const auto dependant : entry.dependants) settle(dependant);
  for (const auto dependant : entry.dependants) advance_family(plan_[dependant].family);
  advance_family(plan_[position].family);
}

// What has failed beside the hang that cost the device, and what that has blocked.
void Schedule::excuse_doubted_failures() {
  for (auto i = doubts_before_loss_; loss_ && i < doubts_.size(); ++i) {
    // Any of the probes that hung together may be the cause.
    if (evidence_[doubts_[i]].runs.front().seen.is(Failure::Kind::hang)) continue;
    evidence_[doubts_[i]].obstacle = loss_;
    for (auto& other : evidence_) {
      auto& obstacle = other.obstacle;
      const bool is_blocked = obstacle && obstacle->kind == Obstacle::Kind::failed_prerequisite;
      if (is_blocked && obstacle->detail == plan_[doubts_[i]].probe->id) obstacle = loss_;
    }
  }
}

}  // namespace clprobe
