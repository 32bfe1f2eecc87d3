#pragma once

#include <mutex>
#include <tuple>

#include "pool/devices.hpp"
#include "setup/survey.hpp"

namespace clprobe::experiment {

// A device that launches are replayed on.
struct Device {
  Target target;
  std::string name;
  std::string maker;  // drivers of one maker share their faults
};

std::vector<Device> devices_in(const Survey& survey);

// One way in which a device builds and runs a kernel.
struct Build {
  enum class Mode : std::uint8_t {
    usual,
    unoptimised,
    setting,       // with the driver's setting that is worth trying
    single_items,  // in groups of one
  };
  // How Oclgrind looks at it.
  enum class Inspection : std::uint8_t {
    whole,
    some_groups,
    some_groups_without_races,  // which would take too much memory to look for
    uninitialised,
    equal_stores,  // in some groups, also a race between stores of one value
  };

  std::size_t device = 0;
  Mode mode = Mode::usual;
  Inspection inspection = Inspection::whole;

  auto operator<=>(const Build&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct RunTerms {
  std::optional<std::chrono::milliseconds> patience = {};  // in place of the replayer's
  bool needs_fresh_worker = false;
};

// Keeps workers for each device, so that a program is built once on each.
class Replayer {
 public:
  // Adds Oclgrind as the last device, if it is installed or among the devices.
  Replayer(std::vector<Device> devices, const SurveySettings& settings,
           const DeviceSettings& workers);

  const std::vector<Device>& devices() const { return devices_; }
  std::optional<std::size_t> oclgrind() const { return oclgrind_; }
  bool is_gpu(std::size_t device) const;
  // As in "NAME=value". "" if the device has none.
  std::string setting_of(std::size_t device) const;

  // Workers live for as long as `work` runs. False after an interrupt.
  bool open_for(const std::function<void()>& work) { return workers_.open_for(work, 2); }
  // For many programs that each run once: a run goes to whichever worker of its device is free.
  bool open_for_search(const std::function<void()>& work, std::size_t workers_each);
  // In a search: all runs of one call of `work` go to one worker of each device, which so builds
  // their programs once.
  static void in_lanes(std::size_t count, const std::function<void(std::size_t)>& work);
  // Shortens the time-out of later runs, or with none restores it. No run may be under way. A GPU
  // always has the whole time-out, since it gets nothing more after a hang.
  void set_patience(std::optional<std::chrono::milliseconds> patience) { patience_ = patience; }
  // Any thread of `work` may call it. What has hung or failed to build is not tried again.
  Observation run(const Build& build, const launch::KernelTest& test, RunTerms terms = {});
  // Whether any run has crashed, hung or been refused. No run may be under way.
  bool has_seen_failure() const { return has_seen_failure_; }

 private:
  // The build, the program and whether its signature is asked for, and the kernel or "" for all.
  using Attempt = std::tuple<Build, std::pair<std::size_t, bool>, std::string>;

  std::vector<Device> devices_;
  std::optional<std::size_t> oclgrind_;
  Devices workers_;
  std::map<Build, std::size_t> numbers_;  // among the workers' devices
  bool is_searching_ = false;
  std::optional<std::chrono::milliseconds> patience_;

  std::mutex mutex_;                                                           // guards all below
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> runs_under_way_;  // as in `worn_`
  bool has_seen_failure_ = false;
  std::map<Attempt, Observation> hopeless_;
  std::set<std::pair<std::size_t, std::size_t>> worn_;  // the number and the slot of a worker
};

}  // namespace clprobe::experiment
