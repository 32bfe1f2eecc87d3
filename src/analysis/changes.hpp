#pragma once

#include <vector>

#include "model/comparison.hpp"

// Decides which differences between a before and an after are for the worse. docs/ci.md has the
// rules as a table.
namespace clprobe {

void judge_device_changes(std::vector<Difference>& differences, const DeviceReport& before,
                          const DeviceReport& after);

void judge_setup_changes(std::vector<Difference>& differences);

}  // namespace clprobe
