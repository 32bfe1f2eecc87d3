#pragma once

#include "model/report.hpp"

namespace clprobe {

// The report in the shape of its JSON.
Value to_value(const Report& report);

}  // namespace clprobe
