#include "runner/supervisor.hpp"

#include <algorithm>
#include <deque>

#include "probe/catalog.hpp"
#include "runner/schedule.hpp"

namespace clprobe {
namespace {

constexpr std::size_t probes_worth_warming_up_for = 100;

// A device's smoke test keeps one worker busy. Meanwhile the others can start. A third of them stay
// fresh, for the tasks that need that.
void warm_up(Pool& pool, std::size_t device, std::size_t workers) {
  for (std::size_t i = 1; i < workers; ++i) {
    auto task = warm_up_task(i % 3 != 2);
    task.device = device;
    pool.submit(std::move(task));
  }
}

}  // namespace

std::vector<std::vector<Evidence>> probe_devices(const std::vector<Target>& targets,
                                                 const Plan& plan, RunSettings settings) {
  // A run that does not wait for the smoke test cannot expect it to pass.
  if (std::any_of(plan.begin(), plan.end(),
                  [](const PlannedProbe& one) { return one.is_awaited; })) {
    settings.pool.health_check = {std::string(smoke_test_id)};
  }
  Pool pool([&](std::size_t device) { return settings.make_worker(targets[device]); },
            settings.pool);
  std::deque<Schedule> schedules;
  const auto show_progress = [&](const Probe& probe) {
    std::size_t done = 0;
    for (const auto& schedule : schedules) done += schedule.finished();
    if (settings.progress) settings.progress(done, plan.size() * targets.size(), probe.id);
  };
  for (std::size_t i = 0; i < targets.size(); ++i) {
    schedules.emplace_back(plan, pool, i, settings.confirm, show_progress)
        .start(Claims(targets[i].open.device.info));
    if (plan.size() >= probes_worth_warming_up_for)
      warm_up(pool, i, settings.pool.workers / targets.size());
  }
  try {
    pool.run();
  } catch (const Interrupted&) {
    // What has finished is still worth a report.
  }
  std::vector<std::vector<Evidence>> evidence;
  for (const auto& schedule : schedules) evidence.push_back(schedule.evidence());
  return evidence;
}

}  // namespace clprobe
