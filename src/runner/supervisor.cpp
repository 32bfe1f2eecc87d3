#include "runner/supervisor.hpp"

#include <algorithm>
#include <deque>

#include "probe/catalog.hpp"
#include "runner/driver_settings.hpp"
#include "runner/schedule.hpp"

namespace clprobe {
namespace {

// A device's smoke test keeps one worker busy. Meanwhile the others can start.
void warm_up(Devices& devices, std::size_t device, std::size_t workers) {
  for (std::size_t i = 1; i < workers; ++i)
    devices.submit({.device = device, .job = {"smoke.build"}, .needs = {Wear::none}});
}

}  // namespace

std::vector<DeviceRun> probe_devices(const std::vector<Target>& targets, const Plan& plan,
                                     const RunSettings& settings) {
  Devices devices(settings.devices);
  for (const auto& target : targets) devices.add(target);
  const auto share_of = [&](std::size_t device) {
    return std::clamp<std::size_t>(settings.devices.jobs / targets.size(), 1, devices.room(device));
  };
  std::deque<Schedule> schedules;
  const auto show_progress = [&](const Probe& probe) {
    std::size_t done = 0;
    for (const auto& schedule : schedules) done += schedule.finished();
    if (settings.progress) settings.progress(done, plan.size() * targets.size(), probe.id);
  };
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const auto tell = [&, i](std::size_t position) {
      if (settings.finished) settings.finished(i, position, schedules[i].evidence());
    };
    auto& schedule = schedules.emplace_back(
        plan, devices, i, settings.confirm,
        Schedule::Listeners{show_progress, tell, settings.points_to_machine});
    if (const auto setting = setting_worth_trying(targets[i])) {
      schedule.advice().offer_setting(setting->name + "=" + setting->value.value_or(""),
                                      devices.add_variant(i, *setting));
    }
    schedule.start(Claims(targets[i].open.device.info), settings.takes_risks);
    if (is_long(plan)) warm_up(devices, i, share_of(i));
  }
  // A run that does not wait for the smoke test cannot expect it to pass.
  const bool awaits_smoke_test =
      std::any_of(plan.begin(), plan.end(), std::mem_fn(&PlannedProbe::is_awaited));
  // What has finished before an interrupt is still worth a report.
  devices.run(awaits_smoke_test ? std::optional(Job{std::string(smoke_test_id)}) : std::nullopt,
              is_long(plan) ? std::optional(Job{"smoke.queue"}) : std::nullopt);
  std::vector<DeviceRun> runs;
  for (std::size_t i = 0; i < targets.size(); ++i)
    runs.push_back({schedules[i].evidence(), devices.is_unshareable(i), share_of(i)});
  return runs;
}

}  // namespace clprobe
