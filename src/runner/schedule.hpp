#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "opencl/claims.hpp"
#include "pool/devices.hpp"
#include "runner/sharing.hpp"
#include "runner/tasks.hpp"
#include "runner/verdict.hpp"

namespace clprobe {

// Takes a plan through one device: it gives the pool each probe when its turn has come, and each
// failure again until it is confirmed. It must outlive the pool's run.
class Schedule {
 public:
  struct Listeners {
    std::function<void(const Probe&)> started;
    // It has failed in each of several runs.
    std::function<void(const Result&)> confirmed;
  };

  Schedule(const Plan& plan, Devices& devices, std::size_t device, bool confirm,
           Listeners listeners);

  // `device` stands for the same device with this setting, as NAME=value.
  void offer_setting(std::string setting, std::size_t device);
  void start(const Claims& claims, bool takes_risks);
  std::size_t finished() const { return finished_; }
  // For each probe of the plan.
  const std::vector<Evidence>& evidence() const { return evidence_; }

 private:
  enum class Stage : std::uint8_t { waiting, ready, started, done };
  struct Entry {
    Stage stage = Stage::waiting;
    std::vector<std::size_t> dependants;
    FirstFailure first;
    std::size_t earlier_doubts = 0;  // how many there were when its latest run started
    // Once it is done.
    bool fails_always = false;
    std::optional<Obstacle> obstacle;
  };
  struct Family {
    std::vector<std::size_t> members;
    std::optional<std::size_t> running;
    int timeouts = 0;
    // Held back while members run, so that one worker can take them all, the latest first.
    std::vector<std::pair<std::size_t, Task>> reruns;
  };

  void settle(std::size_t position);
  void advance_family(std::size_t first_member);
  void submit(std::size_t position, Task task, Run::Purpose purpose);
  void record(std::size_t position, Run::Purpose purpose, Completion completion);
  void check_device_after(std::size_t hung, std::size_t slot);
  void go_on_with(std::size_t position, std::size_t slot);
  void finish(std::size_t position, std::optional<Obstacle> obstacle = {});
  void seek_workaround(std::size_t position, const Result& failure);
  void try_workaround(std::size_t position, bool tries_all);
  void try_setting(std::size_t position);
  void excuse_doubted_failures();

  const Plan& plan_;
  Devices& devices_;
  std::size_t device_;
  bool confirm_;
  Listeners listeners_;
  std::vector<Evidence> evidence_;
  std::vector<Entry> entries_;
  std::vector<Family> families_;  // by PlannedProbe::family
  Sharing sharing_;
  // For each cause and rating, the first probe in the plan whose workarounds have been tried.
  std::map<std::tuple<std::string, Severity, Impact>, std::size_t> leads_;
  std::string setting_;
  std::size_t device_with_setting_ = 0;
  std::size_t finished_ = 0;
  std::size_t failures_ = 0;
  // Probes that have failed with no sign that the device still worked, in the order of time.
  std::vector<std::size_t> doubts_;
  std::optional<Obstacle> loss_;  // of the device
  std::size_t doubts_before_loss_ = 0;
};

}  // namespace clprobe
