#pragma once

#include <cstddef>

#include "setup/survey.hpp"

namespace clprobe {

// Adds to the survey's `setup` whether each device can build and run one kernel, and then exit.
// A run has the smoke probes for that. After Ctrl-C the report is incomplete.
void check_kernels(Survey& survey, std::size_t jobs);

// Explains a failed smoke probe in the same way. It is no violation if the machine is at fault.
void explain_smoke_failures(DeviceReport& device, const Target& target);

}  // namespace clprobe
