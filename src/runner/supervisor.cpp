#include "runner/supervisor.hpp"

#include <algorithm>
#include <deque>

#include "probe/catalog.hpp"
#include "runner/driver_settings.hpp"
#include "runner/schedule.hpp"

namespace clprobe {
namespace {

// A device's smoke test keeps one worker busy. Meanwhile the others can start.
void warm_up(Pool& pool, std::size_t device, std::size_t workers) {
  for (std::size_t i = 1; i < workers; ++i)
    pool.submit({.device = device, .job = {"smoke.build"}, .needs = {Wear::none}});
}

}  // namespace

// A context can take some 300 MiB, and the desktop needs its share.
std::optional<std::size_t> workers_that_fit(const Claims& claims) {
  constexpr std::uint64_t memory_for_each = std::uint64_t{512} << 20U;
  const auto* bytes = held<std::uint64_t>(claims.find("CL_DEVICE_GLOBAL_MEM_SIZE"));
  if (!claims.is_gpu() || bytes == nullptr) return std::nullopt;
  return std::max<std::size_t>(*bytes / memory_for_each, 1);
}

std::vector<DeviceRun> probe_devices(const std::vector<Target>& targets, const Plan& plan,
                                     RunSettings settings) {
  // A run that does not wait for the smoke test cannot expect it to pass.
  if (std::any_of(plan.begin(), plan.end(),
                  [](const PlannedProbe& one) { return one.is_awaited; })) {
    settings.pool.health_check = {std::string(smoke_test_id)};
  }
  if (is_long(plan)) settings.pool.spare = Job{"smoke.queue"};
  std::vector<std::size_t> shares;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    auto& share = shares.emplace_back(settings.pool.workers / targets.size());
    const auto room = workers_that_fit(Claims(targets[i].open.device.info));
    if (room && settings.fits_memory) share = std::min(share, settings.pool.room[i] = *room);
  }
  auto devices = targets;
  Pool pool([&](std::size_t device) { return settings.make_worker(devices[device]); },
            settings.pool);
  std::deque<Schedule> schedules;
  const auto show_progress = [&](const Probe& probe) {
    std::size_t done = 0;
    for (const auto& schedule : schedules) done += schedule.finished();
    if (settings.progress) settings.progress(done, plan.size() * targets.size(), probe.id);
  };
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const auto tell = [&, i](const Result& failure) {
      if (settings.confirmed) settings.confirmed(i, failure);
    };
    auto& schedule = schedules.emplace_back(plan, pool, i, settings.confirm,
                                            Schedule::Listeners{show_progress, tell});
    if (const auto setting = setting_worth_trying(targets[i])) {
      schedule.offer_setting(setting->name + "=" + setting->value.value_or(""), devices.size());
      devices.emplace_back(targets[i]).setup.environment.push_back(*setting);
    }
    schedule.start(Claims(targets[i].open.device.info), settings.takes_risks);
    if (is_long(plan)) warm_up(pool, i, shares[i]);
  }
  try {
    pool.run();
  } catch (const Interrupted&) {
    // What has finished is still worth a report.
  }
  std::vector<DeviceRun> runs;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const bool is_unshareable = pool.is_unshareable(i);
    runs.push_back({schedules[i].evidence(), is_unshareable,
                    is_unshareable ? 1 : std::max<std::size_t>(shares[i], 1)});
  }
  return runs;
}

}  // namespace clprobe
