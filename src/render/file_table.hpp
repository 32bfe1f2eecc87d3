#pragma once

#include <string>

#include "model/report.hpp"
#include "render/material.hpp"
#include "render/style.hpp"

namespace clprobe {

// The user's own files across the devices: outcomes, each kernel's limits, and the build logs.
// Many files get a summary instead. "" if the report has none.
std::string render_files(const Report& report, const View& view, const Style& style);

}  // namespace clprobe
