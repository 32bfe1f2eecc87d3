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
};

// Runs the plan on each device, and gives the evidence on each probe. After Ctrl-C it returns what
// it has.
std::vector<std::vector<Evidence>> probe_devices(const std::vector<Target>& targets,
                                                 const Plan& plan, RunSettings settings);

}  // namespace clprobe
