#pragma once

#include <atomic>
#include <deque>
#include <mutex>
#include <tuple>

#include "pool/devices.hpp"
#include "setup/survey.hpp"

namespace clprobe::replay {

// A device that launches are replayed on.
struct Witness {
  Target target;
  std::string name;
  std::string maker;  // versions of one driver share their faults, and so count as one voice
};

std::vector<Witness> witnesses_in(const Survey& survey);

enum class Way : std::uint8_t {
  plain,
  again,
  unoptimised,
  setting,  // with the driver's setting that is worth trying
  nudged_up,
  nudged_down,
  in_part,        // under the inspector: only the first and the last group
  uninitialised,  // under the inspector: with its check for uninitialised values
  signature,
};

// Keeps a worker for each device, so that a program is built once on each.
class Replayer {
 public:
  // Adds Oclgrind as the inspector, if it is installed or among the devices.
  Replayer(std::vector<Witness> devices, const SurveySettings& settings,
           const DeviceSettings& workers);

  const std::vector<Witness>& devices() const { return devices_; }
  std::optional<std::size_t> inspector() const { return inspector_; }
  std::size_t jobs() const { return jobs_; }
  bool is_gpu(std::size_t device) const;
  // As in "NAME=value". "" if the device has none.
  std::string setting_of(std::size_t device) const;

  // Workers live for as long as `work` runs. False after an interrupt.
  bool open_for(const std::function<void()>& work) { return workers_.open_for(work); }
  // Any thread of `work` may call it. What has hung or failed to build is not tried again.
  Observation run(std::size_t device, Way way, const launch::KernelTest& test);

 private:
  struct Station {
    std::atomic<bool> needs_fresh_worker = false;
  };
  // The device, the way, the program, and the kernel or "" for all.
  using Attempt = std::tuple<std::size_t, Way, std::size_t, std::string>;

  void add_stations(std::size_t device);

  std::vector<Witness> devices_;
  std::optional<std::size_t> inspector_;
  std::size_t jobs_;
  std::deque<Station> stations_;
  std::map<std::pair<std::size_t, Way>, std::size_t> station_for_;
  Devices workers_;

  std::mutex mutex_;  // guards all below
  std::map<Attempt, Observation> hopeless_;
};

}  // namespace clprobe::replay
