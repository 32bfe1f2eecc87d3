#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "runner/dispatcher.hpp"

namespace clprobe {

struct RunSettings {
  Staffing staffing;
  bool confirm = true;
  bool keep_logs = false;
  // Called as each probe starts, by one thread at a time.
  std::function<void(std::size_t done, std::size_t total, const std::string& id)> progress;
};

// Runs the plan on each device. After Ctrl-C it returns what it has.
std::vector<Findings> probe_devices(const std::vector<Target>& targets, const Plan& plan,
                                    const RunSettings& settings);

}  // namespace clprobe
