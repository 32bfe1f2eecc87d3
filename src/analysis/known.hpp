#pragma once

#include <optional>
#include <string_view>

#include "model/report.hpp"

namespace clprobe {

// What data/known_failures.txt says of a probe. None if no recorded driver has run it. With a
// device, it also looks for a later version of that device's driver.
std::optional<Known> known_about(std::string_view id, const DeviceReport* device = nullptr);

// Whether this probe has, on any recorded driver.
bool has_shown_everyday_fault(std::string_view id);

}  // namespace clprobe
