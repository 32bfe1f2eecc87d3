#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "opencl/claims.hpp"
#include "pool/devices.hpp"
#include "runner/advice_search.hpp"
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
    // The probe at this position will get no other verdict. Not called for every probe.
    std::function<void(std::size_t position)> finished;
    // Whether a failure may come from the machine, such as from a lack of a linker.
    std::function<bool(const Observation&)> points_to_machine;
  };

  Schedule(const Plan& plan, Devices& devices, std::size_t device, bool confirm,
           Listeners listeners);

  AdviceSearch& advice() { return advice_; }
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
  void leave(std::size_t position);
  void tell_if_device_works(std::size_t failed);
  void advance_family(std::size_t first_member);
  void submit(std::size_t position, Task task, Run::Purpose purpose);
  void record(std::size_t position, Run::Purpose purpose, Completion completion);
  void check_device_after(std::size_t hung, std::size_t slot);
  void go_on_with(std::size_t position, std::size_t slot);
  void finish(std::size_t position, std::optional<Obstacle> obstacle = {});
  Haste haste_for(std::size_t position);
  bool is_represented(std::size_t position) const;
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
  AdviceSearch advice_;
  std::set<std::string> everyday_causes_;  // that have been seen, confirmed or not
  std::size_t finished_ = 0;
  std::size_t failures_ = 0;
  // Probes that have failed with no sign that the device still worked, in the order of time.
  std::vector<std::size_t> doubts_;
  std::optional<Obstacle> loss_;  // of the device
  std::size_t doubts_before_loss_ = 0;
};

}  // namespace clprobe
