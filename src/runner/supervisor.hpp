#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "pool/pool.hpp"
#include "runner/evidence.hpp"
#include "runner/plan.hpp"

namespace clprobe {

struct RunSettings {
  PoolSettings pool;
  bool confirm = true;
  std::function<std::unique_ptr<Worker>(const Target&)> make_worker = [](const Target& target) {
    return std::make_unique<ProcessWorker>(target);
  };
  // Called as each probe starts, by one thread at a time.
  std::function<void(std::size_t done, std::size_t total, const std::string& id)> progress;
  // Likewise, as a failure is confirmed.
  std::function<void(std::size_t device, const Result&)> confirmed;
  bool takes_risks = false;  // with GPUs
  bool fits_memory = false;  // a GPU gets no more workers than its memory has room for
};

struct DeviceRun {
  std::vector<Evidence> evidence;  // on each probe of the plan
  bool is_unshareable = false;     // it gave a context to only one process at a time
  std::size_t workers = 1;         // how many it can take at once
};

// None if the device sets no limit.
std::optional<std::size_t> workers_that_fit(const Claims& claims);

// Runs the plan on each device. After Ctrl-C it returns what it has.
std::vector<DeviceRun> probe_devices(const std::vector<Target>& targets, const Plan& plan,
                                     RunSettings settings);

}  // namespace clprobe
