#pragma once

#include "experiment/trials.hpp"

// Builds are the cost. So two runs change everything at once, and only a launch that then differs
// gets one experiment at a time.
namespace clprobe::experiment {

// Whether screening includes a plain run in this mode.
bool is_screened(const Trials& trials, Build::Mode mode);

// Whether every run gives the plain result, and shows no sign. It notes the replay and the checks.
// `beside` is only run meanwhile.
bool screen(Trials& trials, const std::vector<Build>& others, const std::optional<Variant>& beside,
            Evidence& evidence);

}  // namespace clprobe::experiment
