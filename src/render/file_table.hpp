#pragma once

#include <string>

#include "model/report.hpp"
#include "render/style.hpp"

namespace clprobe {

// The user's own files across the devices: outcomes, each kernel's limits, and the build logs.
// "" if the report has none.
std::string render_files(const Report& report, const Style& style);

}  // namespace clprobe
