#include "replay/replayer.hpp"

#include <algorithm>

#include "replay/inspector.hpp"
#include "runner/driver_settings.hpp"
#include "runner/symptom.hpp"
#include "text/format.hpp"

namespace clprobe::replay {

std::vector<Witness> witnesses_in(const Survey& survey) {
  std::vector<Witness> all;
  for (std::size_t i = 0; i < survey.targets.size(); ++i) {
    const auto& device = survey.report.devices[i];
    const bool is_pocl = device.platform == "Portable Computing Language";
    const auto maker = is_pocl ? "PoCL" : device.platform;
    const auto version = device.driver_version.substr(0, device.driver_version.find_first_of("+_"));
    all.push_back(
        {survey.targets[i], version.starts_with(maker) ? version : maker + " " + version, maker});
  }
  return all;
}

Replayer::Replayer(std::vector<Witness> devices, const SurveySettings& settings,
                   const DeviceSettings& workers)
    : devices_(std::move(devices)), jobs_(settings.jobs), workers_(workers) {
  text::Strings names;
  for (const auto& device : devices_) names.push_back(device.name);
  for (auto& device : devices_) {
    if (std::count(names.begin(), names.end(), device.name) > 1)
      device.name += " on " + Claims(device.target.open.device.info).text("CL_DEVICE_NAME");
  }
  if (auto found = find_inspector(devices_, settings)) {
    inspector_ = devices_.size();
    devices_.push_back(std::move(*found));
  }
  for (std::size_t i = 0; i < devices_.size(); ++i) add_stations(i);
}

void Replayer::add_stations(std::size_t device) {
  const auto plain = station_for_[{device, Way::plain}] = workers_.add(devices_[device].target);
  stations_.emplace_back();
  const auto add = [&](Way way, os::EnvironmentChange setting) {
    station_for_[{device, way}] = workers_.add_variant(plain, std::move(setting));
    stations_.emplace_back();
  };
  if (device == inspector_) {
    add(Way::in_part, {"OCLGRIND_QUICK", "1"});
    add(Way::uninitialised, {"OCLGRIND_UNINITIALIZED", "1"});
  } else if (const auto setting = setting_worth_trying(devices_[device].target)) {
    add(Way::setting, *setting);
  }
}

bool Replayer::is_gpu(std::size_t device) const {
  return Claims(devices_[device].target.open.device.info).is_gpu();
}

std::string Replayer::setting_of(std::size_t device) const {
  const auto station = station_for_.find({device, Way::setting});
  if (station == station_for_.end()) return "";
  const auto& [name, value] = workers_.target(station->second).setup.environment.back();
  return name + "=" + value.value_or("");
}

Observation Replayer::run(std::size_t device, Way way, const launch::KernelTest& test) {
  const auto program =
      std::hash<std::string>()(test.program->options + test.program->program.content);
  const Attempt at_build{device, way, program, ""};
  const Attempt at_kernel{device, way, program, test.launch.kernel};
  std::unique_lock lock(mutex_);
  for (const auto& attempt : {at_build, at_kernel}) {
    if (hopeless_.contains(attempt)) return hopeless_[attempt];
  }
  lock.unlock();

  const auto own = station_for_.find({device, way});
  const auto position =
      own != station_for_.end() ? own->second : station_for_.at({device, Way::plain});
  auto& needs_fresh_worker = stations_[position].needs_fresh_worker;
  auto seen = workers_.await(
      {.device = position,
       .job = {"app." + test.launch.kernel, test, {.unoptimised = way == Way::unoptimised}},
       .needs = {needs_fresh_worker.exchange(false) ? Wear::unstarted : Wear::ordinary}});
  // Oclgrind falls silent after some number of complaints.
  if (device == inspector_ && !seen.output.empty()) needs_fresh_worker = true;

  lock.lock();
  if (seen.failure && step_of(seen.failure->call) == "build") {
    hopeless_[at_build] = seen;
  } else if (seen.is(Failure::Kind::hang)) {
    hopeless_[at_kernel] = seen;
  }
  return seen;
}

}  // namespace clprobe::replay
