#pragma once

#include <string>

#include "render/material.hpp"

namespace clprobe {

// A suite for each device. Violations and hazards fail, or with a baseline only what is worse.
std::string render_junit(const Material& material);

}  // namespace clprobe
