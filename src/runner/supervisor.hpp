#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "pool/devices.hpp"
#include "runner/evidence.hpp"
#include "runner/plan.hpp"

namespace clprobe {

struct RunSettings {
  DeviceSettings devices;
  bool confirm = true;
  // Called as each probe starts, by one thread at a time.
  std::function<void(std::size_t done, std::size_t total, const std::string& id)> progress;
  // Likewise as each is settled, with the evidence so far on all probes of the plan.
  std::function<void(std::size_t device, std::size_t position, const std::vector<Evidence>&)>
      finished;
  // If that holds of a failure, and a new kernel fails too, the device gets no more probes.
  std::function<bool(const Observation&)> points_to_machine = [](const Observation& /*seen*/) {
    return false;
  };
  bool takes_risks = false;  // with GPUs
};

struct DeviceRun {
  std::vector<Evidence> evidence;  // on each probe of the plan
  bool is_unshareable = false;     // it gave a context to only one process at a time
  std::size_t workers = 1;         // how many it can take at once
};

// Runs the plan on each device. After Ctrl-C it returns what it has.
std::vector<DeviceRun> probe_devices(const std::vector<Target>& targets, const Plan& plan,
                                     const RunSettings& settings);

}  // namespace clprobe
