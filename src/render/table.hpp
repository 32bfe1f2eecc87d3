#pragma once

#include <string>

#include "model/report.hpp"
#include "render/style.hpp"

namespace clprobe {

// Set-up findings, and then each device's oddities and facts.
std::string render_table(const Report& report, const Style& style);

// The set-up checks that failed, or "" if none did.
std::string render_setup(const Report& report, const Style& style);

// Drivers, their platforms and their devices.
std::string render_list(const Report& report, const Style& style);

}  // namespace clprobe
