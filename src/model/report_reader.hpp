#pragma once

#include <string>

#include "model/report.hpp"

namespace clprobe {

// The report in a file with these bytes. Throws InputError, which names the cause.
Report read_report(std::string bytes);

}  // namespace clprobe
