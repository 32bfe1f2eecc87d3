#pragma once

#include <string>

#include "render/material.hpp"
#include "render/style.hpp"

namespace clprobe {

// Its verdict, everyday faults and answers, and as much of the rest as `most_lines` hold. No
// sentence is ever cut.
std::string render_device(const Report& report, const DeviceReport& device, const View& view,
                          const Style& style, std::size_t most_lines);

}  // namespace clprobe
