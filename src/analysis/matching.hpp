#pragma once

#include <vector>

#include "model/report.hpp"

namespace clprobe {

// For each device of `before`, the one of `after` that it has become, or null. A driver upgrade
// may rename a device or its platform, so the most similar ones are paired first.
std::vector<const DeviceReport*> match_devices(const std::vector<DeviceReport>& before,
                                               const std::vector<DeviceReport>& after);

}  // namespace clprobe
