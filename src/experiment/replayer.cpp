#include "experiment/replayer.hpp"

#include <algorithm>

#include "experiment/oclgrind.hpp"
#include "os/parallel.hpp"
#include "runner/driver_settings.hpp"
#include "runner/symptom.hpp"

namespace clprobe::experiment {
namespace {

thread_local std::optional<std::size_t> own_lane;

}  // namespace

std::vector<Device> devices_in(const Survey& survey) {
  std::vector<Device> all;
  for (std::size_t i = 0; i < survey.targets.size(); ++i) {
    const auto& device = survey.report.devices[i];
    const auto driver = device.platform == "Portable Computing Language" ? "PoCL" : device.platform;
    const auto version = device.driver_version.substr(0, device.driver_version.find_first_of("+_"));
    all.push_back({survey.targets[i],
                   version.starts_with(driver) ? version : driver + " " + version,
                   driver == "Clover" || driver == "rusticl" ? "Mesa" : driver});
  }
  return all;
}

Replayer::Replayer(std::vector<Device> devices, const SurveySettings& settings,
                   const DeviceSettings& workers)
    : devices_(std::move(devices)), workers_(workers) {
  text::Strings names;
  for (const auto& device : devices_) names.push_back(device.name);
  for (auto& device : devices_) {
    if (std::count(names.begin(), names.end(), device.name) > 1)
      device.name += " on " + Claims(device.target.open.device.info).text("CL_DEVICE_NAME");
  }
  for (std::size_t i = 0; i < devices_.size(); ++i) {
    const auto usual = numbers_[{i}] = workers_.add(devices_[i].target);
    if (const auto setting = setting_worth_trying(devices_[i].target))
      numbers_[{i, Build::Mode::setting}] = workers_.add_variant(usual, *setting);
  }
  auto found = find_oclgrind(devices_, settings);
  if (!found) return;
  using enum Build::Inspection;
  for (const auto inspection :
       {whole, some_groups, some_groups_without_races, uninitialised, equal_stores}) {
    numbers_[{devices_.size(), Build::Mode::usual, inspection}] =
        workers_.add(set_up_for(inspection, found->target));
  }
  oclgrind_ = devices_.size();
  devices_.push_back(std::move(*found));
}

bool Replayer::is_gpu(std::size_t device) const {
  return devices_[device].maker != oclgrind_name && workers_.is_gpu(numbers_.at({device}));
}

std::string Replayer::setting_of(std::size_t device) const {
  const auto number = numbers_.find({device, Build::Mode::setting});
  if (number == numbers_.end()) return "";
  const auto& [name, value] = workers_.target(number->second).setup.environment.back();
  return name + "=" + value.value_or("");
}

bool Replayer::open_for_search(const std::function<void()>& work, std::size_t workers_each) {
  is_searching_ = true;
  runs_under_way_.clear();
  return workers_.open_for(work, workers_each);
}

void Replayer::in_lanes(std::size_t count, const std::function<void(std::size_t)>& work) {
  os::in_parallel(count, count, [&](std::size_t lane) {
    const auto leave = [](auto* own) { own->reset(); };
    const std::unique_ptr<decltype(own_lane), decltype(leave)> hold(&(own_lane = lane), leave);
    work(lane);
  });
}

Observation Replayer::run(const Build& build, const launch::KernelTest& test, RunTerms terms) {
  if (!terms.patience) terms.patience = patience_;
  if (is_gpu(build.device)) terms.patience.reset();
  // Asking for a signature builds further programs, whose failure says nothing about this one.
  const std::pair program{std::hash<std::string>()(test.program->identity()),
                          test.check == launch::KernelTest::Check::signature};
  const Attempt at_build{build, program, ""};
  const Attempt at_kernel{build, program, test.launch.kernel};
  const bool is_unoptimised = build.mode == Build::Mode::unoptimised;
  const auto own = numbers_.find(build);
  const auto number = own != numbers_.end()
                          ? own->second
                          : numbers_.at({build.device, Build::Mode::usual, build.inspection});
  // A second worker lets two builds go side by side.
  std::size_t slot =
      is_unoptimised && build.device != oclgrind_ && workers_.room(number) > 1 ? 1 : 0;
  std::unique_lock lock(mutex_);
  for (const auto& attempt : {at_build, at_kernel}) {
    if (hopeless_.contains(attempt)) return hopeless_[attempt];
  }
  for (std::size_t other = 0; is_searching_ && other < workers_.room(number); ++other) {
    if (runs_under_way_[{number, other}] < runs_under_way_[{number, slot}]) slot = other;
  }
  if (own_lane) slot = *own_lane % workers_.room(number);
  ++runs_under_way_[{number, slot}];
  const bool is_worn = worn_.erase({number, slot}) > 0 || terms.needs_fresh_worker;
  lock.unlock();

  auto seen = workers_.await({.device = number,
                              .job = {.id = "app." + test.launch.kernel,
                                      .test = test,
                                      .build = {.unoptimised = is_unoptimised},
                                      .patience = terms.patience},
                              .needs = {is_worn ? Wear::unstarted : Wear::ordinary},
                              .slot = slot});

  lock.lock();
  --runs_under_way_[{number, slot}];
  // A worker keeps what its failed runs have made, and that can fill a device.
  if (!is_worn && seen.failure && seen.failure->status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
    lock.unlock();
    return run(build, test, {terms.patience, true});
  }
  has_seen_failure_ |= seen.failure.has_value();
  // A search changes the launch too, and may have been impatient.
  if (is_searching_ && seen.is(Failure::Kind::hang)) return seen;
  // Oclgrind falls silent after some number of complaints. A search meets too many to start it
  // anew for each.
  const bool is_sifting = build.inspection == Build::Inspection::equal_stores;
  if (build.device == oclgrind_ &&
      (is_sifting ? has_fallen_silent(seen.output) : !seen.output.empty()))
    worn_.emplace(number, slot);
  if (seen.failure && step_of(seen.failure->call) == "build") {
    hopeless_[at_build] = seen;
  } else if (seen.is(Failure::Kind::hang)) {
    hopeless_[at_kernel] = seen;
  }
  return seen;
}

}  // namespace clprobe::experiment
