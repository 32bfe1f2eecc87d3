#pragma once

#include <cstddef>

#include "setup/survey.hpp"

namespace clprobe {

// Adds to the survey's `setup` whether each device can build and run one kernel, and then exit.
// A run has the smoke probes for that. After Ctrl-C the report is incomplete.
void check_kernels(Survey& survey, std::size_t jobs);

// Gives a failed smoke probe the same advice, if its log holds a message that is known.
void explain_smoke_failures(DeviceReport& device);

}  // namespace clprobe
