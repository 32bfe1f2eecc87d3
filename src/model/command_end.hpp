#pragma once

#include <string>

#include "model/report.hpp"

namespace clprobe {

// How the watched program has failed, or "". Being ended by --seconds is no failure.
std::string failure_of_command(const Report& report);

}  // namespace clprobe
