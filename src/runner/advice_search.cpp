#include "runner/advice_search.hpp"

#include "runner/confirmation.hpp"
#include "runner/driver_settings.hpp"
#include "runner/tasks.hpp"

namespace clprobe {

void AdviceSearch::offer_setting(std::string setting, std::size_t device) {
  setting_ = std::move(setting);
  device_with_setting_ = device;
}

void AdviceSearch::start(std::size_t position, const Result& failure) {
  const auto& probe = *plan_[position].probe;
  const auto impact = impact_of(failure);
  const std::tuple kind(failure.cause, failure.severity, impact);
  auto& lead = leads_.try_emplace(kind, position).first->second;
  lead = std::min(lead, position);
  // An oddity takes its advice from its first probe, so later ones need none.
  const Case as_lead{position, &lead};
  // Each that works tells more about the trigger, but each crash would cost a worker.
  if (probe.workarounds)
    try_workaround(as_lead, failure.outcome == Outcome::odd && !probe.traits.empty());

  // A cure for the whole program has to be shown on all of an everyday fault. A short run is about
  // these very probes, and a test file's advice about that file.
  const bool is_wanted = impact == Impact::everyday || !is_long(plan_) || !probe.file.empty();
  // Nobody slows a program down for the sign of a zero.
  if (!is_wanted && impact == Impact::pedantic) return;
  const auto to_cure = is_wanted ? Case{position} : as_lead;
  try_unoptimised(to_cure);
  if (!setting_.empty() && is_about_work_groups(probe) && failure.outcome != Outcome::timeout)
    try_setting(to_cure);
}

void AdviceSearch::submit(Case failure, Task task, std::function<void(Completion)> on_end) {
  task.on_start = [=, this, own = std::move(task.on_start)](Job& job) {
    const bool is_needed = failure.lead == nullptr || *failure.lead == failure.position;
    return is_needed && !is_stopped_ && (!own || own(job));
  };
  task.on_end = std::move(on_end);
  devices_.submit(std::move(task));
}

bool AdviceSearch::has_passed(const std::string& id) const {
  for (std::size_t i = 0; i < plan_.size(); ++i) {
    if (plan_[i].probe->id != id || plan_[i].probe->is_sample) continue;
    const auto& runs = evidence_[i].runs;
    return !runs.empty() && runs.front().seen.passed() && !runs.front().followed_risk;
  }
  return false;
}

void AdviceSearch::try_workaround(Case failure, bool tries_all) {
  const auto& probe = *plan_[failure.position].probe;
  const auto all = probe.workarounds();
  const auto next = evidence_[failure.position].attempts.size();
  if (next == all.size()) return;
  const auto record = [=, this, tried = all[next]](bool worked) {
    evidence_[failure.position].attempts.push_back({tried.advice, tried.avoids, worked});
    if (tries_all || !worked) try_workaround(failure, tries_all);
  };
  auto task = workaround_task(probe, next, tries_all);
  task.device = device_;
  task.on_start = [=, this, follower = all[next].follower](Job& /*job*/) {
    const bool is_shown = has_passed(follower);
    if (is_shown) record(true);
    return !is_shown;
  };
  submit(failure, std::move(task),
         [=](const Completion& completion) { record(completion.seen.passed()); });
}

void AdviceSearch::try_unoptimised(Case failure) {
  const auto& probe = *plan_[failure.position].probe;
  const auto purpose = next_cure(probe, evidence_[failure.position].runs);
  if (!purpose) return;
  auto task = unoptimised_task(probe, *purpose);
  task.device = device_;
  submit(failure, std::move(task), [=, this](Completion completion) {
    evidence_[failure.position].runs.push_back(
        {*purpose, std::move(completion.seen), completion.wear_before == Wear::none});
    try_unoptimised(failure);
  });
}

void AdviceSearch::try_setting(Case failure) {
  auto task = setting_task(*plan_[failure.position].probe);
  task.device = device_with_setting_;
  submit(failure, std::move(task), [=, this](const Completion& completion) {
    if (completion.seen.passed()) evidence_[failure.position].curing_setting = setting_;
  });
}

}  // namespace clprobe
