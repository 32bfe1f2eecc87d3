#pragma once

#include <cstddef>
#include <vector>

#include "runner/evidence.hpp"
#include "runner/plan.hpp"
#include "setup/survey.hpp"

namespace clprobe {

// Adds to the survey's `setup` whether each device can build and run one kernel, and then exit.
// A run has the smoke probes for that. After Ctrl-C the report is incomplete.
void check_kernels(Survey& survey, std::size_t jobs);

// Whether the smoke test passed only because the driver had cached its kernel, before the machine
// lost something that the compiler needs. It is tried only if some failure's log points that way.
bool works_only_from_cache(const Plan& plan, const std::vector<Evidence>& evidence, Target target);

// Explains a failed smoke probe in the same way. An unusable cache makes it no violation. A known
// message only adds advice.
void diagnose_smoke_failures(const Plan& plan, std::vector<Evidence>& evidence,
                             const Target& target);

// Whether the driver has said something that is known to mean a fault of the machine.
bool points_to_machine(const Observation& seen);

}  // namespace clprobe
