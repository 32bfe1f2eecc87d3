#pragma once

#include <string>

#include "render/subject.hpp"

namespace clprobe {

// A suite for each device. Violations and hazards fail, or with a baseline only what is worse.
std::string render_junit(const Subject& subject);

}  // namespace clprobe
