#pragma once

#include <string>

#include "render/material.hpp"
#include "render/style.hpp"

namespace clprobe {

// Set-up findings, and then each device.
std::string render_table(const Report& report, const View& view, const Style& style);

// The set-up checks that failed, or "" if none did.
std::string render_setup(const Report& report, const Style& style);

// Drivers, their platforms and their devices.
std::string render_list(const Report& report, const Style& style);

}  // namespace clprobe
