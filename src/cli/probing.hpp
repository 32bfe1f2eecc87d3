#pragma once

#include <chrono>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "runner/supervisor.hpp"
#include "setup/survey.hpp"

namespace clprobe {

// What all commands that probe devices do before and after.
class Probing {
 public:
  // Finds the devices. Throws InputError. A deferred check of PoCL's cache is made once something
  // has failed, and if it finds damage the work is done again.
  explicit Probing(const Arguments& arguments, bool defers_cache_check = false);

  void show_progress(const std::string& words) { progress_.value().show(words); }
  void clear_progress() { progress_.emplace(); }
  // Runs the plan on every device, and gives its early answers on stderr. The ids are as below.
  std::vector<DeviceRun> run(const Plan& plan, const text::Strings& essential_ids);
  // Turns a run on the device at this position into its results.
  void record(std::size_t position, const Plan& plan, DeviceRun run);
  // A device is sound only if the probes with these ids have run.
  Report& finish(const text::Strings& essential_ids);

  Survey survey;
  RunSettings settings;
  // The runs of the user's own tests, by the device's position and the id.
  std::map<std::pair<std::size_t, std::string>, Evidence> file_evidence;

 private:
  const Arguments& arguments_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<Journal> journal_;
  std::vector<Result> reminders_;
  std::map<std::size_t, text::Strings> spared_ids_;  // by the device's number
  std::optional<ProgressLine> progress_;
};

}  // namespace clprobe
